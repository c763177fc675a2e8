#include "impact/rules/impact_analyzer.h"

#include "impact/rules/rule_context.h"

namespace whichtests {

ImpactAnalyzer::ImpactAnalyzer(const RunDiffs& diffs, const Resolver& symbols, const TestedTree& tree,
                               const Snapshot* base)
    : m_diffs(diffs), m_symbols(symbols), m_tree(tree), m_files(tree.is_committed), m_modules(*tree.files, m_files) {
    if (base != nullptr)
        m_base_diff.emplace(*base, *tree.files);
}

const ImpactAnalyzer::Matchers& ImpactAnalyzer::get_matchers(const RunInfo& info) const {
    if (const auto known = m_matchers.find(&info); known != m_matchers.end())
        return known->second;
    const Run& run = m_diffs.repository().run(info);
    const SnapshotDiff& run_diff = m_diffs.get_diff(info);
    const InstrumentationScope scope(run, run_diff);
    const auto build_matcher = [&](const SnapshotDiff& diff, const InstrumentationScope& assumed_scope) {
        const RuleContext context{diff, run, run_diff, assumed_scope, m_tree, m_symbols, m_files, m_modules};
        return RuleMatcher(run, run_diff, build_impact_rules(context));
    };
    Matchers matchers{build_matcher(run_diff, scope)};
    if (m_base_diff && m_base_diff->old_snapshot().digest() != info.snapshot) {
        matchers.since_base.emplace(build_matcher(*m_base_diff, scope));
        if (!m_diffs.is_current(info))
            matchers.reachable_since_base.emplace(build_matcher(*m_base_diff, scope.without_observations()));
    }
    return m_matchers.emplace(&info, std::move(matchers)).first->second;
}

std::vector<RuleMatch> ImpactAnalyzer::match_test(const RunInfo& run, const TestResult& test) const {
    const Matchers& matchers = get_matchers(run);
    std::vector<RuleMatch> matches = matchers.get_primary().match_test(test);
    if (!matches.empty() || !matchers.reachable_since_base)
        return matches;
    // If its dependencies have changed since it was recorded, it may execute anything that they refer to.
    matches = matchers.since_run.match_test(test);
    return matches.empty() || matchers.reachable_since_base->match_test(test).empty() ? std::vector<RuleMatch>()
                                                                                      : matches;
}

} // namespace whichtests
