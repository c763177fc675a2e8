#include "formats/numbers.h"
#include "formats/report_format.h"
#include "util/error.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Removes the text up to the first comma, and returns it.
std::string_view pop_lcov_field(std::string_view& fields) {
    const std::string_view field = fields.substr(0, fields.find(','));
    fields.remove_prefix(std::min(field.size() + 1, fields.size()));
    return field;
}

class LcovReader {
public:
    explicit LcovReader(ToolReport& report) : m_report(report) {}

    void read_item(std::string_view line) {
        if (line.starts_with("DA:"))
            return read_line(line.substr(3));
        if (line.starts_with("BRDA:"))
            return;
        line = trim(line);
        const std::string_view kind = line.substr(0, line.find(':'));
        std::string_view fields = line.substr(std::min(kind.size() + 1, line.size()));
        if (kind == "DA")
            read_line(fields);
        else if (kind == "TN")
            m_test_name = trim(fields.ends_with(",diff") ? fields.substr(0, fields.size() - 5) : fields);
        else if (kind == "SF" || kind == "KF")
            begin_section(trim(fields));
        else if (kind == "end_of_record")
            m_file = nullptr;
        else if (kind == "FN")
            read_function(fields);
        else if (kind == "FNDA" || kind == "FNA")
            read_function_count(kind == "FNA" ? pop_lcov_field(fields) : std::string_view(), fields);
        else if (kind == "FNL")
            read_function_location(fields);
    }

    void finish() const {
        if (m_file != nullptr)
            throw Error("the record of " + m_file->path + " has no end_of_record, so the file is truncated");
    }

private:
    void begin_section(std::string_view path) {
        finish();
        m_file = &m_report.file(path);
        m_function_lines.clear();
        m_under_test = nullptr;
        if (m_test_name.empty())
            return;
        ReportedTest& test = m_report.test(m_test_name);
        test.has_coverage = true;
        m_under_test = &test.executed[m_file->number];
    }

    ReportedFile& file() const {
        if (m_file == nullptr)
            throw Error("coverage comes before the SF line that names its file");
        return *m_file;
    }

    void read_line(std::string_view fields) {
        const std::uint32_t line = to_line(pop_lcov_field(fields));
        if (fields.empty())
            throw Error("a DA line has no count");
        const double count = to_count(pop_lcov_field(fields));
        file().add_line(line, count);
        if (m_under_test != nullptr && count > 0 && line > 0)
            m_under_test->lines.add(line);
    }

    /// "start,name" or "start,end,name". A name can hold commas.
    void read_function(std::string_view fields) {
        const std::uint32_t line = to_line(pop_lcov_field(fields));
        if (std::string_view rest = fields; parse_integer(pop_lcov_field(rest)) && !rest.empty())
            fields = rest;
        // Functions can share a name, and their counts cannot be told apart then.
        const auto [entry, is_new] = m_function_lines.try_emplace(hash_bytes(fields), line);
        if (!is_new && entry->second != line)
            entry->second = 0;
    }

    /// "index,start[,end]", from lcov 2.2.
    void read_function_location(std::string_view fields) {
        const Hash index = hash_bytes(pop_lcov_field(fields));
        m_function_lines[index] = to_line(pop_lcov_field(fields));
    }

    /// "count,name", of the function that was declared under `index` or, without one, under its name.
    void read_function_count(std::string_view index, std::string_view fields) {
        const double count = to_count(pop_lcov_field(fields));
        const auto location = m_function_lines.find(hash_bytes(index.empty() ? fields : index));
        if (location == m_function_lines.end() || location->second == 0)
            return;
        const std::uint32_t function = file().add_function(location->second, fields, count);
        if (m_under_test != nullptr && count > 0)
            m_under_test->functions.add(function);
    }

    ToolReport& m_report;
    std::string m_test_name;
    ReportedFile* m_file = nullptr;
    ExecutedCode* m_under_test = nullptr;
    std::unordered_map<Hash, std::uint32_t> m_function_lines;
};

bool recognises_lcov(std::string_view head) {
    for (head = trim(head); head.starts_with('#');)
        head = trim(head.substr(std::min(head.find_first_of("\r\n"), head.size())));
    return head.starts_with("TN:") || head.starts_with("SF:");
}

void read_lcov(ReportInput& input, ToolReport& report) {
    report.names_may_be_labels = true;
    LcovReader reader(report);
    input.for_each_line([&](std::string_view line) { reader.read_item(line); });
    reader.finish();
}

const Registered<ReportFormat> lcov_registration([] { return ReportFormat{"lcov", recognises_lcov, read_lcov}; });

} // namespace
} // namespace whichtests
