#pragma once

#include "formats/tool_report.h"

#include <span>

namespace whichtests {

struct ExecutedFunctions {
    std::vector<std::uint32_t> units; ///< Sorted. Each certainly ran.
    bool uncertain = false;           ///< Others may have run, too.
};

/// Says which functions of a source file ran, by a report's lines and function records. A covered line proves less
/// than it seems to: a `def` line runs at import, and a line can hold several functions.
class CoveredSource {
public:
    /// `lines` is the text of the file that `outline` describes. `outline` and `reported` must outlive the object.
    CoveredSource(const Outline& outline, std::span<const std::string_view> lines, const ReportedFile& reported);

    ExecutedFunctions find_executed_functions(const ExecutedCode& executed) const;

private:
    /// The functions that a covered line is attributed to.
    struct LineAttribution {
        std::vector<std::uint32_t> units{}; ///< The functions that may have run.
        bool is_conclusive = false;         ///< There is just one, and it did.
    };
    /// A function ran if all of these records did.
    using RequiredRecords = std::vector<std::uint32_t>;

    void mark_shared_lines(std::span<const std::string_view> lines);
    void mark_function(std::uint32_t index, std::span<const std::string_view> lines);
    void match_records();
    void match_record(std::uint32_t record, const std::vector<std::uint32_t>& enclosing_units,
                      const RequiredRecords& same_line_records);
    bool only_calls_ran(const std::vector<std::uint32_t>& covered) const;

    const Outline& m_outline;
    const ReportedFile& m_reported;
    bool m_is_script; ///< Defining a function is itself a statement that runs.
    std::vector<bool> m_shared_lines;
    std::vector<LineAttribution> m_attributions; ///< By line.
    std::vector<std::vector<std::pair<std::uint32_t, RequiredRecords>>>
        m_units_by_record;           ///< By record: unit, and what proves it.
    std::vector<bool> m_has_record;  ///< By unit.
    std::size_t m_loading_lines = 0; ///< The report's covered lines that loading the file may have run.
};

} // namespace whichtests
