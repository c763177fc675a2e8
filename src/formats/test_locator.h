#pragma once

#include "formats/path_matcher.h"
#include "formats/test_name.h"

namespace whichtests {

/// Finds the tests that reports name in the source, and gives them the ids that the recorders use, so that all that
/// is known of one test comes together.
class TestLocator {
public:
    TestLocator(const Snapshot& snapshot, const PathMatcher& matcher) : m_snapshot(snapshot), m_matcher(matcher) {}

    /// Sets the id, and the file and unit where they are found. `hint` is a directory near the test, or empty.
    TestResult locate(const TestName& name, std::string_view hint);

private:
    std::optional<TestResult> locate_jvm_method(const TestName& name, std::string_view hint);
    std::optional<TestResult> locate_python_test(const TestName& name, std::string_view hint);
    std::optional<TestResult> locate_go_test(const TestName& name);
    std::optional<TestResult> locate_by_unit_name(const TestName& name, std::string_view hint);

    TestResult locate_in_file(std::string id, FileId file, std::string_view unit_name);
    std::optional<FileId> find_unique_file(std::string_view path, std::string_view hint) const;
    /// The test cases whose whole or own name is this, whatever separates its tokens.
    const std::vector<UnitId>& find_test_cases(std::string_view name);
    const Unit& get_unit(UnitId unit_id) const {
        return m_snapshot.version(unit_id.file)->outline->units[unit_id.unit];
    }
    std::string get_test_id(UnitId unit_id, const TestName& name) const;

    const Snapshot& m_snapshot;
    const PathMatcher& m_matcher;
    std::optional<std::unordered_map<std::string, std::vector<UnitId>>> m_cases;
};

} // namespace whichtests
