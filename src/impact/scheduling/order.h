#pragma once

#include "impact/selection.h"

namespace whichtests {

/// Returns `seconds` plus the per-test overhead, since runners round short durations to 0.
inline double get_cost(double seconds) {
    constexpr double overhead = 0.00002;
    constexpr double half_millisecond = 0.0005;
    return seconds > 0 ? seconds + overhead : half_millisecond;
}

/// Sorts by priority, whatever the order of the input, and sets TestCase::covered.
void order_tests(std::vector<TestCase>& tests, Order order);
/// Defers the tests that no longer fit into the budget. The first test always fits.
void apply_budget(Selection& selection, const Budget& budget);
/// Puts the state writers of each test before it, also those that the budget or the shard had deferred.
void schedule_state_writers(Selection& selection);

} // namespace whichtests
