#include "formats/numbers.h"
#include "formats/report_format.h"
#include "formats/xml_reader.h"
#include "util/text.h"

namespace whichtests {
namespace {

Outcome parse_trx_outcome(std::string_view text) {
    if (text == "Passed" || text == "PassedButRunAborted" || text == "Completed" || text == "Warning")
        return Outcome::passed;
    if (text == "NotExecuted" || text == "Inconclusive" || text == "NotRunnable" || text == "Pending")
        return Outcome::skipped;
    // The schema's default, and so what MSTest leaves out, is "Error".
    const bool failed = text == "Failed" || text == "Error" || text == "Timeout" || text == "Aborted" || text.empty();
    return failed ? Outcome::failed : Outcome::unfinished;
}

/// From "hh:mm:ss.fffffff".
double parse_trx_seconds(std::string_view text) {
    double seconds = 0;
    for (const std::string_view part : split(text, ':'))
        seconds = seconds * 60 + to_seconds(part);
    return to_seconds(seconds);
}

/// A result has only a display name. Its definition, which comes before or after it, names the method.
class TrxHandler : public XmlHandler {
public:
    explicit TrxHandler(ToolReport& report) : m_report(report) {}

    void open(const XmlTag& tag) override {
        if (tag.name == "UnitTestResult" && tag.parent == "Results") {
            m_result_ids.emplace_back(tag["testId"]);
            m_report.tests.push_back({.name = std::string(tag["testName"]),
                                      .outcome = parse_trx_outcome(tag["outcome"]),
                                      .seconds = parse_trx_seconds(tag["duration"])});
        } else if (tag.name == "UnitTest") {
            m_definition_id = tag["id"];
        } else if (tag.name == "TestMethod") {
            const std::string_view type = tag["className"];
            m_methods[m_definition_id] = {std::string(type.substr(0, type.find(','))), std::string(tag["name"])};
        }
    }

    void name_results() {
        for (std::size_t index = 0; index < m_result_ids.size(); ++index)
            if (const auto method = m_methods.find(m_result_ids[index]); method != m_methods.end())
                std::tie(m_report.tests[index].group, m_report.tests[index].name) = method->second;
    }

private:
    ToolReport& m_report;
    std::vector<std::string> m_result_ids;
    std::string m_definition_id;
    std::unordered_map<std::string, std::pair<std::string, std::string>> m_methods;
};

bool recognises_trx(std::string_view head) {
    return get_xml_opening(head).starts_with("TestRun/");
}

void read_trx(ReportInput& input, ToolReport& report) {
    TrxHandler handler(report);
    read_xml(input, handler);
    handler.name_results();
}

const Registered<ReportFormat> trx_registration([] { return ReportFormat{"trx", recognises_trx, read_trx}; });

} // namespace
} // namespace whichtests
