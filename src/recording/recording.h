#pragma once

#include "model/run.h"

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace whichtests {

using ScopeIndex = std::uint32_t;    ///< Into Recording::scopes, and later into Run::dependency_sets.
using LocationIndex = std::uint32_t; ///< Into Recording::locations.

/// A function, type or file, as a recorder names it.
struct CodeLocation {
    std::string path{};
    std::uint32_t line = 0;
    std::optional<std::uint32_t> column{};
    std::uint32_t end_line = 0; ///< Set if `column` is.
    std::string name{};
    std::string hint{};
};

struct Spawn {
    ScopeIndex child = 0;
    std::string working_directory{};
    std::vector<std::string> arguments{};
};

/// The events of a test or of shared work; recording/events.h defines them. The lists may contain duplicates.
struct RecordedScope {
    std::string label{};
    std::vector<LocationIndex> hits{};
    std::vector<LocationIndex> types{};
    std::vector<LocationIndex> loads{};
    std::vector<std::string> reads{};
    std::vector<std::string> existence_checks{};
    std::vector<std::string> listings{};
    std::vector<std::string> variables{};
    std::vector<std::string> packages{};
    std::vector<ScopeIndex> uses{};
    std::vector<Spawn> spawns{};
    bool has_untraced_process = false;
    bool is_traced = false;
};

struct RecordedTest {
    std::string id{};
    ScopeIndex scope = 0;
    std::optional<LocationIndex> location{};
    std::size_t case_count = 1;
    std::size_t start_count = 0;
    std::size_t end_count = 0;
    Outcome outcome = Outcome::skipped; ///< The worst of its results.
    double seconds = 0;
    bool is_filtered = false;

    void add_result(Outcome result, double duration_seconds);
};

struct StateAccess {
    ScopeIndex process = 0;
    ScopeIndex scope = 0;
    std::string key{};
    bool is_write = false;
};

/// The events of all processes of one run, merged but not yet resolved against a snapshot. References to scopes and
/// tests stay valid when more are added.
class Recording {
public:
    ScopeIndex add_scope(std::string label);
    /// Adds the scope that all tests of one process inherit.
    ScopeIndex add_process() { return add_scope("the start of the test process"); }
    /// `name` is "test:ID" or the label of shared work.
    ScopeIndex intern_scope(const std::string& name);
    LocationIndex intern_location(CodeLocation location);
    /// Adds the test if it is new.
    RecordedTest& get_test(const std::string& id);

    std::vector<CodeLocation> locations;
    std::deque<RecordedScope> scopes;
    std::deque<RecordedTest> tests;
    std::vector<StateAccess> state_accesses; ///< Chronological within each process.
    std::set<std::string> broken_files;
    std::set<std::string> notes;
    bool is_complete = false;

private:
    std::unordered_map<std::string, ScopeIndex> m_scope_indexes;
    std::unordered_map<std::string, std::size_t> m_test_indexes;
    std::unordered_map<std::string, LocationIndex> m_location_indexes;
};

} // namespace whichtests
