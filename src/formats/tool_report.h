#pragma once

#include "formats/line_set.h"
#include "model/run.h"

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace whichtests {

/// A function as a coverage tool saw it.
struct FunctionRecord {
    std::uint32_t line = 0; ///< Any line of it, mostly the first.
    std::string name;       ///< In the tool's spelling, perhaps mangled. Empty for an anonymous function.
};

/// What ran in one file.
struct ExecutedCode {
    LineSet lines;
    LineSet functions; ///< Indexes into the file's function records.

    void add(const ExecutedCode& other);
};

/// What ran, by the number of the reported file.
using ExecutedFiles = std::map<std::uint32_t, ExecutedCode>;

struct ReportedFile {
    std::uint32_t number = 0;
    std::string path;   ///< As written, with `/`.
    std::string module; ///< Tells files of the same path apart; mostly empty.
    LineSet instrumented{};
    ExecutedCode executed{};     ///< Under any test or none.
    LineSet nominally_covered{}; ///< Covered by the format's own rule, yet not executed. They show in counts only.
    std::vector<FunctionRecord> functions{};
    std::unordered_map<Hash, std::uint32_t> function_indexes{};

    /// Line 0, which some tools write for code without a source location, is ignored.
    void add_lines(std::uint32_t first, std::uint32_t last, double count);
    void add_line(std::uint32_t line, double count) { add_lines(line, line, count); }
    /// Returns the record's index, which is the same when the record is repeated.
    std::uint32_t add_function(std::uint32_t line, std::string_view name, double count);
    /// Adds what another entry says of the same file.
    void add(const ReportedFile& other);
};

struct ReportedTest {
    std::string group{}; ///< A class, suite or package; empty if `name` says it all.
    std::string name;
    std::string file{};               ///< Where it stands, if the report says.
    std::optional<Outcome> outcome{}; ///< Nothing if the format has no outcomes.
    double seconds = 0;
    bool has_coverage = false;
    ExecutedFiles executed{};
    ExecutedFiles set_up{}; ///< What its fixtures executed, which may also serve other tests.
};

struct ReportCounts {
    std::size_t files = 0;
    std::size_t lines = 0;
    std::size_t covered_lines = 0;
    std::size_t tests = 0;
    std::size_t failed = 0;
    std::size_t skipped = 0;
};

/// The parsed content of another tool's report, before it is matched to a repository.
class ToolReport {
public:
    std::string origin; ///< The report's path.
    std::string format;
    std::vector<std::string> source_roots; ///< Directories that relative paths may start from.
    bool lists_every_test = false;
    bool lists_only_executed_files = false;
    bool names_may_be_labels = false; ///< A test's name may be just a title for the whole run.
    bool has_remapped_files = false;  ///< A file that is not source code may be listed with another file's lines.
    std::vector<std::string> notes;   ///< For the user.
    std::deque<ReportedFile> files;
    std::deque<ReportedTest> tests;
    ExecutedFiles before_tests; ///< What ran on behalf of all tests, such as imports.

    /// These two add the entry if it is new. References stay valid.
    ReportedFile& file(std::string_view path, std::string_view module = {});
    ReportedTest& test(std::string_view name);
    /// Null if the report has not named the file.
    ReportedFile* find_file(std::string_view path);

    ReportCounts counts() const;

private:
    std::unordered_map<std::string, std::uint32_t> m_file_indexes;
    std::unordered_map<std::string, std::size_t> m_test_indexes;
};

/// The outcome of a test with two cases or two entries.
Outcome combine_outcomes(std::optional<Outcome> one, Outcome other);

} // namespace whichtests
