#include "impact/selection/test_catalog.h"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace whichtests {
namespace {

/// Whether the runner would now know the test by another id, or not at all.
bool is_removed(const TestResult& test, const SnapshotDiff& diff) {
    if (test.file && !diff.map_to_new(*test.file))
        return true;
    if (!test.unit || diff.is_unchanged(test.unit->file))
        return false;
    const auto new_file = diff.map_to_new(test.unit->file);
    if (const OutlinePtr outline = new_file ? diff.new_snapshot().version(*new_file)->outline : nullptr;
        outline && !outline->problem.empty())
        return false;
    const Unit* old_unit = diff.old_snapshot().get_unit(*test.unit).unit();
    if (old_unit == nullptr || !old_unit->is_function())
        return false;
    const auto new_id = diff.map_to_new(*test.unit);
    const Unit* new_unit = new_id ? diff.new_snapshot().get_unit(*new_id).unit() : nullptr;
    if (new_unit == nullptr || (old_unit->has(UnitFlag::test_case) && !new_unit->has(UnitFlag::test_case)))
        return true;
    const bool is_inherited = test.file != test.unit->file;
    return is_inherited ? old_unit->symbol != new_unit->symbol
                        : old_unit->name != new_unit->name || new_id.value().file != new_file;
}

void add_listed_tests(const RunDiffs& diffs, const RunInfo& run, std::unordered_set<std::string_view>& seen_ids,
                      TestCatalog& catalog) {
    const std::vector<TestResult>& results = diffs.repository().run(run).tests;
    seen_ids.reserve(results.size());
    catalog.tests.reserve(results.size());
    for (const TestResult& result : results) {
        if (!seen_ids.insert(result.id).second)
            continue;
        const SnapshotDiff& diff = diffs.get_diff(run);
        if (!is_removed(result, diff))
            catalog.tests.push_back({.id = result.id,
                                     .file = result.file ? diff.old_snapshot().files()[*result.file].path : "",
                                     .unit_id = result.unit ? diff.map_to_new(*result.unit) : std::nullopt,
                                     .listed_by = &run});
    }
}

} // namespace

TestCatalog build_test_catalog(const RunDiffs& diffs, const RunList& runs, const std::optional<Suite>& suite) {
    // Options such as another configuration file can give a runner other tests, so each environment has its listing.
    const bool has_own_listing =
        suite && std::ranges::any_of(runs, [&](const RunInfo* run) {
            return run->complete && run->filter == suite->filter && run->environment == suite->environment;
        });
    const auto is_of_other_command = [&](const RunInfo& run) {
        return run.environment != suite->environment || (suite->filter != 0 && run.filter != suite->filter);
    };
    const auto is_same_source = [](const RunInfo& a, const RunInfo& b) {
        return get_id_scheme(a) == get_id_scheme(b) && a.environment == b.environment;
    };
    TestCatalog catalog;
    std::unordered_set<std::string_view> seen_ids;
    for (const RunInfo* run : runs) {
        const auto covers_run = [&](const RunInfo* listing) {
            return (listing->filter == 0 || listing->filter == run->filter) && is_same_source(*listing, *run);
        };
        if ((has_own_listing && is_of_other_command(*run)) || std::ranges::any_of(catalog.listings, covers_run))
            continue;
        if (run->complete) {
            // After a switch of branches, a listing of this very tree is better than a later one of another.
            const auto current = std::ranges::find_if(runs, [&](const RunInfo* other) {
                return diffs.is_current(*other) && other->complete && other->filter == run->filter &&
                       is_same_source(*other, *run);
            });
            catalog.listings.push_back(current != runs.end() ? *current : run);
        }
        add_listed_tests(diffs, run->complete ? *catalog.listings.back() : *run, seen_ids, catalog);
    }
    return catalog;
}

RunList list_test_runs(RunRepository& repository, const std::optional<Suite>& suite) {
    RunList runs;
    for (const RunInfo& run : repository.runs()) {
        const bool is_of_suite = !suite || (run.kind == RunKind::recorded && run.runner == suite->runner &&
                                            run.directory == suite->directory);
        if (run.test_count > 0 && is_of_suite && !is_manual_run(run))
            runs.push_back(&run);
    }
    // Among the runs of one store, its sequence numbers outrank its clock.
    std::map<Hash, RunList> runs_by_store;
    for (const RunInfo* run : runs | std::views::reverse)
        runs_by_store[run->origin.store].push_back(run);
    for (RunList& own_runs : runs_by_store | std::views::values)
        std::ranges::stable_sort(own_runs, {}, [](const RunInfo* run) { return run->origin.sequence; });
    for (const RunInfo*& run : runs) {
        RunList& own_runs = runs_by_store[run->origin.store];
        run = own_runs.back();
        own_runs.pop_back();
    }
    return runs;
}

} // namespace whichtests
