#pragma once

#include "changes/snapshot_diff.h"
#include "model/run.h"

#include <flat_set>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace whichtests {

/// What one run could observe. For everything else, rules follow the references in the code.
class InstrumentationScope {
public:
    /// `run_diff` leads from the run's snapshot to the tree under test.
    InstrumentationScope(const Run& run, const SnapshotDiff& run_diff);
    /// The same run, trusted to show that a function was executed but not that one was not.
    InstrumentationScope without_observations() const;

    /// Whether the functions of `file`, a file of the tree, are among the dependencies of each test that executed them.
    bool measures(FileId file) const;
    /// Whether the tests or the measured code are in a language of `family`.
    bool has_family(Family family) const { return m_families.contains(family); }
    /// Whether all of those languages run from source.
    bool is_scripted() const;
    bool observes(Observation observation) const { return m_is_trusted && m_run.info.observations.has(observation); }
    bool observes_loads() const { return m_is_trusted && m_observes_loads; }
    bool was_read(std::string_view path) const { return m_reads.contains(path); }
    /// Whether the file was measured or had tests, as documentation with doctests can.
    bool contains_file(std::string_view path) const;
    bool contains_file_below(std::string_view directory) const;

private:
    const Run& m_run;
    const SnapshotDiff& m_run_diff;
    std::vector<FileId> m_files; ///< Of the run, sorted: those that are measured or have tests.
    std::flat_set<Family> m_families;
    std::unordered_set<std::string_view> m_reads;
    bool m_observes_loads = false;
    bool m_is_trusted = true;
};

} // namespace whichtests
