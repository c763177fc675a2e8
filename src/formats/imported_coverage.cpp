#include "formats/imported_coverage.h"

#include "formats/revision_check.h"
#include "util/error.h"
#include "util/parallel.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <format>

namespace whichtests {
namespace {

constexpr std::string_view source_root_hint = "Give the directory that its paths start from with --source-root.";

std::string format_ambiguity(const ReportedFile& reported, const std::vector<FileId>& tied, const Snapshot& snapshot) {
    return std::format("{} could be {} or {}{}", reported.path, snapshot.files()[tied[0]].path,
                       snapshot.files()[tied[1]].path, tied.size() > 2 ? ", among others" : "");
}

bool has_line_data(const ReportedFile& file) {
    return !file.instrumented.empty() || !file.functions.empty();
}

} // namespace

ImportedCoverage::ImportedCoverage(const ToolReport& report, const Snapshot& snapshot, const PathMatcher& matcher,
                                   const ImportSettings& settings, std::string_view report_directory)
    : m_report(report), m_snapshot(snapshot), m_matches(match_files(report, snapshot, matcher, report_directory)),
      m_matched_files(report.files.size()) {
    std::vector<FileId> files;
    for (const std::vector<FileId>& found : m_matches)
        if (found.size() == 1)
            files.push_back(found.front());
    if (files.empty() && !report.files.empty())
        throw_no_match();
    snapshot.load(files);

    parallel_for(report.files.size(), [&](std::size_t number, unsigned) {
        const std::vector<FileId>& found = m_matches[number];
        if (found.size() == 1 && std::ranges::none_of(settings.excluded, [&](const std::string& pattern) {
                return matches_path_pattern(pattern, snapshot.files()[found.front()].path);
            }))
            match_file(report.files[number], found.front());
    });
}

void ImportedCoverage::match_file(const ReportedFile& reported, FileId file) {
    const FileVersion& version = *m_snapshot.version(file);
    const auto text = has_line_data(reported) && version.mode != FileMode::link ? m_snapshot.text(file) : std::nullopt;
    if (!text || (m_report.has_remapped_files && !version.outline))
        return;
    const std::vector<std::string_view> lines = split_lines(*text);
    if (const auto mismatch_reason = find_mismatch(reported, version, lines)) {
        if (version.role == Role::generated || version.role == Role::vendored)
            return; // A build regenerates these files, so they may differ from the committed ones.
        throw Error(
            std::format("{} belongs to another revision: in {}, {}", m_report.origin, version.path, *mismatch_reason),
            "Name the commit that was tested with --at, run the tests again, or leave the file out with "
            "--exclude.");
    }
    MatchedFile& matched = m_matched_files[reported.number];
    matched.is_certain = true;
    matched.line_count = static_cast<std::uint32_t>(lines.size());
    if (version.outline)
        matched.source = std::make_unique<CoveredSource>(*version.outline, lines, reported);
}

void ImportedCoverage::throw_no_match() const {
    for (const ReportedFile& reported : m_report.files)
        if (const auto& tied = m_matches[reported.number]; tied.size() > 1)
            throw Error(
                std::format("{} is ambiguous: {}", m_report.origin, format_ambiguity(reported, tied, m_snapshot)),
                std::string(source_root_hint));
    throw Error(std::format("no file of {} is in this repository; it starts with {}", m_report.origin,
                            m_report.files.front().path),
                "Check that it is this project's report, and that the files are not ignored by git.");
}

void ImportedCoverage::add_to(TestDependencies& dependencies, const ExecutedFiles& executed) const {
    for (const auto& [reported, code] : executed)
        add_file_to(dependencies, reported, code);
}

void ImportedCoverage::add_whole_report_to(TestDependencies& dependencies) const {
    for (const ReportedFile& reported : m_report.files)
        add_file_to(dependencies, reported.number, reported.executed);
}

void ImportedCoverage::add_file_to(TestDependencies& dependencies, std::uint32_t reported,
                                   const ExecutedCode& executed) const {
    if (executed.lines.empty() && executed.functions.empty())
        return;
    if (const auto& source = m_matched_files[reported].source) {
        const FileId file = m_matches[reported].front();
        const ExecutedFunctions functions = source->find_executed_functions(executed);
        dependencies.loaded.push_back(file);
        for (const std::uint32_t unit : functions.units)
            dependencies.executed.push_back({file, unit});
        if (!functions.uncertain)
            return;
    }
    for (const FileId file : m_matches[reported])
        dependencies.reads.push_back(m_snapshot.files()[file].path);
}

std::optional<FileId> ImportedCoverage::get_matched_file(const ReportedFile& reported) const {
    return m_matched_files[reported.number].is_certain ? std::optional(m_matches[reported.number].front())
                                                       : std::nullopt;
}

std::vector<std::string> ImportedCoverage::notes() const {
    std::vector<const ReportedFile*> unknown;
    std::vector<const ReportedFile*> tied;
    for (const ReportedFile& reported : m_report.files)
        if (const std::size_t count = m_matches[reported.number].size(); count != 1)
            (count == 0 ? unknown : tied).push_back(&reported);

    std::vector<std::string> notes = m_report.notes;
    if (!unknown.empty())
        notes.push_back(std::format("{}: left out {} that this repository lacks, such as {}.", m_report.origin,
                                    format_count(unknown.size(), "file"), unknown.front()->path));
    if (!tied.empty())
        notes.push_back(std::format(
            "{}: left out {}: {}. {}", m_report.origin, format_count(tied.size(), "ambiguous file"),
            format_ambiguity(*tied.front(), m_matches[tied.front()->number], m_snapshot), source_root_hint));
    return notes;
}

} // namespace whichtests
