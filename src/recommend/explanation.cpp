#include "recommend/explanation.h"

#include "util/text.h"

#include <format>

#include <algorithm>

namespace whichtests {
namespace {

/// A test gets one reason on each topic at most.
enum class Topic : std::uint8_t { use, text, history, name };
enum class Specificity : std::uint8_t { specific, general };

struct ReasonTemplate {
    Signal signal;
    Topic topic;
    Specificity specificity;
    std::string_view text; ///< {0} is the subject of the ReasonArguments, {1} its detail and {2} its count of commits.
};

/// Strongest first.
constexpr auto reason_templates = std::to_array<ReasonTemplate>({
    {"broken_call", Topic::use, Specificity::specific, "uses {0} in a way that the change no longer allows"},
    {"removed_phrases", Topic::text, Specificity::specific, "has the text \"{1}\" that you removed"},
    {"changed_header", Topic::use, Specificity::specific, "calls {0}, whose signature changed"},
    {"calls", Topic::use, Specificity::specific, "calls {0}"},
    {"uses_declaration", Topic::use, Specificity::specific, "uses {0}"},
    {"helper_share", Topic::use, Specificity::specific, "reaches {0} through its helper {1}"},
    {"reaches_share", Topic::use, Specificity::specific, "executed {0} in a recorded run"},
    {"reaches", Topic::use, Specificity::specific, "reaches {0} through {1}"},
    {"reaches_added", Topic::use, Specificity::specific, "may now reach the new {0}"},
    {"cochange", Topic::history, Specificity::specific, "changed with {0} in {2}"},
    {"removed_literals", Topic::text, Specificity::specific, "has the literal \"{1}\" that you removed"},
    {"edited_phrases", Topic::text, Specificity::specific, "has the text \"{1}\" from the lines that you edited"},
    {"removed_names", Topic::text, Specificity::specific, "mentions `{1}`, which you removed"},
    {"named_after", Topic::name, Specificity::specific, "is named after {0}"},
    {"added_words_in_name", Topic::name, Specificity::general, "has \"{1}\" in its name, a word that you added"},
    {"uses_type", Topic::use, Specificity::general, "uses {0}"},
    {"removed_words", Topic::text, Specificity::general, "shares the word \"{1}\" with the removed code"},
    {"added_words", Topic::text, Specificity::general, "shares the word \"{1}\" with the added code"},
    {"nearby_words", Topic::text, Specificity::general, "shares the word \"{1}\" with the code around the edit"},
    {"file_name", Topic::name, Specificity::general, "is in a test file of {0}"},
    {"file_cochange", Topic::history, Specificity::general, "is in a file whose tests changed with {0} in {2}"},
});

/// A general reason is shown only where there are few others.
constexpr std::size_t get_max_reasons(Specificity specificity) {
    return specificity == Specificity::specific ? 3 : 2;
}

/// A quotation's first line, cut between characters if it is long.
std::string truncate_detail(std::string_view detail) {
    constexpr std::size_t longest = 60;
    std::size_t size = std::min({detail.find_first_of("\r\n"), detail.size(), longest});
    while (size > 0 && size < detail.size() && (static_cast<unsigned char>(detail[size]) & 0xc0U) == 0x80U)
        --size;
    return std::string(detail.substr(0, size)) + (size < detail.size() ? "..." : "");
}

} // namespace

Explanation explain_ranking(const FeatureMatrix& matrix, TestNumber test) {
    Explanation explanation;
    std::vector<Topic> topics;
    for (const ReasonTemplate& reason : reason_templates) {
        if (topics.size() >= get_max_reasons(reason.specificity) || std::ranges::contains(topics, reason.topic))
            continue;
        if (const ReasonArguments* arguments = matrix.find_reason_arguments(test, reason.signal)) {
            topics.push_back(reason.topic);
            explanation.concerns_changed_code |= reason.specificity == Specificity::specific;
            const std::string detail = truncate_detail(arguments->detail);
            const std::string commits = format_count(arguments->count, "commit");
            explanation.reasons.push_back(
                std::vformat(reason.text, std::make_format_args(arguments->subject, detail, commits)));
        }
    }
    return explanation;
}

} // namespace whichtests
