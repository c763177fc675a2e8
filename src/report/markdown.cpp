#include "report/escaping.h"
#include "report/findings.h"
#include "report/pull_request.h"
#include "util/text.h"

#include <format>

#include <algorithm>

namespace whichtests {
namespace {

/// Four sections of this size stay well below the 65,536 characters of a GitHub comment.
constexpr std::size_t section_bytes = 12'000;
constexpr std::size_t section_rows = 40;
constexpr std::size_t cell_characters = 200;

/// Inside a code span nothing is markup, a link or a mention.
std::string format_code_span(std::string_view text) {
    const std::string content = truncate_text(to_single_line(text), cell_characters);
    if (trim(content).empty())
        return "";
    std::string fence = "`";
    while (contains(content, fence))
        fence += '`';
    const std::string_view padding = fence.size() > 1 ? " " : "";
    return std::format("{0}{1}{2}{1}{0}", fence, padding, content);
}

/// A table splits at `|` even within a code span, and parsers disagree on a backslash before an escaped one.
std::string format_code_cell(std::string_view text) {
    return replace_all(format_code_span(replace_all(text, "\\|", "\\ |")), "|", "\\|");
}

std::string format_method_cells(const Method& method) {
    return std::format("| {} | {} |", format_code_cell(method.unit().name),
                       format_code_cell(std::format("{}:{}", method.location.path(), method.unit().line)));
}

std::string limit_rows(const std::vector<std::string>& rows) {
    std::string text;
    std::size_t shown = 0;
    for (; shown < std::min(rows.size(), section_rows) && text.size() + rows[shown].size() < section_bytes; ++shown)
        text += rows[shown] + '\n';
    if (shown < rows.size())
        text += std::format("\nAnd {} more, which `whichtests gaps` lists.\n", rows.size() - shown);
    return text;
}

std::string format_collapsed_table(std::string_view summary, std::string_view last_column,
                                   const std::vector<std::string>& rows) {
    if (rows.empty())
        return "";
    return std::format(
        "\n<details><summary>{} ({})</summary>\n\n| Method | Where | {} |\n|---|---|---|\n{}\n</details>\n", summary,
        rows.size(), last_column, limit_rows(rows));
}

} // namespace

std::string format_markdown(const GapAnalysis& analysis, std::string_view subject) {
    std::vector<std::string> gaps;
    std::vector<std::string> partly_tested;
    std::vector<std::string> accepted;
    for (const Method& method : analysis.methods) {
        if (method.is_gap())
            gaps.push_back(std::format("{} {} | {} | {} | {} |", format_method_cells(method), get_name(method.status),
                                       format_code_cell(method.author), format_code_cell(join(method.tickets, ", ")),
                                       get_explanation(method.cause)));
        else if (method.accepted)
            accepted.push_back(std::format("{} {} |", format_method_cells(method), format_code_cell(*method.accepted)));
        else if (!method.unexecuted_lines.empty())
            partly_tested.push_back(
                std::format("{} {} |", format_method_cells(method),
                            truncate_text(format_line_ranges(method.unexecuted_lines), cell_characters)));
    }
    std::vector<std::string> notes;
    notes.reserve(analysis.notes.size());
    for (const std::string& note : analysis.notes)
        notes.push_back("- " + format_code_span(replace_all(note, "`", "'")));

    std::string text =
        std::format("<!-- whichtests -->\n### {}\n\n{}\n", analysis.headline(), format_code_span(subject));
    if (!gaps.empty())
        text += "\n| Method | Where | Change | By | Tickets | Why |\n|---|---|---|---|---|---|\n" + limit_rows(gaps);
    text += format_collapsed_table(lines_rule.title, "Not executed", partly_tested);
    text += format_collapsed_table("Accepted gaps", "Reason", accepted);
    return notes.empty() ? text : text + '\n' + limit_rows(notes);
}

} // namespace whichtests
