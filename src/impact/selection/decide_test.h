#pragma once

#include "impact/test_case.h"

#include <optional>
#include <span>

namespace whichtests {

/// One recorded result of a test, held against the tree under test.
struct TestObservation {
    Outcome outcome = Outcome::passed;
    bool is_beside_failure = false; ///< Another test of its file failed in that run.
    bool is_affected = false;       ///< An impact rule matches it.
    bool has_dependencies = true;   ///< False if only its outcome was recorded.
    bool is_current = false;        ///< The run executed exactly the tree under test.
    bool has_same_environment = true;
    bool is_local = true; ///< It was recorded in this store, not pulled.
    Hash origin = 0;      ///< The store that recorded it.
};

/// Which older results could still change a decision.
enum class Lookback : std::uint8_t {
    none,
    any_result,       ///< It has none in this environment yet.
    reverted_content, ///< A result for content that the tree has returned to.
    any_coverage,     ///< Likewise, or any result with dependencies, since the deciding one has none.
    other_origins,    ///< A failure that the pulled result does not clear.
};

struct TestDecision {
    TestStatus status = TestStatus::unfinished;
    std::optional<Exemption> exemption{};     ///< Set if the test is skipped.
    std::optional<std::size_t> observation{}; ///< The index of the deciding one.
    Lookback lookback = Lookback::any_result;
};

/// The only function that decides to skip a test. `observations` are newest first. With `has_base`, they are held
/// against the change since a base, so an older result cannot stand in for a newer one.
TestDecision decide_test(std::span<const TestObservation> observations, bool has_base);

} // namespace whichtests
