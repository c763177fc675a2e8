#include "recording/closures.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace whichtests {

std::vector<ClosureId> find_unexecuted_closures(const Recording& recording, const Run& run, const Snapshot& snapshot,
                                                FileLocator& files, UnitLocator& units) {
    std::vector<bool> is_hit(recording.locations.size());
    for (const auto& [scope, dependencies] : std::views::zip(recording.scopes, run.dependency_sets))
        if (!dependencies.executed.empty()) // Empty for a test that did not end, which gives no coverage.
            for (const LocationIndex location : scope.hits)
                is_hit[location] = true;
    std::set<UnitId> functions;
    std::set<ClosureId> executed;
    for (const auto& [location, was_hit] : std::views::zip(recording.locations, is_hit)) {
        if (!was_hit)
            continue;
        for (const FileId file : files.locate_code(location.path, location.hint).files) {
            if (!snapshot.version(file)->outline)
                continue;
            for (const std::uint32_t unit : units.locate_units(file, location).units) {
                functions.insert({file, unit});
                for (const std::uint32_t index : units.locate_closures({file, unit}, location))
                    executed.insert({{file, unit}, index});
            }
        }
    }
    std::vector<ClosureId> unexecuted;
    for (const UnitId function : functions)
        for (ClosureId id{function}; id.index < snapshot.get_unit(function).unit()->closures.size(); ++id.index)
            if (!executed.contains(id))
                unexecuted.push_back(id);
    return unexecuted;
}

} // namespace whichtests
