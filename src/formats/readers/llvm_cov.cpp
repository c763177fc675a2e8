#include "formats/json_reader.h"
#include "formats/numbers.h"
#include "formats/report_format.h"
#include "util/error.h"

#include <algorithm>
#include <array>

namespace whichtests {
namespace {

/// The position from which a count applies, up to the next segment.
struct LlvmSegment {
    std::uint32_t line = 0;
    double count = 0;
    bool has_count = false;
    bool starts_region = false;
    bool is_gap = false;
};

/// Turns a file's segments into lines, by the rule of llvm-cov's own line reports.
class LlvmLines {
public:
    void read_item(const LlvmSegment& segment) {
        if (segment.line < m_last.line)
            throw Error("the segments of a file are out of order");
        if (segment.line > m_last.line) {
            end_line();
            if (m_last.has_count)
                m_file.add_lines(m_last.line + 1, segment.line - 1, m_last.count);
            m_is_instrumented = m_last.has_count && !(segment.starts_region && !segment.has_count);
            m_count = m_last.count;
        }
        if (segment.has_count && segment.starts_region) {
            m_is_instrumented = true;
            m_count = std::max(m_count, segment.is_gap ? 0 : segment.count);
        }
        m_last = segment;
    }

    const ReportedFile& finish() {
        end_line();
        return m_file;
    }

private:
    void end_line() {
        if (m_is_instrumented)
            m_file.add_line(m_last.line, m_count);
    }

    ReportedFile m_file;
    LlvmSegment m_last;
    bool m_is_instrumented = false; ///< This and the count are those of the last segment's line.
    double m_count = 0;
};

class LlvmCovReader {
public:
    explicit LlvmCovReader(ToolReport& report) : m_report(report) {
        m_json.bind_text("data/#/files/#/filename", m_path);
        m_json.on_number("data/#/files/#/segments/#/#", [this](double field) {
            if (m_field_count < m_fields.size())
                m_fields[m_field_count++] = field;
        });
        m_json.on_close("data/#/files/#/segments/#", [this] { end_segment(); });
        m_json.on_close("data/#/files/#", [this] {
            m_report.file(m_path).add(m_lines.finish());
            m_lines = {};
            m_path.clear();
        });
        follow_functions();
    }

    void read(ReportInput& input) { m_json.read(input); }

private:
    struct Function {
        std::string name;
        std::string path;           ///< The first of its files; the others hold macros.
        std::optional<double> line; ///< Where its first region starts.
        double count = 0;
    };

    void end_segment() {
        if (m_field_count < 5)
            throw Error("a segment has fewer than five fields");
        m_lines.read_item({to_line(m_fields[0]), m_fields[2], m_fields[3] != 0, m_fields[4] != 0, m_fields[5] != 0});
        m_fields = {};
        m_field_count = 0;
    }

    void follow_functions() {
        m_json.bind_text("data/#/functions/#/name", m_function.name);
        m_json.bind_number("data/#/functions/#/count", m_function.count);
        m_json.on_text("data/#/functions/#/filenames/#", [this](std::string_view path) {
            if (m_function.path.empty())
                m_function.path = path;
        });
        m_json.on_number("data/#/functions/#/regions/#/#",
                         [this](double field) { m_function.line = m_function.line.value_or(field); });
        m_json.on_close("data/#/functions/#", [this] {
            // Functions are also listed for files that the export was told to leave out.
            if (ReportedFile* file = m_report.find_file(m_function.path); file != nullptr && m_function.line)
                file->add_function(to_line(*m_function.line), m_function.name, m_function.count);
            m_function = {};
        });
    }

    ToolReport& m_report;
    JsonReader m_json;
    std::string m_path;
    LlvmLines m_lines;
    std::array<double, 6> m_fields{};
    std::size_t m_field_count = 0;
    Function m_function;
};

bool recognises_llvm_cov(std::string_view head) {
    return JsonReader::has_any(head, {"data/#/files", "data/#/functions", "data/#/totals"});
}

void read_llvm_cov(ReportInput& input, ToolReport& report) {
    LlvmCovReader(report).read(input);
}

const Registered<ReportFormat> llvm_cov_registration([] {
    return ReportFormat{"llvm-cov", recognises_llvm_cov, read_llvm_cov};
});

} // namespace
} // namespace whichtests
