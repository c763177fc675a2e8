#pragma once

#include "formats/imported_coverage.h"
#include "formats/test_locator.h"

namespace whichtests {

/// Gathers what several reports say of each test.
class ImportedTests {
public:
    ImportedTests(const Snapshot& snapshot, const PathMatcher& matcher)
        : m_snapshot(snapshot), m_locator(snapshot, matcher) {}

    void add(const ToolReport& report, const ImportedCoverage& coverage, std::string_view report_directory);
    /// Moves the tests and their dependency sets into a run. A test that no report gives an outcome keeps the one that
    /// `previous_runs` last recorded. Returns how many have none there either; those count as passed.
    std::size_t move_into(Run& run, RunRepository& previous_runs);

private:
    struct Entry {
        TestResult result;
        std::optional<Outcome> outcome;
        std::optional<TestDependencies> dependency_set;
        std::map<std::string, double> seconds_by_format; ///< Each format times the same execution again.
        bool may_be_label = true;
    };

    /// The directory or file whose tests may all depend on a fixture of this test file; nothing if fixtures are per
    /// test.
    const std::optional<std::string>& get_fixture_scope(FileId test_file);
    void copy_previous_outcomes(RunRepository& previous_runs);

    const Snapshot& m_snapshot;
    TestLocator m_locator;
    std::map<std::string, Entry> m_entries;
    std::map<std::string, TestDependencies> m_shared; ///< By the directory or file whose tests it counts for.
    std::unordered_map<std::uint32_t, std::optional<std::string>> m_fixture_scopes;
};

} // namespace whichtests
