#include "impact/selection/decide_test.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace whichtests {
namespace {

/// A runner also skips a test because its set-up or an earlier test failed.
bool is_failure(const TestObservation& result) {
    return result.outcome == Outcome::failed || (result.outcome == Outcome::skipped && result.is_beside_failure);
}

bool is_unaffected(const TestObservation& result, Outcome outcome) {
    return result.outcome == outcome && !result.is_affected && !is_failure(result);
}

/// Whether `result` lets the test be skipped, in spite of `newer`, the result that would select it. `newer` is null if
/// `result` is the newest.
struct TestExemption {
    Exemption name;
    bool (*applies)(const TestObservation& result, const TestObservation* newer);
};

constexpr std::array test_exemptions{
    TestExemption{Exemption::passed_unaffected,
                  [](const TestObservation& result, const TestObservation* newer) {
                      return newer == nullptr && is_unaffected(result, Outcome::passed);
                  }},
    TestExemption{Exemption::change_reverted,
                  [](const TestObservation& result, const TestObservation* newer) {
                      return newer != nullptr && !is_failure(*newer) && is_unaffected(result, Outcome::passed);
                  }},
    // Without dependencies, only the identical tree shows that the cause of a failure is gone.
    TestExemption{Exemption::failure_reverted,
                  [](const TestObservation& result, const TestObservation* newer) {
                      return newer != nullptr && is_failure(*newer) && is_unaffected(result, Outcome::passed) &&
                             (result.is_current ? !newer->is_current : newer->has_dependencies && newer->is_affected);
                  }},
    TestExemption{Exemption::skipped_by_runner,
                  [](const TestObservation& result, const TestObservation* newer) {
                      return (newer == nullptr || newer->outcome != Outcome::failed) &&
                             is_unaffected(result, Outcome::skipped);
                  }},
};

/// Whether an `older` result that exempts nothing explains the selection better than `newer` does.
bool is_more_informative(const TestObservation& older, const TestObservation& newer) {
    if (is_failure(older))
        return !older.is_affected;
    return !is_failure(newer) && !newer.has_dependencies && older.has_dependencies;
}

Lookback get_lookback(const TestObservation& selecting, bool has_base) {
    const bool is_final = is_failure(selecting)
                              ? has_base || (!selecting.is_affected && selecting.outcome == Outcome::failed)
                              : has_base && selecting.has_dependencies;
    if (is_final)
        return Lookback::none;
    return selecting.has_dependencies ? Lookback::reverted_content : Lookback::any_coverage;
}

/// Clocks order the results of different stores, and clocks can be wrong. So a pulled result clears neither a local
/// failure nor another store's failure on the same dependencies: only a later result of that store or this one does.
std::optional<std::size_t> find_uncleared_failure(std::span<const TestObservation> observations) {
    for (const auto [index, result] : std::views::enumerate(observations)) {
        const auto clears_it = [&](const TestObservation& newer) {
            return newer.has_same_environment && newer.outcome == Outcome::passed &&
                   (newer.is_local || newer.origin == result.origin);
        };
        if (result.has_same_environment && result.outcome == Outcome::failed &&
            (result.is_local || !result.is_affected) && std::ranges::none_of(observations.first(index), clears_it))
            return index;
    }
    return std::nullopt;
}

TestDecision exempt_test(std::span<const TestObservation> observations, std::size_t index, Exemption exemption) {
    const TestObservation& result = observations[index];
    if (const auto failure = result.is_local ? std::nullopt : find_uncleared_failure(observations))
        return {.status = TestStatus::failing, .observation = failure, .lookback = Lookback::none};
    const bool is_final = result.is_local || std::ranges::any_of(observations, [](const TestObservation& other) {
                              return other.is_local && other.has_same_environment && other.outcome == Outcome::passed;
                          });
    return {result.outcome == Outcome::passed ? TestStatus::passed : TestStatus::disabled, exemption, index,
            is_final ? Lookback::none : Lookback::other_origins};
}

} // namespace

TestDecision decide_test(std::span<const TestObservation> observations, bool has_base) {
    TestDecision decision;
    const TestObservation* selecting = nullptr;
    for (std::size_t index = 0; index < observations.size() && decision.lookback != Lookback::none; ++index) {
        const TestObservation& result = observations[index];
        if (!result.has_same_environment) {
            if (!decision.observation)
                decision = {.status = TestStatus::other_environment, .observation = index};
            continue;
        }
        for (const TestExemption& exemption : test_exemptions)
            if (exemption.applies(result, selecting))
                return exempt_test(observations, index, exemption.name);
        if (selecting == nullptr || is_more_informative(result, *selecting)) {
            selecting = &result;
            decision = {.status = is_failure(result) ? TestStatus::failing : TestStatus::impacted,
                        .observation = index,
                        .lookback = get_lookback(result, has_base)};
        }
    }
    return decision;
}

} // namespace whichtests
