#include "impact/selection/skippable_files.h"

#include "impact/rules/rule_matcher.h"

#include <algorithm>
#include <map>

namespace whichtests {
namespace {

bool can_define_tests(const FileVersion& file) {
    const auto is_test = [](const Unit& unit) { return unit.has(UnitFlag::test_case); };
    return file.role == Role::test || (file.outline && std::ranges::any_of(file.outline->units, is_test));
}

/// For each file with a test that ran in `run`, whether it may now give the runner other tests.
std::map<std::string, bool> find_redefined_test_files(const Run& run, const SnapshotDiff& diff) {
    ImpactRule rule;
    for (const FileDiff& file : diff.file_diffs()) {
        const auto new_file = diff.new_snapshot().find(file.path());
        if (file.old_entry != nullptr && (!new_file || can_define_tests(*diff.new_snapshot().version(*new_file))))
            rule.triggers.loaded.push_back(file.path());
    }
    const RuleMatcher matcher(run, diff, {.rules = {std::move(rule)}});
    std::map<std::string, bool> is_redefined;
    for (const TestResult& test : run.tests)
        if (test.file && test.dependency_set)
            is_redefined[diff.old_snapshot().files()[*test.file].path] |= !matcher.match_test(test).empty();
    return is_redefined;
}

} // namespace

std::vector<std::string> find_skippable_test_files(const RunDiffs& diffs, const RunList& runs, const Suite& suite,
                                                   const Selection& selection) {
    std::set<std::string> candidates;
    for (const auto* tests : {&selection.skipped, &selection.deferred})
        candidates.insert_range(*tests | std::views::transform(&TestCase::file));
    candidates.erase("");
    for (const auto* tests : {&selection.tests, &selection.disabled})
        for (const TestCase& test : *tests)
            candidates.erase(test.file);
    for (const ScriptLoader& loader : selection.source_check.script_loaders)
        candidates.erase(loader.test_file);
    if (!selection.runs_unknown)
        return {candidates.begin(), candidates.end()};
    if (selection.source_check.requires_full_load)
        return {};

    std::vector<std::string> skippable;
    for (const RunInfo* run : runs) {
        if (candidates.empty() || !run->complete || run->filter != suite.filter ||
            run->environment != suite.environment)
            continue;
        for (const auto& [path, is_redefined] :
             find_redefined_test_files(diffs.repository().run(*run), diffs.get_diff(*run)))
            if (candidates.erase(path) > 0 && !is_redefined)
                skippable.push_back(path);
    }
    return skippable;
}

} // namespace whichtests
