#include "impact/selection/source_check.h"

#include "impact/rules/rule_matcher.h"
#include "model/language_traits.h"

#include <algorithm>
#include <map>

namespace whichtests {
namespace {

/// Returns, for each of `scripts` that only skipped tests load, the shortest of those tests.
std::vector<ScriptLoader> find_script_loaders(const RunDiffs& diffs, const std::vector<std::string>& scripts,
                                              const std::vector<TestEvaluation>& evaluations) {
    RuleSet rules;
    for (const std::string& path : scripts)
        rules.add({.file = path, .triggers = {.loaded = {path}}});
    const auto get_rank = [](const TestCase* test) { return std::pair(test->exemption.has_value(), test->seconds); };
    std::map<const RunInfo*, RuleMatcher> matchers;
    std::map<std::string, const TestCase*> loaders;
    for (const TestEvaluation& evaluation : evaluations) {
        if (evaluation.result == nullptr || evaluation.test.status == TestStatus::disabled)
            continue;
        const RunInfo& run = *evaluation.run;
        const auto matcher = matchers.try_emplace(&run, diffs.repository().run(run), diffs.get_diff(run), rules).first;
        for (const RuleMatch& match : matcher->second.match_test(*evaluation.result))
            if (auto& loader = loaders[match.rule->file];
                loader == nullptr || get_rank(&evaluation.test) < get_rank(loader))
                loader = &evaluation.test;
    }
    std::vector<ScriptLoader> skipped_loaders;
    for (const auto& [path, test] : loaders)
        if (test->exemption)
            skipped_loaders.push_back({path, test->id, test->file});
    return skipped_loaders;
}

} // namespace

SourceCheck plan_source_check(const RunDiffs& diffs, const Suite& suite,
                              const std::vector<TestEvaluation>& evaluations) {
    // Unlike the catalog, this includes the runs without tests, which failed builds leave.
    auto runs = diffs.repository().runs() | std::views::filter([&](const RunInfo& run) {
                    return run.kind == RunKind::recorded && run.runner == suite.runner &&
                           run.directory == suite.directory && run.environment == suite.environment &&
                           (run.filter == 0 || run.filter == suite.filter);
                });
    const auto baseline = std::ranges::find_if(runs, &RunInfo::complete);
    if (baseline == runs.end())
        return {.requires_full_load = true};

    SourceCheck check;
    check.requires_full_load =
        baseline != runs.begin() &&
        !std::ranges::contains(diffs.repository().run(runs.front()).tests, Outcome::failed, &TestResult::outcome);
    std::vector<std::string> scripts;
    for (const FileDiff& file : diffs.get_diff(*baseline).file_diffs())
        if (std::ranges::contains(suite.languages, detect_language(file.path())))
            (get_file_traits(file.path()).is_scripted ? scripts : check.compiled_files).push_back(file.path());
    if (!scripts.empty())
        check.script_loaders = find_script_loaders(diffs, scripts, evaluations);
    return check;
}

} // namespace whichtests
