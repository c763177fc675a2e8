#include "formats/numbers.h"
#include "formats/report_format.h"
#include "formats/report_limits.h"
#include "formats/xml_reader.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

/// A class lists its lines, and each method lists some again. Istanbul lists only a method's declaration there, so
/// the methods' lines count only for a class without a list of its own.
class CoberturaHandler : public XmlHandler {
public:
    explicit CoberturaHandler(ToolReport& report) : m_report(report) {}

    void open(const XmlTag& tag) override {
        if (tag.name == "line" && m_file != nullptr)
            read_line(to_line(tag["number"]), to_count(tag["hits"]));
        else if (tag.name == "method")
            m_method = Method{.name = std::string(tag["name"])};
        else if (tag.name == "class")
            m_file = &m_report.file(tag["filename"]);
    }

    void close(std::string_view name) override {
        if (name == "method")
            end_method();
        else if (name == "class")
            end_class();
        else if (name == "source")
            end_source();
    }

    void text(std::string_view name, std::string_view chunk) override {
        if (name == "source" && m_source.size() < report_limits::path_bytes)
            m_source += chunk;
    }

private:
    struct Method {
        std::string name;
        std::uint32_t first_line = 0;
        double count = 0;
    };

    void read_line(std::uint32_t line, double count) {
        if (!m_method) {
            m_file->add_line(line, count);
            m_class_has_lines = true;
            return;
        }
        m_method_lines.add_line(line, count);
        m_method->first_line = m_method->first_line == 0 ? line : std::min(m_method->first_line, line);
        m_method->count = std::max(m_method->count, count);
    }

    void end_method() {
        if (m_file != nullptr && m_method && m_method->first_line > 0)
            m_file->add_function(m_method->first_line, m_method->name, m_method->count);
        m_method.reset();
    }

    void end_class() {
        if (m_file != nullptr && !m_class_has_lines)
            m_file->add(m_method_lines);
        m_method_lines = {};
        m_class_has_lines = false;
        m_file = nullptr;
    }

    void end_source() {
        m_report.source_roots.emplace_back(trim(m_source));
        m_source.clear();
    }

    ToolReport& m_report;
    std::string m_source;
    ReportedFile* m_file = nullptr;
    std::optional<Method> m_method;
    ReportedFile m_method_lines;
    bool m_class_has_lines = false;
};

bool recognises_cobertura(std::string_view head) {
    const std::string opening = get_xml_opening(head);
    return opening == "coverage/sources" || opening == "coverage/packages";
}

void read_cobertura(ReportInput& input, ToolReport& report) {
    CoberturaHandler handler(report);
    read_xml(input, handler);
}

const Registered<ReportFormat> cobertura_registration([] {
    return ReportFormat{"cobertura", recognises_cobertura, read_cobertura};
});

} // namespace
} // namespace whichtests
