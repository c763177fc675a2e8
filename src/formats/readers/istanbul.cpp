#include "formats/json_reader.h"
#include "formats/numbers.h"
#include "formats/report_format.h"

namespace whichtests {
namespace {

/// Locations and counts come in separate maps, in any order, joined by their keys. Only a statement's first line
/// counts: `const f = () => {...}` runs without its body.
class IstanbulReader {
public:
    explicit IstanbulReader(ToolReport& report) : m_report(report) {
        m_json.on_open("*", [this](std::string_view key) { m_path = key; });
        m_json.on_close("*", [this] { end_file(); });
        m_json.on_text("*/path", [this](std::string_view path) { m_path = path; });
        m_json.on_open("*/statementMap", [this](std::string_view) { m_is_file = true; });
        m_json.on_open("*/statementMap/*", [this](std::string_view id) { m_item = &m_statements[hash_bytes(id)]; });
        m_json.on_number("*/statementMap/*/start/line", [this](double line) { m_item->line = to_line(line); });
        m_json.on_number("*/s/*", [this](double count) { m_statements[hash_bytes(m_json.key())].count = count; });
        m_json.on_open("*/fnMap/*", [this](std::string_view id) { m_item = &m_functions[hash_bytes(id)]; });
        m_json.on_text("*/fnMap/*/name", [this](std::string_view name) { m_item->name = name; });
        m_json.on_number("*/fnMap/*/loc/start/line", [this](double line) { m_item->line = to_line(line); });
        m_json.on_number("*/f/*", [this](double count) { m_functions[hash_bytes(m_json.key())].count = count; });
        for (const std::string part : {"path", "statementMap", "s", "fnMap", "f"})
            m_json.alias("*/data/" + part, "*/" + part);
        m_json.alias("coverageMap/*", "*"); // As `jest --json` embeds it.
    }

    void read(ReportInput& input) { m_json.read(input); }

private:
    struct Item {
        std::uint32_t line = 0;
        double count = 0;
        std::string name;
    };

    void end_file() {
        if (m_is_file) {
            ReportedFile& file = m_report.file(m_path);
            for (const auto& [id, statement] : m_statements)
                file.add_line(statement.line, statement.count);
            for (const auto& [id, function] : m_functions)
                file.add_function(function.line, function.name, function.count);
        }
        m_statements.clear();
        m_functions.clear();
        m_is_file = false;
    }

    ToolReport& m_report;
    JsonReader m_json;
    std::string m_path;
    bool m_is_file = false;
    std::unordered_map<Hash, Item> m_statements;
    std::unordered_map<Hash, Item> m_functions;
    Item* m_item = nullptr;
};

bool recognises_istanbul(std::string_view head) {
    return JsonReader::has_any(head, {"*/statementMap", "*/s", "*/data/statementMap", "coverageMap", "numTotalTests"});
}

void read_istanbul(ReportInput& input, ToolReport& report) {
    IstanbulReader(report).read(input);
}

const Registered<ReportFormat> istanbul_registration([] {
    return ReportFormat{"istanbul", recognises_istanbul, read_istanbul};
});

} // namespace
} // namespace whichtests
