#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace whichtests {

/// Signals of the first stage come from outlines and history, for every test. The second reads a shortlist's text.
enum class RankingStage : std::uint8_t { shortlist, text };

/// One thing that is measured of a test for a change. docs/recommend.md says what each means.
struct SignalInfo {
    std::string_view name;
    /// The model sees log(1 + gain * measure), so that the measure saturates. 0 leaves it as it is.
    float gain = 0;
    RankingStage stage = RankingStage::shortlist;
};

inline constexpr auto signal_table = std::to_array<SignalInfo>({
    // Structure
    {"calls"},
    {"calls_share", 30},
    {"calls_focus", 20},
    {"changed_header"},
    {"broken_call"},
    {"uses_declaration", 30},
    {"uses_type"},
    {"helper_share", 50},
    {"reaches"},
    {"reaches_share", 100},
    {"reaches_added", 100},
    // History
    {"links", 1},
    {"cochange", 200},
    {"cochange_rate", 10},
    {"file_cochange", 10},
    {"edited_lately", 50},
    {"added_lately", 20},
    // Names
    {"named_after"},
    {"name_words", 100},
    {"name_words_added", 30},
    {"name_words_edited", 10},
    {"name_size", 1},
    {"file_name", 50},
    {"file_folder"},
    {"file_size", 1},
    // The diff
    {"rare_removed_name", 20},
    {"rare_added_name", 20},
    {"rare_removed_text", 10},
    {"removed_names", 5, RankingStage::text},
    {"removed_literals", 5, RankingStage::text},
    {"removed_phrases", 5, RankingStage::text},
    {"removed_expressions", 5, RankingStage::text},
    {"removed_words", 5, RankingStage::text},
    {"added_words", 5, RankingStage::text},
    {"added_words_in_name", 5, RankingStage::text},
    {"edited_phrases", 5, RankingStage::text},
    {"edited_words", 5, RankingStage::text},
    {"edited_error", 0, RankingStage::text},
    {"nearby_text", 5, RankingStage::text},
    {"nearby_words", 15, RankingStage::text},
    {"literals", 1, RankingStage::text},
});

inline constexpr std::size_t signal_count = signal_table.size();
using SignalValues = std::array<float, signal_count>;

/// A row of the table. A name that is not in it does not compile.
struct Signal {
    consteval Signal(const char* name) {
        while (signal_table.at(index).name != name)
            ++index;
    }
    std::size_t index = 0;
};

SignalValues scale_measures(const SignalValues& measures);

} // namespace whichtests
