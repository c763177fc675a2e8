#include "formats/json_reader.h"
#include "formats/numbers.h"
#include "formats/report_format.h"
#include "util/text.h"

namespace whichtests {
namespace {

/// `functions` is not read: it counts a one-line function as executed once it is defined.
class CoveragePyReader {
public:
    explicit CoveragePyReader(ToolReport& report) : m_report(report) {
        m_json.bind_text("meta/version", m_version);
        m_json.on_open("files/*", [this](std::string_view path) { m_file = &m_report.file(path); });
        m_json.on_close("files/*", [this] { end_file(); });
        m_json.on_open("files/*/executed_lines", [this](std::string_view) { m_lists_lines = true; });
        m_json.on_number("files/*/executed_lines/#", [this](double line) { m_file->add_line(to_line(line), 1); });
        m_json.on_number("files/*/missing_lines/#", [this](double line) { m_file->add_line(to_line(line), 0); });
        m_json.on_open("files/*/contexts/*", [this](std::string_view line) {
            m_line = to_line(line);
            m_context_count = 0;
            m_context_lines.add_line(m_line, 1);
        });
        m_json.on_text("files/*/contexts/*/#", [this](std::string_view context) {
            m_has_shared_line |= ++m_context_count > 1;
            if (m_line > 0)
                get_context_files(context)[m_file->number].lines.add(m_line);
        });
    }

    void read(ReportInput& input) {
        m_json.read(input);
        if (m_report.tests.empty() || m_has_shared_line || !has_sysmon_core())
            return;
        for (const ReportedFile& file : m_report.files)
            m_report.before_tests[file.number].add(file.executed);
        m_report.notes.push_back(m_report.origin +
                                 " lists at most one test for each line, as coverage.py's sysmon core "
                                 "does, so every test counts as executing all covered code. Record with "
                                 "COVERAGE_CORE=ctrace to select tests.");
    }

private:
    /// That core, from version 7.4, reports each line only the first time that it runs. A report does not name its
    /// core.
    bool has_sysmon_core() const {
        const auto parts = split(m_version, '.');
        return parts.size() > 1 &&
               std::pair(parse_integer(parts[0]).value_or(0), parse_integer(parts[1]).value_or(0)) >= std::pair(7L, 4L);
    }

    /// pytest-cov writes "node id|phase", and the id can hold a `|` too. The empty context is import time.
    ExecutedFiles& get_context_files(std::string_view context) {
        const std::size_t bar = context.rfind('|');
        const std::string_view phase = bar == std::string_view::npos ? "" : context.substr(bar + 1);
        const bool is_fixture = phase == "setup" || phase == "teardown";
        const std::string_view name = is_fixture || phase == "run" ? context.substr(0, bar) : context;
        if (name.empty())
            return m_report.before_tests;
        ReportedTest& test = m_report.test(name);
        test.has_coverage = true;
        return is_fixture ? test.set_up : test.executed;
    }

    void end_file() {
        if (!m_lists_lines)
            m_file->add(m_context_lines);
        m_context_lines = {};
        m_lists_lines = false;
    }

    ToolReport& m_report;
    JsonReader m_json;
    ReportedFile* m_file = nullptr;
    ReportedFile m_context_lines;
    bool m_lists_lines = false;
    std::uint32_t m_line = 0;
    std::size_t m_context_count = 0; ///< Of `m_line`.
    bool m_has_shared_line = false;
    std::string m_version;
};

bool recognises_coverage_py(std::string_view head) {
    return JsonReader::has_any(head, {"meta/branch_coverage", "files/*/executed_lines", "files/*/contexts"});
}

void read_coverage_py(ReportInput& input, ToolReport& report) {
    report.names_may_be_labels = true;
    CoveragePyReader(report).read(input);
}

const Registered<ReportFormat> coverage_py_registration([] {
    return ReportFormat{"coveragepy", recognises_coverage_py, read_coverage_py};
});

} // namespace
} // namespace whichtests
