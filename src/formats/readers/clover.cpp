#include "formats/numbers.h"
#include "formats/report_format.h"
#include "formats/xml_reader.h"

#include <algorithm>

namespace whichtests {
namespace {

class CloverHandler : public XmlHandler {
public:
    explicit CloverHandler(ToolReport& report) : m_report(report) {}

    void open(const XmlTag& tag) override {
        if (tag.name == "line" && m_file != nullptr) {
            read_line(tag);
        } else if (tag.name == "file" && m_in_project) {
            m_file = &m_report.file(tag["path"].empty() ? tag["name"] : tag["path"]);
        } else if (tag.parent == "coverage") {
            m_in_project = tag.name == "project";
            m_file = nullptr;
        }
    }

private:
    void read_line(const XmlTag& tag) const {
        const std::uint32_t line = to_line(tag["num"]);
        const double branches = std::max(to_count(tag["truecount"]), to_count(tag["falsecount"]));
        // Istanbul writes the number of missed branches as `falsecount`, so its own `count` decides.
        const double count = tag["count"].empty() ? branches : to_count(tag["count"]);
        m_file->add_line(line, count);
        if (count == 0 && branches > 0 && line > 0)
            m_file->nominally_covered.add(line);
        if (tag["type"] == "method")
            m_file->add_function(line, tag["name"].empty() ? tag["signature"] : tag["name"], count);
    }

    ToolReport& m_report;
    bool m_in_project = false; ///< Rather than in `testproject`, which describes test code.
    ReportedFile* m_file = nullptr;
};

bool recognises_clover(std::string_view head) {
    const std::string opening = get_xml_opening(head);
    return opening == "coverage/project" || opening == "coverage/testproject";
}

void read_clover(ReportInput& input, ToolReport& report) {
    CloverHandler handler(report);
    read_xml(input, handler);
}

const Registered<ReportFormat> clover_registration([] {
    return ReportFormat{"clover", recognises_clover, read_clover};
});

} // namespace
} // namespace whichtests
