#pragma once

#include "impact/request.h"
#include "impact/rules/build_modules.h"
#include "impact/rules/file_kinds.h"
#include "impact/rules/rule_matcher.h"
#include "impact/rules/run_diffs.h"
#include "symbols/resolver.h"

#include <map>
#include <optional>

namespace whichtests {

/// Returns the impact rules that invalidate a recorded result for the tree under test. Each answer depends on its
/// arguments alone; the rules of a run are built once, on first use, because most runs are never asked about.
class ImpactAnalyzer {
public:
    /// With a `base`, only the change from there counts.
    ImpactAnalyzer(const RunDiffs& diffs, const Resolver& symbols, const TestedTree& tree, const Snapshot* base);

    const RunDiffs& diffs() const { return m_diffs; }
    const Resolver& symbols() const { return m_symbols; }
    const TestedTree& tree() const { return m_tree; }
    bool has_base() const { return m_base_diff.has_value(); }

    std::vector<RuleMatch> match_test(const RunInfo& run, const TestResult& test) const;
    /// The rules that match any part of the run.
    std::vector<RuleMatch> match_run(const RunInfo& run) const { return get_matchers(run).get_primary().match_run(); }
    const std::vector<ExemptedChange>& get_exempted_changes(const RunInfo& run) const {
        return get_matchers(run).get_primary().rule_set().exempted_changes;
    }

private:
    struct Matchers {
        RuleMatcher since_run;
        std::optional<RuleMatcher> since_base{};
        /// The change since the base, followed by name alone, for a test that may take new paths.
        std::optional<RuleMatcher> reachable_since_base{};

        const RuleMatcher& get_primary() const { return since_base ? *since_base : since_run; }
    };
    const Matchers& get_matchers(const RunInfo& info) const;

    const RunDiffs& m_diffs;
    const Resolver& m_symbols;
    const TestedTree& m_tree;
    FileClassifier m_files;
    BuildModules m_modules;
    std::optional<SnapshotDiff> m_base_diff;
    mutable std::map<const RunInfo*, Matchers> m_matchers;
};

} // namespace whichtests
