#pragma once

#include "impact/rules/impact_analyzer.h"
#include "impact/selection/decide_test.h"
#include "impact/selection/test_catalog.h"

#include <vector>

namespace whichtests {

/// A test with its decision, and the recorded result that decided it.
struct TestEvaluation {
    TestCase test{};
    const RunInfo* run = nullptr;       ///< Null if it has no result.
    const TestResult* result = nullptr; ///< In `run`.
    std::vector<RuleMatch> matches{};   ///< The rules that match `result`.
    bool has_failed_before = false;
};

/// Calls decide_test() for each test of the catalog, reading `runs`, newest first, only while a decision can change.
/// Of a test that several tools have reported, it keeps the ids of one.
std::vector<TestEvaluation> evaluate_tests(const ImpactAnalyzer& analyzer, const RunList& runs,
                                           const std::optional<Suite>& suite, std::vector<TestCase> catalog);

} // namespace whichtests
