#include "recommend/changed_unit.h"

#include "changes/snapshot_diff.h"
#include "util/sorted.h"

#include <map>
#include <set>

namespace whichtests {
namespace {

/// The newest complete run of each suite, and the few newest partial ones after it. A ranking needs no more.
std::vector<const RunInfo*> select_recent_runs(RunRepository& repository) {
    std::size_t partial_runs_left = 4;
    std::vector<const RunInfo*> runs;
    std::set<std::pair<std::string_view, std::string_view>> complete_suites;
    for (const RunInfo& info : repository.runs()) {
        if (info.test_count == 0 || complete_suites.contains({info.runner, info.directory}))
            continue;
        if (info.complete && info.filter == 0)
            complete_suites.emplace(info.runner, info.directory);
        else if (partial_runs_left > 0)
            --partial_runs_left;
        else
            continue;
        runs.push_back(&info);
    }
    return runs;
}

/// A ranking cannot afford a comparison of each run's snapshot, so units are mapped by path, name and signature.
std::vector<UnitId> map_unit(const UnitRef& unit, const Snapshot& snapshot) {
    std::vector<UnitId> ids = find_units_by_name(snapshot, unit);
    std::erase_if(ids, [&](UnitId id) { return snapshot.get_unit(id).unit()->signature != unit.unit()->signature; });
    return ids;
}

} // namespace

void add_recorded_executors(RunRepository& repository, const TestIndex& index, std::span<ChangedUnit> changed_units) {
    for (const RunInfo* info : select_recent_runs(repository)) {
        const Snapshot& snapshot = repository.snapshot(*info);
        std::map<UnitId, ChangedUnit*> functions;
        for (ChangedUnit& changed : changed_units)
            if (changed.unit().is_function())
                for (const UnitId id : map_unit(changed.get_ref(), snapshot))
                    functions.emplace(id, &changed);
        if (functions.empty())
            continue;
        const Run& run = repository.run(*info);
        for (const TestResult& result : run.tests) {
            if (!result.unit || !result.dependency_set)
                continue;
            for (const UnitId executed : run.dependency_sets[*result.dependency_set].executed)
                if (const auto changed = functions.find(executed); changed != functions.end())
                    for (const UnitId id :
                         map_unit(snapshot.get_unit(*result.unit), index.get_resolver().index.get_snapshot()))
                        if (const auto test = index.find_test(id))
                            changed->second->executors.push_back(*test);
        }
    }
    for (ChangedUnit& changed : changed_units)
        sort_distinct(changed.executors);
}

} // namespace whichtests
