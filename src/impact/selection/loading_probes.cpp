#include "impact/selection/loading_probes.h"

#include <algorithm>
#include <map>

namespace whichtests {
namespace {

bool has_loaded_current_version(const RunDiffs& diffs, const RunInfo& info, std::string_view path) {
    const SnapshotDiff& diff = diffs.get_diff(info);
    const auto file = diff.old_snapshot().find(path);
    if (!file || !diff.is_unchanged(*file))
        return false;
    const Run& run = diffs.repository().run(info);
    return std::ranges::any_of(
               run.dependency_sets,
               [&](const TestDependencies& set) { return std::ranges::binary_search(set.loaded, *file); }) ||
           std::ranges::any_of(
               run.tests, [&](const TestResult& test) { return test.file == file && test.outcome == Outcome::passed; });
}

} // namespace

std::vector<ExemptedChange> select_loading_probes(const ImpactAnalyzer& analyzer,
                                                  const std::set<const RunInfo*>& deciding_runs,
                                                  std::vector<TestEvaluation>& evaluations) {
    const auto get_rank = [](const TestEvaluation* probe) {
        return std::tuple(probe->test.exemption.has_value(), probe->result->seconds, std::string_view(probe->test.id));
    };
    std::map<std::string_view, TestEvaluation*> probes;
    for (TestEvaluation& evaluation : evaluations)
        for (const RuleMatch& match : evaluation.matches)
            if (match.rule->kind == ImpactKind::loading && evaluation.test.status != TestStatus::disabled)
                if (auto& probe = probes[match.rule->file]; probe == nullptr || get_rank(&evaluation) < get_rank(probe))
                    probe = &evaluation;

    std::vector<ExemptedChange> verified;
    for (const auto& [path, probe] : probes) {
        const auto has_loaded = [&](const RunInfo* run) {
            return has_loaded_current_version(analyzer.diffs(), *run, path);
        };
        if (!analyzer.has_base() && std::ranges::any_of(deciding_runs, has_loaded))
            verified.push_back({std::string(path), Exemption::loading_verified});
        else
            probe->test.exemption.reset();
    }
    return verified;
}

} // namespace whichtests
