#include "formats/import.h"

#include "formats/imported_tests.h"
#include "util/error.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/sorted.h"
#include "util/text.h"

#include <algorithm>
#include <format>
#include <set>

namespace whichtests {
namespace {

bool has_lines_or_tests(const ToolReport& report) {
    return !report.tests.empty() ||
           std::ranges::any_of(report.files, [](const ReportedFile& file) { return !file.instrumented.empty(); });
}

std::string get_report_directory(const ToolReport& report, const std::string& root) {
    const std::string directory(get_parent_directory(get_real_path(report.origin)));
    return !root.empty() && directory != root && is_within(directory, root) ? directory.substr(root.size() + 1) : "";
}

/// The format that names the run: one with coverage for each test if there is one, else one with any coverage.
const std::string& get_primary_format(const std::vector<ToolReport>& reports) {
    return std::ranges::max_element(
               reports, {},
               [](const ToolReport& report) { return std::pair(!report.files.empty(), !report.tests.empty()); })
        ->format;
}

/// A report that lists only what ran could also have seen the files of the same kind beside those.
void add_sibling_files(std::vector<FileId>& measured, const std::vector<FileId>& listed, const Snapshot& snapshot) {
    const auto get_file_kind = [&](FileId file) {
        return std::pair(get_parent_directory(snapshot.files()[file].path), get_extension(snapshot.files()[file].path));
    };
    std::set<std::pair<std::string_view, std::string_view>> kinds;
    for (const FileId file : listed)
        kinds.insert(get_file_kind(file));
    for (const FileId file : snapshot.file_ids())
        if (kinds.contains(get_file_kind(file)))
            measured.push_back(file);
}

/// Line coverage of several reports, where a line is executed if any of them says so.
class MergedLines {
public:
    void add(FileId file, const ReportedFile& reported, std::uint32_t line_count) {
        Lines& lines = m_files[file];
        lines.instrumented.add(reported.instrumented);
        lines.executed.add(reported.executed.lines);
        lines.count = line_count;
    }

    std::vector<LineCoverage> coverage() const {
        std::vector<LineCoverage> all;
        for (const auto& [file, lines] : m_files) {
            all.push_back({file, lines.executed.lines(lines.count), lines.instrumented.lines(lines.count)});
            std::erase_if(all.back().missed, [&ran = lines.executed](auto line) { return ran.contains(line); });
        }
        return all;
    }

private:
    struct Lines {
        LineSet instrumented;
        LineSet executed;
        std::uint32_t count = 0;
    };
    std::map<FileId, Lines> m_files;
};

void sort_dependencies(TestDependencies& dependencies) {
    sort_distinct(dependencies.executed);
    sort_distinct(dependencies.loaded);
    sort_distinct(dependencies.reads);
}

/// Adds the part of `whole_run` that belongs to no test, and sorts all dependency sets.
void finalize_dependency_sets(Run& run, TestDependencies whole_run) {
    sort_dependencies(whole_run);
    std::set<UnitId> attributed;
    for (TestDependencies& dependencies : run.dependency_sets) {
        sort_dependencies(dependencies);
        attributed.insert(dependencies.executed.begin(), dependencies.executed.end());
    }
    std::erase_if(whole_run.executed, [&](UnitId unit) { return attributed.contains(unit); });
    whole_run.reads.clear();
    if (!whole_run.executed.empty() || (run.dependency_sets.empty() && !run.measured.empty()))
        run.dependency_sets.push_back(std::move(whole_run));
}

} // namespace

ImportedRun import_reports(const std::vector<ToolReport>& reports, const Snapshot& snapshot,
                           RunRepository& previous_runs, const ImportSettings& settings) {
    if (std::ranges::none_of(reports, has_lines_or_tests))
        throw Error(std::format("{} contains no line coverage and no test results", reports.front().origin),
                    "Have the tool write a full report rather than a summary, and check that tests ran.");
    const PathMatcher matcher(snapshot, settings.root);
    ImportedRun imported{.run = {.info = {.kind = RunKind::imported, .runner = get_primary_format(reports)}}};
    Run& run = imported.run;
    ImportedTests tests(snapshot, matcher);
    TestDependencies whole_run{.label = "the whole run"};
    MergedLines lines;

    for (const ToolReport& report : reports) {
        const std::string directory = get_report_directory(report, settings.root);
        const ImportedCoverage coverage(report, snapshot, matcher, settings, directory);
        std::vector<FileId>& files = imported.files_by_report.emplace_back();
        for (const ReportedFile& reported : report.files) {
            if (const auto file = coverage.get_matched_file(reported)) {
                files.push_back(*file);
                lines.add(*file, reported, coverage.line_count(reported));
            }
        }
        run.measured.insert(run.measured.end(), files.begin(), files.end());
        if (report.lists_only_executed_files)
            add_sibling_files(run.measured, files, snapshot);
        run.info.complete = run.info.complete || report.lists_every_test;
        coverage.add_whole_report_to(whole_run);
        tests.add(report, coverage, directory);
        std::ranges::move(coverage.notes(), std::back_inserter(imported.notes));
    }
    if (const std::size_t assumed = tests.move_into(run, previous_runs); assumed > 0)
        imported.notes.push_back(std::format("No outcome is known for {}, taken as passed. Add the run's JUnit XML or "
                                             "TRX to the import, so that failures are run again.",
                                             format_count(assumed, "test")));
    sort_distinct(run.measured);
    run.lines = lines.coverage();
    finalize_dependency_sets(run, std::move(whole_run));
    return imported;
}

} // namespace whichtests
