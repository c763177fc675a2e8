#include "formats/json_reader.h"
#include "formats/numbers.h"
#include "formats/report_format.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/text.h"

#include <format>
#include <utility>

namespace whichtests {
namespace {

/// From "3,6-7".
LineSet parse_teamscale_lines(std::string_view text) {
    LineSet lines;
    for (const std::string_view range : split(text, ',')) {
        if (trim(range).empty())
            continue;
        const std::size_t dash = range.find('-', 1);
        const std::uint32_t first = to_line(range.substr(0, dash));
        const std::uint32_t last = dash == std::string_view::npos ? first : to_line(range.substr(dash + 1));
        if (last < first)
            throw Error(std::format("the range {}-{} runs backwards", first, last));
        if (last > 0)
            lines.add(std::max(first, 1U), last);
    }
    return lines;
}

Outcome parse_teamscale_outcome(std::string_view result) {
    if (result == "PASSED")
        return Outcome::passed;
    if (result == "FAILURE" || result == "ERROR")
        return Outcome::failed;
    return result == "IGNORED" || result == "SKIPPED" ? Outcome::skipped : Outcome::unfinished;
}

/// Test-wise coverage. Version 1 names files under each test, and version 2 refers to a list by index. Keys come in
/// any order, so each level is gathered until it closes.
class TeamscaleReader {
public:
    explicit TeamscaleReader(ToolReport& report) : m_report(report) {
        m_json.on_number("version", [](double version) {
            if (version != 1 && version != 2)
                throw Error(std::format("version {} of test-wise coverage is unknown", version),
                            "Write version 1 or 2.");
        });
        m_json.bind_number("partial", m_partial);
        m_json.bind_text("tests/#/uniformPath", m_test.name);
        m_json.bind_text("tests/#/sourcePath", m_test.file);
        m_json.on_number("tests/#/duration", [this](double seconds) { m_test.seconds = to_seconds(seconds); });
        m_json.on_text("tests/#/result",
                       [this](std::string_view text) { m_test.outcome = parse_teamscale_outcome(text); });
        m_json.on_close("tests/#", [this] { end_test(); });
        follow_version_1();
        follow_version_2();
    }

    void read(ReportInput& input) {
        m_json.read(input);
        for (auto& [executed, coverage] : m_indexed_coverage)
            for (const auto& [index, lines] : coverage)
                cover(*executed, listed_file(index), lines);
        m_report.lists_every_test = m_partial == 0;
        m_report.lists_only_executed_files = m_listed.empty();
    }

private:
    struct FileLines {
        std::string name;
        LineSet lines;
    };
    using IndexedCoverage = std::map<std::uint32_t, LineSet>;

    void follow_version_1() {
        m_json.on_open("tests/#/paths", [this](std::string_view) { m_test.has_coverage = true; });
        m_json.bind_text("tests/#/paths/#/path", m_directory);
        m_json.bind_text("tests/#/paths/#/files/#/fileName", m_file.name);
        m_json.on_text("tests/#/paths/#/files/#/coveredLines",
                       [this](std::string_view text) { m_file.lines = parse_teamscale_lines(text); });
        m_json.on_close("tests/#/paths/#/files/#", [this] { m_directory_files.push_back(std::exchange(m_file, {})); });
        m_json.on_close("tests/#/paths/#", [this] {
            for (const FileLines& file : std::exchange(m_directory_files, {}))
                cover(m_test.executed, m_report.file(join_path(m_directory, file.name)), file.lines);
            m_directory.clear();
        });
    }

    void follow_version_2() {
        m_json.bind_text("files/#/path", m_file.name);
        m_json.on_text("files/#/coverableLines",
                       [this](std::string_view text) { m_file.lines = parse_teamscale_lines(text); });
        m_json.on_close("files/#", [this] {
            m_listed.push_back(&m_report.file(m_file.name));
            m_listed.back()->instrumented.add(std::exchange(m_file, {}).lines);
        });
        m_json.on_open("tests/#/coverage", [this](std::string_view) { m_test.has_coverage = true; });
        m_json.on_text("tests/#/coverage/*", [this](std::string_view text) {
            m_test_coverage[to_line(m_json.key())].add(parse_teamscale_lines(text));
        });
        // Tests that run together are not told apart, so what they executed counts for every test.
        m_json.on_text("executionUnits/#/coverage/*", [this](std::string_view text) {
            m_indexed_coverage[&m_report.before_tests][to_line(m_json.key())].add(parse_teamscale_lines(text));
        });
    }

    ReportedFile& listed_file(std::uint32_t index) const {
        if (index >= m_listed.size())
            throw Error(std::format("a test covers file {}, but only {} are listed", index, m_listed.size()));
        return *m_listed[index];
    }

    static void cover(ExecutedFiles& executed, ReportedFile& file, const LineSet& lines) {
        file.instrumented.add(lines);
        file.executed.lines.add(lines);
        executed[file.number].lines.add(lines);
    }

    /// A test can have several entries. One with nothing but its name exists, but did not run.
    void end_test() {
        const ReportedTest entry = std::exchange(m_test, {});
        if (entry.name.empty())
            throw Error("a test has no uniformPath");
        ReportedTest& test = m_report.test(entry.name);
        if (entry.outcome || !entry.has_coverage)
            test.outcome = combine_outcomes(test.outcome, entry.outcome.value_or(Outcome::unfinished));
        test.file = entry.file;
        test.seconds += entry.seconds;
        test.has_coverage = test.has_coverage || entry.has_coverage;
        for (const auto& [file, code] : entry.executed)
            test.executed[file].add(code);
        for (const auto& [index, lines] : std::exchange(m_test_coverage, {}))
            m_indexed_coverage[&test.executed][index].add(lines);
    }

    ToolReport& m_report;
    JsonReader m_json;
    double m_partial = 0;
    ReportedTest m_test;
    FileLines m_file;
    std::string m_directory;
    std::vector<FileLines> m_directory_files;
    std::vector<ReportedFile*> m_listed;
    IndexedCoverage m_test_coverage;
    std::unordered_map<ExecutedFiles*, IndexedCoverage> m_indexed_coverage; ///< Waits for the list of files.
};

bool recognises_teamscale(std::string_view head) {
    return JsonReader::has_any(head, {"partial", "tests/#/uniformPath", "tests/#/paths", "files/#/path"});
}

void read_teamscale(ReportInput& input, ToolReport& report) {
    TeamscaleReader(report).read(input);
}

const Registered<ReportFormat> teamscale_registration([] {
    return ReportFormat{"teamscale", recognises_teamscale, read_teamscale};
});

} // namespace
} // namespace whichtests
