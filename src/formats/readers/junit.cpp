#include "formats/numbers.h"
#include "formats/report_format.h"
#include "formats/xml_reader.h"

namespace whichtests {
namespace {

class JunitHandler : public XmlHandler {
public:
    explicit JunitHandler(ToolReport& report) : m_report(report) {}

    void open(const XmlTag& tag) override {
        if (tag.name == "testcase")
            begin_case(tag);
        else if (tag.name == "testsuite")
            m_suite_files.emplace_back(tag["file"].empty() ? tag["name"] : tag["file"]);
        else if (tag.parent == "testcase")
            read_result(tag.name, *m_report.tests.back().outcome);
    }

    void close(std::string_view name) override {
        if (name == "testsuite")
            m_suite_files.pop_back();
    }

private:
    void begin_case(const XmlTag& tag) {
        const bool did_not_run = tag["status"] == "notrun" || tag["status"] == "disabled" ||
                                 tag["result"] == "skipped" || tag["result"] == "suppressed";
        m_report.tests.push_back({
            .group = std::string(tag["classname"]),
            .name = std::string(tag["name"]),
            .file = tag["file"].empty() && !m_suite_files.empty() ? m_suite_files.back() : std::string(tag["file"]),
            .outcome = did_not_run ? Outcome::skipped : Outcome::passed,
            .seconds = to_seconds(tag["time"]),
        });
    }

    /// Surefire's flaky* children mean that the test passed in the end, and its rerun* ones come with a failure.
    static void read_result(std::string_view child, Outcome& outcome) {
        if (child == "failure" || child == "error")
            outcome = Outcome::failed;
        else if (child == "skipped" && outcome != Outcome::failed)
            outcome = Outcome::skipped;
    }

    ToolReport& m_report;
    std::vector<std::string> m_suite_files; ///< Or their names, which some tools make the file's path.
};

bool recognises_junit(std::string_view head) {
    const std::string opening = get_xml_opening(head);
    return opening.starts_with("testsuites/") || opening.starts_with("testsuite/");
}

void read_junit(ReportInput& input, ToolReport& report) {
    JunitHandler handler(report);
    read_xml(input, handler);
}

const Registered<ReportFormat> junit_registration([] { return ReportFormat{"junit", recognises_junit, read_junit}; });

} // namespace
} // namespace whichtests
