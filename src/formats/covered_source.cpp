#include "formats/covered_source.h"

#include "formats/function_records.h"
#include "util/sorted.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Whether a line of a script's function, or of a lambda, also runs when the function is only defined.
bool runs_at_definition(const Unit& unit, std::uint32_t line, std::string_view text) {
    if (line == unit.line)
        return true;
    const bool closes = text.starts_with(')') || text.starts_with('}') || text.starts_with(']');
    const bool defines = text.starts_with("def ") || text.starts_with("async def ") ||
                         (line == unit.end_line && (contains(text, "=>") || contains(text, "):")));
    return (line == unit.body_line && (closes || defines)) || (line == unit.end_line && closes);
}

/// Whether a function is a lambda that initialises a field or a variable, as in `Runnable task = () -> run();`.
bool is_assigned_lambda(const Unit& unit, std::span<const std::string_view> lines) {
    for (std::size_t line = std::max(unit.line, 1U); line <= std::min<std::size_t>(unit.body_line, lines.size());
         ++line) {
        const std::size_t name = lines[line - 1].find(" " + std::string(unit.own_name()));
        if (name == std::string_view::npos)
            continue;
        const std::string_view rest = trim(lines[line - 1].substr(name + 1 + unit.own_name().size()));
        if ((rest.starts_with('=') && !rest.starts_with("=>")) || (rest.starts_with(": ") && contains(rest, "= {")))
            return true;
    }
    return false;
}

bool has_line_in_range(const LineSet& lines, std::uint32_t first, std::uint32_t last) {
    const auto found = std::ranges::lower_bound(lines.intervals(), first, {}, &LineSet::Interval::last);
    return found != lines.intervals().end() && found->first <= last;
}

} // namespace

CoveredSource::CoveredSource(const Outline& outline, std::span<const std::string_view> lines,
                             const ReportedFile& reported)
    : m_outline(outline), m_reported(reported), m_is_script(outline.traits().is_scripted),
      m_shared_lines(lines.size() + 1), m_attributions(lines.size() + 1), m_units_by_record(reported.functions.size()),
      m_has_record(outline.units.size()) {
    mark_shared_lines(lines);
    for (std::uint32_t index = 0; index < outline.units.size(); ++index)
        if (outline.units[index].is_function())
            mark_function(index, lines);
    for (const std::uint32_t line : reported.executed.lines.lines(static_cast<std::uint32_t>(lines.size())))
        m_loading_lines += m_attributions[line].is_conclusive ? 0 : 1;
    if (!outline.traits().derives_function_coverage)
        match_records();
}

void CoveredSource::mark_shared_lines(std::span<const std::string_view> lines) {
    for (std::size_t index = 1; index < m_outline.units.size(); ++index) {
        const Unit& before = m_outline.units[index - 1];
        const Unit& unit = m_outline.units[index];
        if (unit.line == 0 || unit.line > lines.size())
            continue;
        const std::string_view text = lines[unit.line - 1];
        const auto indented =
            static_cast<std::size_t>(text.data() - lines.front().data()) + text.find_first_not_of(" \t");
        const bool follows_header = before.kind == UnitKind::type && before.end > unit.begin && indented < unit.begin;
        if (before.line == unit.line || follows_header || (before.end <= unit.begin && before.end_line == unit.line))
            m_shared_lines[unit.line] = true;
    }
}

/// Outer functions come first, so that inner ones take over their own lines.
void CoveredSource::mark_function(std::uint32_t index, std::span<const std::string_view> lines) {
    const Unit& unit = m_outline.units[index];
    const std::uint32_t body = std::max(unit.body_line, unit.line);
    const bool body_is_measured = has_line_in_range(m_reported.instrumented, body, unit.end_line);
    const bool is_statement =
        m_is_script || (!m_outline.traits().covers_only_functions && is_assigned_lambda(unit, lines));
    const auto last = std::min<std::size_t>(unit.end_line, lines.size());
    for (std::uint32_t line = std::max(is_statement ? body : unit.line, 1U); line <= last; ++line) {
        const std::string_view text = trim(lines[line - 1]);
        if (m_is_script && (text.empty() || text.starts_with("//") || text.ends_with(": ...")))
            continue;
        const bool ambiguous = is_statement ? runs_at_definition(unit, line, text) : line < body && body_is_measured;
        LineAttribution& attribution = m_attributions[line];
        attribution.is_conclusive = !ambiguous && !m_shared_lines[line];
        if (attribution.is_conclusive)
            attribution.units.clear();
        attribution.units.push_back(index);
    }
}

