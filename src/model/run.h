#pragma once

#include "model/snapshot.h"

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace whichtests {

enum class EnvironmentKind : std::uint8_t {
    variable, ///< An environment variable.
    package,  ///< An installed package, named by the file that identifies its version.
};

/// An input from outside the snapshot, as it was during a run.
struct EnvironmentInput {
    EnvironmentKind kind = EnvironmentKind::variable;
    std::string name{};
    std::string digest{}; ///< Of its value; empty if it was absent.
    auto operator<=>(const EnvironmentInput&) const = default;
};

/// What makes the results of two runs comparable, as the hash of each named field: "runtime", "options".
using SuiteEnvironment = std::map<std::string, Hash>;

/// 0 for an unknown environment.
inline Hash hash_environment(const SuiteEnvironment& environment) {
    Hash hash = 0;
    for (const auto& [name, value] : environment)
        hash ^= value;
    return hash;
}

/// The dependencies of a test, or of work that several tests share: an import, a class initialiser, a fixture.
/// Each list is sorted and distinct.
struct TestDependencies {
    std::string label;                        ///< For shared work, what it is: "the fixture connection".
    std::vector<UnitId> executed{};           ///< Functions that ran.
    std::vector<UnitId> used_types{};         ///< Types that it instantiated or accessed, also from inside a library.
    std::vector<FileId> loaded{};             ///< Source files that were imported, class-loaded or linked in.
    std::vector<std::string> reads{};         ///< Paths from the root that it read or looked for, present or not.
    std::vector<std::string> listings{};      ///< Directories that it listed.
    std::vector<std::uint32_t> environment{}; ///< Indexes into Run::environment_inputs.
    std::vector<std::uint32_t> uses{}; ///< Other dependency sets of the run that count for it. Cycles are allowed.
    bool has_untraced_process = false; ///< It started a program that no recorder traced.
};

/// `unfinished`: the test exists, and this run says nothing more of it.
enum class Outcome : std::uint8_t { passed, failed, skipped, unfinished };

struct TestResult {
    std::string id; ///< The same on every machine. All cases of a parameterised test may share one.
    Outcome outcome = Outcome::unfinished;
    double seconds = 0;
    std::optional<FileId> file{};                  ///< The file that a runner finds it through.
    std::optional<UnitId> unit{};                  ///< Its code, which is in another file if the test is inherited.
    std::optional<std::uint32_t> dependency_set{}; ///< Nothing if only its outcome is known.
};

/// Line coverage of one file, from an imported report. Both lists are sorted.
struct LineCoverage {
    FileId file{};
    std::vector<std::uint32_t> executed;
    std::vector<std::uint32_t> missed;
};

/// An element of Unit::closures.
struct ClosureId {
    UnitId unit{};
    std::uint32_t index = 0;
    auto operator<=>(const ClosureId&) const = default;
};

enum class RunKind : std::uint8_t { recorded, imported, manual };

/// A kind of dependency that a recorder can observe. The values are stored.
enum class Observation : std::uint8_t { reads = 1, variables = 2, packages = 4, types = 8, state = 16 };

/// The kinds of dependency that a run lists in full. Of any other kind, a test may depend on anything.
struct Observations {
    std::uint32_t bits = 0;

    constexpr bool has(Observation observation) const { return (bits & static_cast<std::uint32_t>(observation)) != 0; }
    constexpr void add(Observation observation) { bits |= static_cast<std::uint32_t>(observation); }
};

constexpr Observations make_observations(std::initializer_list<Observation> list) {
    Observations observations;
    for (const Observation observation : list)
        observations.add(observation);
    return observations;
}

/// Where a run was made. Both fields are 0 for a run of store format 1.
struct RunOrigin {
    Hash store = 0;             ///< The random identity of the store.
    std::uint64_t sequence = 0; ///< Increases with each run of that store, whatever its clock says.
};

/// How a run entered the store that it was read from. Never shared. The defaults hold for migrated runs.
struct RunArrival {
    std::uint64_t sequence = 0; ///< Increases with each added run and each pull. Runs of one pull share it.
    bool is_local = false;      ///< It was recorded or imported here, not pulled.
};

/// What is known of a run without loading it.
struct RunInfo {
    std::string id{};      ///< The hash of its content. The store sets it.
    std::int64_t time = 0; ///< When it ended, in microseconds since 1970.
    RunKind kind = RunKind::recorded;
    std::string stage{};            ///< "unit", "manual", or a name of the user's.
    std::string runner;             ///< "maven"; for an import, the report's format; for a manual run, its name.
    std::string directory{};        ///< Where the command ran, from the root.
    ObjectId commit{};              ///< HEAD at the time, or the revision of an import.
    bool edited = false;            ///< The files differed from `commit`.
    Hash snapshot = 0;              ///< The digest of the files that it executed. The store sets it.
    SuiteEnvironment environment{}; ///< The runner's options and the runtime's version; empty if unknown.
    bool complete = false;          ///< It lists every test that passes its `filter`.
    Observations observations{};
    Hash filter = 0;              ///< The hash of the arguments that narrow it to some tests; 0 if there are none.
    std::int64_t commit_time = 0; ///< The date of `commit`, for clones that lack it. The store sets it.
    std::uint32_t test_count = 0; ///< The store sets it.
    RunOrigin origin{};           ///< The store sets it.
    RunArrival arrival{};         ///< The store sets it.
};

/// One execution of tests or of the application. It never changes, and its ids refer to its own snapshot.
struct Run {
    RunInfo info{};
    std::vector<TestResult> tests{};
    /// All of them close gaps, also those that belong to no test, as with a report of a whole run.
    std::vector<TestDependencies> dependency_sets{};
    std::vector<FileId> measured{}; ///< The files that it could have seen executing, sorted.
    std::vector<LineCoverage> lines{};
    std::vector<EnvironmentInput> environment_inputs{};
    std::vector<FileEntry> ignored_inputs{};      ///< Files that tests read and git ignores, as they were.
    std::vector<ClosureId> unexecuted_closures{}; ///< Sorted. Only those of executed functions.
    /// A newer release recorded dependencies that this one cannot evaluate, so each pass reads as `unfinished`.
    bool has_unknown_dependencies = false;
};

/// The runs in a store. What these return lives as long as the object does.
class RunRepository {
public:
    virtual ~RunRepository() = default;
    /// Newest first.
    virtual const std::vector<RunInfo>& runs() = 0;
    virtual const Run& run(const RunInfo& info) = 0;
    /// The files that a run executed, with their outlines as they were stored with it.
    virtual const Snapshot& snapshot(const RunInfo& info) = 0;
};

} // namespace whichtests
