#include "gaps/unanalyzed_code.h"

#include "util/paths.h"

#include <format>
#include <optional>

namespace whichtests {
namespace {

std::optional<UnanalyzedCode> check_changed_file(const Change& change) {
    const FileVersion& file = *change.after.file;
    if (change.before && change.before.file->blob == file.blob)
        return std::nullopt;
    if (file.outline && file.outline->is_opaque())
        return UnanalyzedCode{.path = file.path, .reason = file.outline->problem};
    if (file.outline || file.mode == FileMode::link || file.mode == FileMode::submodule ||
        !is_unsupported_source(file.path))
        return std::nullopt;
    return UnanalyzedCode{.path = file.path,
                          .reason = std::format("whichtests cannot parse {} files", get_extension(file.path))};
}

/// A function is a method of the analysis whether or not it parses. Any other unparsed unit may be or hold one.
std::optional<UnanalyzedCode> check_changed_unit(const FileVersion& file, const Unit& unit) {
    const bool is_in_unparsed_type =
        unit.parent >= 0 && file.outline->units[static_cast<std::size_t>(unit.parent)].has(UnitFlag::unparsed);
    if (unit.is_function() || is_test_code(file.role, unit) || !(unit.has(UnitFlag::unparsed) || is_in_unparsed_type))
        return std::nullopt;
    return UnanalyzedCode{file.path, unit.line, unit.end_line,
                          std::format("the code at line {} has a syntax error", unit.line)};
}

} // namespace

std::vector<UnanalyzedCode> find_unanalyzed_code(const Comparison& comparison) {
    std::vector<UnanalyzedCode> result;
    for (const Change& change : comparison.changes) {
        if (!change.relevant || !change.after || change.after.file->role != Role::production ||
            (!result.empty() && result.back().path == change.after.path()))
            continue;
        const Unit* unit = change.after.unit();
        if (auto code = unit != nullptr ? check_changed_unit(*change.after.file, *unit) : check_changed_file(change))
            result.push_back(std::move(*code));
    }
    return result;
}

} // namespace whichtests
