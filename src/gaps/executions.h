#pragma once

#include "model/run.h"

#include <span>

namespace whichtests {

/// What executed a unit in one run.
struct Executors {
    std::uint32_t count = 0;
    std::vector<std::string_view> names; ///< The first few: tests, shared work, or the run itself.
};

/// For each of the units, what executed it. `format_run_name` stands for dependency sets that have neither a test nor a
/// label. The names point into `run` and `format_run_name`.
std::vector<Executors> find_executors(const Run& run, std::string_view run_name, std::span<const UnitId> units,
                                      std::size_t name_limit);

} // namespace whichtests