void CoveredSource::match_records() {
    std::map<std::uint32_t, RequiredRecords> records_by_line;
    for (std::uint32_t record = 0; record < m_reported.functions.size(); ++record)
        if (m_reported.functions[record].line < m_attributions.size())
            records_by_line[m_reported.functions[record].line].push_back(record);

    std::vector<std::uint32_t> enclosing_units;
    std::uint32_t next = 0;
    for (const auto& [line, records] : records_by_line) {
        for (; next < m_outline.units.size() && m_outline.units[next].line <= line; ++next)
            if (m_outline.units[next].is_function())
                enclosing_units.push_back(next);
        std::erase_if(enclosing_units,
                      [&, at = line](std::uint32_t unit) { return m_outline.units[unit].end_line < at; });
        for (const std::uint32_t record : records)
            match_record(record, enclosing_units, records);
    }
}

/// `enclosing_units` are the functions that span the record's line, outermost first.
void CoveredSource::match_record(std::uint32_t record, const std::vector<std::uint32_t>& enclosing_units,
                                 const RequiredRecords& same_line_records) {
    constexpr std::size_t max_functions_per_line =
        50; // A minified line, where telling functions apart would take quadratic time.
    if (enclosing_units.empty() || enclosing_units.size() > max_functions_per_line)
        return;
    const FunctionRecord& function = m_reported.functions[record];
    std::vector<std::uint32_t> owners = enclosing_units;
    std::erase_if(owners, [&](std::uint32_t unit) { return !has_unit_name(function, m_outline.units[unit]); });
    // Compilers name every function, so there a record of another name is a lambda or synthetic code.
    const bool is_nameless = is_anonymous(function) || (m_is_script && !is_synthetic(function));
    const bool is_named = !owners.empty();
    if (!is_named && !is_nameless)
        return;
    const bool is_unambiguous = is_named ? owners.size() == 1 : !m_shared_lines[function.line];
    if (!is_named)
        owners = is_unambiguous ? std::vector{enclosing_units.back()} : enclosing_units;
    if (!is_unambiguous && same_line_records.size() > max_functions_per_line)
        return;
    for (const std::uint32_t unit : owners) {
        m_units_by_record[record].emplace_back(unit, is_unambiguous ? RequiredRecords{} : same_line_records);
        if (is_unambiguous && (is_named || (m_is_script && function.line <= m_outline.units[unit].body_line)))
            m_has_record[unit] = true;
    }
}

/// Whether a Python module was loaded before these lines ran, so that even a one-line function's means a call.
bool CoveredSource::only_calls_ran(const std::vector<std::uint32_t>& covered) const {
    std::size_t ambiguous = 0;
    for (const std::uint32_t line : covered) {
        if (m_attributions[line].units.empty() || m_shared_lines[line])
            return false;
        ambiguous += m_attributions[line].is_conclusive ? 0 : 1;
    }
    return m_outline.traits().derives_function_coverage && ambiguous < m_loading_lines;
}

ExecutedFunctions CoveredSource::find_executed_functions(const ExecutedCode& executed) const {
    ExecutedFunctions found;
    std::vector<std::uint32_t> possible;
    for (const std::uint32_t record : executed.functions.lines(static_cast<std::uint32_t>(m_units_by_record.size()))) {
        for (const auto& [unit, required_records] : m_units_by_record[record]) {
            const bool ran =
                std::ranges::all_of(required_records, [&](auto other) { return executed.functions.contains(other); });
            (ran ? found.units : possible).push_back(unit);
        }
    }
    const std::vector<std::uint32_t> covered =
        executed.lines.lines(static_cast<std::uint32_t>(m_attributions.size() - 1));
    const bool only_calls = only_calls_ran(covered);
    for (const std::uint32_t line : covered) {
        const bool is_conclusive = m_attributions[line].is_conclusive || only_calls;
        for (const std::uint32_t unit : m_attributions[line].units) {
            // A compiler may inline a function, which leaves its record at zero; in a script the record decides.
            if (!m_has_record[unit] || (is_conclusive && !m_is_script))
                (is_conclusive ? found.units : possible).push_back(unit);
        }
    }
    sort_distinct(found.units);
    found.uncertain =
        std::ranges::any_of(possible, [&](auto unit) { return !std::ranges::binary_search(found.units, unit); });
    return found;
}

} // namespace whichtests
