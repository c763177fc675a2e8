#include "formats/json_reader.h"
#include "formats/numbers.h"
#include "formats/report_format.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Keys come in any order, so a file's lines may precede its name.
class GcovReader {
public:
    explicit GcovReader(ToolReport& report) : m_report(report) {
        m_json.on_text("current_working_directory", [this](std::string_view directory) { add_root(directory); });
        m_json.bind_text("files/#/file", m_lines.path);
        m_json.bind_number("files/#/lines/#/line_number", m_item.line);
        m_json.bind_number("files/#/lines/#/count", m_item.count);
        m_json.on_close("files/#/lines/#", [this] {
            m_lines.add_line(to_line(m_item.line), m_item.count);
            m_item.line = m_item.count = 0;
        });
        m_json.bind_text("files/#/functions/#/name", m_item.name);
        m_json.bind_number("files/#/functions/#/start_line", m_item.line);
        m_json.bind_number("files/#/functions/#/execution_count", m_item.count);
        m_json.on_close("files/#/functions/#", [this] {
            m_lines.add_function(to_line(m_item.line), m_item.name, m_item.count);
            m_item = {};
        });
        m_json.on_close("files/#", [this] {
            m_report.file(m_lines.path).add(m_lines);
            m_lines = {};
        });
    }

    void read(ReportInput& input) { m_json.read(input); }

private:
    struct Item {
        double line = 0;
        double count = 0;
        std::string name;
    };

    void add_root(std::string_view directory) {
        if (std::ranges::count(m_report.source_roots, directory) == 0)
            m_report.source_roots.emplace_back(directory);
    }

    ToolReport& m_report;
    JsonReader m_json;
    ReportedFile m_lines;
    Item m_item;
};

bool recognises_gcov(std::string_view head) {
    return JsonReader::has_any(head, {"gcc_version", "files/#/file", "files/#/lines/#/line_number"});
}

void read_gcov(ReportInput& input, ToolReport& report) {
    GcovReader(report).read(input);
}

const Registered<ReportFormat> gcov_registration([] { return ReportFormat{"gcov", recognises_gcov, read_gcov}; });

} // namespace
} // namespace whichtests
