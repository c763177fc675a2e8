#pragma once

#include "formats/covered_source.h"
#include "formats/file_matching.h"

#include <memory>

namespace whichtests {

struct ImportSettings {
    std::string root;                  ///< The work tree, or empty.
    std::vector<std::string> excluded; ///< Patterns of paths from the root whose coverage is left out.
};

/// One report's coverage, matched to a snapshot.
class ImportedCoverage {
public:
    /// Throws an Error if the report matches no file, or belongs to another revision.
    ImportedCoverage(const ToolReport& report, const Snapshot& snapshot, const PathMatcher& matcher,
                     const ImportSettings& settings, std::string_view report_directory);

    /// Adds what ran, leaving the dependency set's lists unsorted. Where functions cannot be told, a file counts as
    /// read, so that any edit of it selects the test but no gap is closed.
    void add_to(TestDependencies& dependencies, const ExecutedFiles& executed) const;
    /// The same for all that the report covers.
    void add_whole_report_to(TestDependencies& dependencies) const;

    /// The snapshot's file that a reported one is, if it is certain and not left out.
    std::optional<FileId> get_matched_file(const ReportedFile& reported) const;
    std::uint32_t line_count(const ReportedFile& reported) const { return m_matched_files[reported.number].line_count; }
    /// What was left out, for the user.
    std::vector<std::string> notes() const;

private:
    struct MatchedFile {
        bool is_certain = false;
        std::uint32_t line_count = 0;
        std::unique_ptr<CoveredSource> source; ///< Null unless it is certain, and a source file.
    };

    void match_file(const ReportedFile& reported, FileId file);
    void add_file_to(TestDependencies& dependencies, std::uint32_t reported, const ExecutedCode& executed) const;
    [[noreturn]] void throw_no_match() const;

    const ToolReport& m_report;
    const Snapshot& m_snapshot;
    FileMatches m_matches;
    std::vector<MatchedFile> m_matched_files;
};

} // namespace whichtests
