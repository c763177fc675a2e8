#include "impact/selection/decide_test.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace whichtests {
namespace {

constexpr TestObservation pass{};
constexpr TestObservation affected_pass{.is_affected = true};
constexpr TestObservation current_pass{.is_current = true};
constexpr TestObservation failure{.outcome = Outcome::failed};
constexpr TestObservation affected_failure{.outcome = Outcome::failed, .is_affected = true};
constexpr TestObservation skip{.outcome = Outcome::skipped};
constexpr TestObservation skip_beside_failure{.outcome = Outcome::skipped, .is_beside_failure = true};

constexpr TestObservation pull_from(Hash store, TestObservation observation) {
    observation.is_local = false;
    observation.origin = store;
    return observation;
}

struct DecisionCase {
    const char* name = "";
    std::vector<TestObservation> observations{}; ///< Newest first.
    TestStatus status = TestStatus::unfinished;
    std::optional<Exemption> exemption{};
    bool has_base = false;
};

TEST_CASE("each exemption applies to its example and not to its counter-examples") {
    using enum Exemption;
    using enum TestStatus;
    const std::vector<DecisionCase> cases{
        {"no result", {}, unfinished},
        {"unaffected pass", {pass}, passed, passed_unaffected},
        {"pass after a failure", {pass, failure}, passed, passed_unaffected},
        {"affected pass", {affected_pass}, impacted},
        {"pass in another environment", {{.has_same_environment = false}}, other_environment},
        {"failure, then a pass in another environment", {{.has_same_environment = false}, failure}, failing},

        {"reverted edit", {affected_pass, pass}, passed, change_reverted},
        {"reverted edit, selected from a base", {affected_pass, pass}, impacted, {}, true},
        {"edit reverted to content that failed", {affected_pass, failure, pass}, failing},

        {"reverted fault", {affected_failure, pass}, passed, failure_reverted},
        {"failure on unchanged dependencies", {failure, current_pass}, failing},
        {"failure without dependencies",
         {{.outcome = Outcome::failed, .is_affected = true, .has_dependencies = false}, pass},
         failing},
        {"failure without dependencies, on another tree",
         {{.outcome = Outcome::failed, .is_affected = true, .has_dependencies = false}, current_pass},
         passed,
         failure_reverted},

        {"disabled test", {skip}, disabled, skipped_by_runner},
        {"disabled test beside a failure", {skip_beside_failure, skip}, disabled, skipped_by_runner},
        {"skip that a failure may have caused", {skip_beside_failure}, failing},
        {"affected skip", {{.outcome = Outcome::skipped, .is_affected = true}}, impacted},
        {"failure after a skip", {affected_failure, skip}, failing},

        {"pulled pass", {pull_from(1, pass)}, passed, passed_unaffected},
        {"pulled pass after a local failure", {pull_from(1, pass), affected_failure}, failing},
        {"pulled pass after a local fix", {pull_from(1, pass), pass, failure}, passed, passed_unaffected},
        {"pass and failure of two other stores", {pull_from(1, pass), pull_from(2, failure)}, failing},
        {"pass after a failure of the same store",
         {pull_from(1, pass), pull_from(1, failure)},
         passed,
         passed_unaffected},
        {"another store's failure on other content",
         {pull_from(1, pass), pull_from(2, affected_failure)},
         passed,
         passed_unaffected},
    };
    for (const DecisionCase& expected : cases) {
        INFO(std::string(expected.name));
        const TestDecision decision = decide_test(expected.observations, expected.has_base);
        CHECK(decision.status == expected.status);
        CHECK(decision.exemption == expected.exemption);
    }
}

TEST_CASE("only an unaffected result exempts a test, and older results never change a final decision") {
    std::mt19937 generator(1);
    const auto flip = [&] { return generator() % 2 == 0; };
    for (int iteration = 0; iteration < 20'000; ++iteration) {
        const bool has_base = flip();
        std::vector<TestObservation> observations;
        for (TestDecision previous; observations.size() < 5;) {
            const Hash origin = generator() % 3;
            observations.push_back({static_cast<Outcome>(generator() % 3), flip(), flip(), flip(), flip(),
                                    generator() % 4 != 0, origin == 0, origin});
            const TestDecision decision = decide_test(observations, has_base);
            if (decision.exemption) {
                const TestObservation& result = observations.at(decision.observation.value());
                REQUIRE((result.outcome != Outcome::failed && !result.is_affected && result.has_same_environment));
            }
            if (previous.lookback == Lookback::none)
                REQUIRE(decision.exemption == previous.exemption);
            previous = decision;
        }
    }
}

} // namespace
} // namespace whichtests
