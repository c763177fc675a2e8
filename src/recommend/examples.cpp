#include "recommend/examples.h"

#include "util/error.h"
#include "util/text.h"

#include <format>

namespace whichtests {
namespace {

constexpr std::size_t leading_column_count = 2;
constexpr double max_measure = 1e9;

std::string format_examples_header() {
    std::string header = "commit\tcredit";
    for (const SignalInfo& signal : signal_table)
        header.append("\t").append(signal.name);
    return header;
}

std::optional<Example> parse_example(const std::vector<std::string_view>& cells) {
    if (cells.size() != leading_column_count + signal_count)
        return std::nullopt;
    Example example;
    for (std::size_t column = 1; column < cells.size(); ++column) {
        const auto number = parse_number(cells[column]);
        if (!number || !(*number >= 0 && *number <= (column < leading_column_count ? 1 : max_measure)))
            return std::nullopt;
        (column < leading_column_count ? example.credit : example.measures[column - leading_column_count]) =
            static_cast<float>(*number);
    }
    return example;
}

} // namespace

std::string format_examples(const std::vector<ExampleCommit>& commits) {
    std::string text = format_examples_header() + "\n";
    for (const ExampleCommit& commit : commits)
        for (const Example& example : commit.examples) {
            text += std::format("{}\t{:.4g}", commit.id, example.credit);
            for (const float measure : example.measures)
                text += measure == 0 ? "\t0" : std::format("\t{:.4g}", measure);
            text += '\n';
        }
    return text;
}

std::vector<ExampleCommit> parse_examples(std::string_view text, std::string_view origin) {
    const std::string hint = "Write the file with `whichtests evaluate --signals FILE` of this version.";
    const std::vector<std::string_view> lines = split_lines(text);
    if (lines.empty() || lines.front() != format_examples_header())
        throw Error(std::format("{} does not start with the names of the signals", origin), hint);
    std::vector<ExampleCommit> commits;
    for (std::size_t line = 1; line < lines.size(); ++line) {
        const std::vector<std::string_view> cells = split(lines[line], '\t');
        const auto example = parse_example(cells);
        if (!example)
            throw Error(std::format("{}:{}: expected a commit and {} numbers", origin, line + 1, signal_count + 1),
                        hint);
        if (commits.empty() || commits.back().id != cells.front())
            commits.push_back({std::string(cells.front())});
        commits.back().examples.push_back(*example);
    }
    return commits;
}

} // namespace whichtests
