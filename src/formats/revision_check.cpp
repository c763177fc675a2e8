#include "formats/revision_check.h"

#include "formats/function_records.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <format>

namespace whichtests {
namespace {

/// Source maps and macros shift a few lines, so a report is rejected only above a share of mismatches.
class MismatchCounter {
public:
    void add_match() { ++m_checked_count; }
    void add_mismatch(std::string reason) {
        ++m_checked_count;
        if (m_mismatch_count++ == 0)
            m_first = std::move(reason);
    }
    std::optional<std::string> get_mismatch() const {
        constexpr std::size_t one_in = 10;
        return m_mismatch_count > 0 && m_mismatch_count * one_in >= m_checked_count ? std::optional(m_first)
                                                                                    : std::nullopt;
    }

private:
    std::size_t m_checked_count = 0;
    std::size_t m_mismatch_count = 0;
    std::string m_first;
};

bool is_blank_or_comment(std::string_view line) {
    line = trim(line);
    return line.empty() || line.starts_with("//") || line.starts_with("# ") || line == "/**" || line == "*/" ||
           line.starts_with("* @");
}

/// Some tools count every line of a block or a file, so only the lines at which measured code starts or stops tell.
void check_edges(const ReportedFile& reported, std::span<const std::string_view> lines, MismatchCounter& counter) {
    for (const LineSet::Interval& interval : reported.instrumented.intervals()) {
        for (const std::uint32_t line : {interval.first, interval.last}) {
            if (line <= 1 || line >= lines.size())
                continue;
            if (is_blank_or_comment(lines[line - 1]))
                counter.add_mismatch(std::format("line {} holds no code", line));
            else
                counter.add_match();
        }
    }
}

/// Bridges and anonymous classes repeat a name elsewhere, so a name mismatches only if none of its records is on a
/// matching line.
void check_names(const ReportedFile& reported, const Outline& outline, MismatchCounter& counter) {
    std::unordered_multimap<std::string_view, const Unit*> functions;
    for (const Unit& unit : outline.units)
        if (unit.kind == UnitKind::function)
            functions.emplace(unit.own_name(), &unit);

    std::map<std::string_view, std::optional<std::uint32_t>> wrong_lines;
    for (const FunctionRecord& record : reported.functions) {
        const auto [first, last] = functions.equal_range(get_plain_name(record));
        if (first == last)
            continue;
        auto& wrong_line = wrong_lines.try_emplace(first->first, record.line).first->second;
        // coverlet puts a function one line before its first statement.
        if (wrong_line && std::any_of(first, last, [&](const auto& function) {
                return function.second->line <= record.line + 1 && record.line <= function.second->end_line;
            }))
            wrong_line.reset();
    }
    for (const auto& [name, line] : wrong_lines) {
        if (line)
            counter.add_mismatch(std::format("{} is not on line {}", name, *line));
        else
            counter.add_match();
    }
}

} // namespace

std::optional<std::string> find_mismatch(const ReportedFile& reported, const FileVersion& file,
                                         std::span<const std::string_view> lines) {
    // V8 counts an empty last line.
    const bool inlines = get_combined_traits().inlining_extensions.has(get_extension(file.path));
    const std::uint32_t last = reported.instrumented.empty() ? 0 : reported.instrumented.intervals().back().last;
    if (!inlines && last > lines.size() + 1)
        return std::format("line {} is past its end", last);
    if (!file.outline)
        return std::nullopt;
    MismatchCounter counter;
    check_edges(reported, lines, counter);
    if (file.outline->problem.empty())
        check_names(reported, *file.outline, counter);
    return counter.get_mismatch();
}

} // namespace whichtests
