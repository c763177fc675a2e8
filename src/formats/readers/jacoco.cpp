#include "formats/numbers.h"
#include "formats/report_format.h"
#include "formats/xml_reader.h"
#include "util/paths.h"
#include "util/text.h"

namespace whichtests {
namespace {

class JacocoHandler : public XmlHandler {
public:
    explicit JacocoHandler(ToolReport& report) : m_report(report) {}

    void open(const XmlTag& tag) override {
        if (tag.name == "line") {
            read_line(tag);
        } else if (tag.name == "counter") {
            if (tag.parent == "method" && m_method != nullptr)
                m_method->count += to_count(tag["covered"]);
        } else if (tag.name == "method" && m_class_methods != nullptr) {
            const std::string_view line = tag["line"];
            m_method = line.empty() ? nullptr : &m_class_methods->emplace_back();
            if (m_method != nullptr)
                *m_method = {{to_line(line), std::string(tag["name"])}};
        } else if (tag.name == "class") {
            m_class_methods = &m_methods[get_source_stem(tag)];
            m_method = nullptr;
        } else if (tag.name == "sourcefile") {
            begin_file(tag["name"]);
        } else if (tag.name == "package") {
            m_package = tag["name"];
            m_methods.clear();
            m_class_methods = nullptr;
            m_method = nullptr;
        } else if (tag.name == "group") {
            m_groups.emplace_back(tag["name"]);
        }
    }

    void close(std::string_view name) override {
        if (name == "group")
            m_groups.pop_back();
    }

private:
    struct Method {
        FunctionRecord record;
        double count = 0;
    };

    /// Old reports do not name a class's file.
    static std::string get_source_stem(const XmlTag& type) {
        const std::string_view own = get_file_name(type["name"]);
        const std::string_view source = type["sourcefilename"];
        return std::string(source.empty() ? own.substr(0, own.find('$')) : get_stem(source));
    }

    void begin_file(std::string_view name) {
        m_file = &m_report.file(join_path(m_package, name), join(m_groups, "/"));
        for (const Method& method : m_methods[std::string(get_stem(name))])
            m_file->add_function(method.record.line, method.record.name, method.count);
    }

    void read_line(const XmlTag& tag) const {
        const double covered = to_count(tag["ci"]);
        if (m_file != nullptr && (covered > 0 || to_count(tag["mi"]) > 0))
            m_file->add_line(to_line(tag["nr"]), covered);
    }

    ToolReport& m_report;
    std::vector<std::string> m_groups;
    std::string m_package;
    std::unordered_map<std::string, std::vector<Method>> m_methods; ///< Of this package, by their file's stem.
    std::vector<Method>* m_class_methods = nullptr;
    Method* m_method = nullptr;
    ReportedFile* m_file = nullptr;
};

bool recognises_jacoco(std::string_view head) {
    const std::string opening = get_xml_opening(head);
    return opening == "report/" || opening == "report/sessioninfo" || opening == "report/group" ||
           opening == "report/package" || opening == "report/counter";
}

void read_jacoco(ReportInput& input, ToolReport& report) {
    JacocoHandler handler(report);
    read_xml(input, handler);
}

const Registered<ReportFormat> jacoco_registration([] {
    return ReportFormat{"jacoco", recognises_jacoco, read_jacoco};
});

} // namespace
} // namespace whichtests
