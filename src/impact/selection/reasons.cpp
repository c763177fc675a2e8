#include "impact/selection/reasons.h"

#include "util/text.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>

namespace whichtests {
namespace {

constexpr std::size_t max_reasons = 3;
constexpr std::size_t max_notes = 5;

/// "options, runtime".
std::string list_differing_fields(const SuiteEnvironment& recorded, const SuiteEnvironment& current) {
    std::vector<std::pair<std::string, Hash>> fields;
    std::ranges::set_symmetric_difference(recorded, current, std::back_inserter(fields));
    const auto names = std::ranges::to<std::set>(fields | std::views::keys);
    return join({names.begin(), names.end()}, ", ");
}

std::string describe_status(const TestEvaluation& evaluation, const std::optional<Suite>& suite) {
    switch (evaluation.test.status) {
    case TestStatus::failing:
        return evaluation.result->outcome == Outcome::failed ? "failed last time"
                                                             : "was skipped beside a failure last time";
    case TestStatus::other_environment:
        return "has only run in an environment that differs in: " +
               list_differing_fields(evaluation.run->environment, suite.value().environment);
    case TestStatus::unfinished:
        return "has never run to its end";
    case TestStatus::impacted:
        return evaluation.result->dependency_set ? "" : "has no coverage of its own, so any change counts";
    default:
        return "";
    }
}

} // namespace

std::vector<std::string> describe_matches(const std::vector<RuleMatch>& matches) {
    std::vector<std::string> reasons;
    std::vector<const ImpactRule*> described;
    for (const auto& [rule, shared_work] : matches) {
        const auto is_same_change = [&](const ImpactRule* other) {
            return other->file == rule->file && other->subject.index == rule->subject.index;
        };
        if (std::ranges::any_of(described, is_same_change) || (rule->kind == ImpactKind::loading && !described.empty()))
            continue;
        if (described.size() == max_reasons) {
            reasons.emplace_back("and depends on further changes");
            break;
        }
        described.push_back(rule);
        const bool has_label = shared_work != nullptr && !shared_work->label.empty();
        reasons.push_back(rule->reason + (has_label ? std::format(" (through {})", shared_work->label) : ""));
    }
    return reasons;
}

std::vector<std::string> describe_selected_test(const TestEvaluation& evaluation, const std::optional<Suite>& suite) {
    std::vector<std::string> reasons = describe_matches(evaluation.matches);
    if (std::string reason = describe_status(evaluation, suite); !reason.empty())
        reasons.insert(reasons.begin(), std::move(reason));
    return reasons;
}

std::string describe_skipped_test(const TestEvaluation& evaluation, bool has_base) {
    constexpr std::int64_t microseconds_per_second = 1'000'000;
    const RunInfo& run = *evaluation.run;
    return std::format(
        "{} on {}{}, and {}", evaluation.test.status == TestStatus::passed ? "passed" : "was skipped by the runner",
        format_date(run.time / microseconds_per_second),
        run.commit.is_none() ? "" : std::format(" at {}{}", run.commit.short_hex(), run.edited ? " with edits" : ""),
        has_base ? "the change affects none of its dependencies"
                 : "nothing that it executed, loaded or read differs now");
}

std::vector<std::string> describe_widening(const std::vector<TestEvaluation>& evaluations,
                                           const std::optional<Suite>& suite) {
    std::map<std::string, std::size_t> counts;
    for (const TestEvaluation& evaluation : evaluations) {
        if (evaluation.test.status == TestStatus::other_environment)
            ++counts[describe_status(evaluation, suite)];
        else if (evaluation.test.status == TestStatus::impacted &&
                 evaluation.matches.front().rule->kind == ImpactKind::widening)
            ++counts[evaluation.matches.front().rule->reason];
    }
    std::vector<std::pair<std::string, std::size_t>> widest(counts.begin(), counts.end());
    std::ranges::stable_sort(widest, std::greater(), [](const auto& entry) { return entry.second; });
    std::vector<std::string> notes;
    for (const auto& [reason, count] : widest | std::views::take(max_notes))
        notes.push_back(
            std::format("Widened by {}: {} {}.", format_count(count, "test"), count == 1 ? "it" : "each", reason));
    return notes;
}

} // namespace whichtests
