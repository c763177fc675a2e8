#pragma once

#include "model/unit.h"

#include <utility>

/// The names of unit kinds and flags, in output and in query files.
namespace whichtests {

constexpr std::string_view get_name(UnitKind kind) {
    constexpr std::array names = {"function", "constructor", "field", "import", "type", "prototype", "statement"};
    return names[static_cast<std::size_t>(kind)];
}

constexpr std::pair<UnitFlag, std::string_view> unit_flag_names[] = {
    {UnitFlag::test_case, "test"},        {UnitFlag::fixture, "fixture"},
    {UnitFlag::test_only, "test_only"},   {UnitFlag::doctest, "doctest"},
    {UnitFlag::accessor, "accessor"},     {UnitFlag::is_private, "private"},
    {UnitFlag::is_static, "static"},      {UnitFlag::overrides, "overrides"},
    {UnitFlag::variadic, "variadic"},     {UnitFlag::keeps_state, "stateful"},
    {UnitFlag::implicit, "implicit"},     {UnitFlag::ordered, "ordered"},
    {UnitFlag::sequential, "sequential"}, {UnitFlag::inert, "inert"},
    {UnitFlag::package, "package"},       {UnitFlag::compile_time, "compile_time"},
    {UnitFlag::unparsed, "unparsed"},
};

} // namespace whichtests
