#include "gaps/method_line_coverage.h"

#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Follows a statement over its continuation lines, which many tools do not list.
class StatementExtent {
public:
    explicit StatementExtent(std::string_view first_line) : m_indentation(first_line.find_first_not_of(" \t")) {
        scan_delimiters(first_line);
    }

    /// Adds `line` and returns true, unless the statement ended before it.
    bool extend(std::string_view line) {
        if (m_depth <= 0 && !m_is_in_text_block && line.find_first_not_of(" \t") <= m_indentation)
            return false;
        scan_delimiters(line);
        return true;
    }

private:
    void scan_delimiters(std::string_view line) {
        for (; !line.empty(); line.remove_prefix(1)) {
            m_depth += (line[0] == '(' || line[0] == '[' ? 1 : 0) - (line[0] == ')' || line[0] == ']' ? 1 : 0);
            m_is_in_text_block ^= line.starts_with(R"(""")") || line.starts_with("'''") || line[0] == '`';
        }
    }

    std::size_t m_indentation;
    int m_depth = 0;
    bool m_is_in_text_block = false;
};

} // namespace

void MethodLineCoverage::add(const Unit& current, const Unit& recorded, const LineCoverage& coverage) {
    if (current.end_line - current.line != recorded.end_line - recorded.line ||
        current.body_line - current.line != recorded.body_line - recorded.line)
        return;
    m_lines.resize(current.end_line - current.line + 1);
    mark_lines(coverage.missed, recorded, LineStatus::missed);
    mark_lines(coverage.executed, recorded, LineStatus::executed);
}

void MethodLineCoverage::mark_lines(const std::vector<std::uint32_t>& lines, const Unit& recorded, LineStatus value) {
    for (auto line = std::lower_bound(lines.begin(), lines.end(), recorded.line);
         line != lines.end() && *line <= recorded.end_line; ++line) {
        LineStatus& known = m_lines.at(*line - recorded.line);
        known = std::max(known, value);
    }
}

bool MethodLineCoverage::has_misses() const {
    return std::ranges::find(m_lines, LineStatus::missed) != m_lines.end();
}

std::vector<std::uint32_t> MethodLineCoverage::list_missed_changed_lines(const Unit& current,
                                                                         const MethodText& text) const {
    std::vector<std::uint32_t> lines;
    std::optional<StatementExtent> missed_statement;
    const std::vector<std::string_view> source = split_lines(text.source);
    for (std::uint32_t offset = 0; offset < std::min(m_lines.size(), source.size()); ++offset) {
        const std::string_view code = trim(source[offset]);
        const bool is_executed = m_lines[offset] == LineStatus::executed;
        if (m_lines[offset] == LineStatus::missed)
            missed_statement.emplace(source[offset]);
        else if (!is_executed && (code.empty() || code.starts_with('#') || code.starts_with("//")))
            continue;
        else if (is_executed || (missed_statement && !missed_statement->extend(source[offset])))
            missed_statement.reset();
        if (missed_statement && text.is_new_line(offset))
            lines.push_back(current.line + offset);
    }
    return lines;
}

} // namespace whichtests
