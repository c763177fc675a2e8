#pragma once

#include "changes/snapshot_diff.h"
#include "impact/rules/impact_rule.h"
#include "model/run.h"

#include <map>
#include <memory>
#include <span>
#include <vector>

namespace whichtests {

struct RuleMatch {
    const ImpactRule* rule = nullptr;
    const TestDependencies* shared_work = nullptr; ///< Through which it matches; null if it matches the test itself.
};

/// Matches rules against the dependencies of one run's tests, in time linear in the size of the run.
class RuleMatcher {
public:
    /// `run_diff` leads from the run's snapshot to the tree under test.
    RuleMatcher(const Run& run, const SnapshotDiff& run_diff, RuleSet rules);

    const RuleSet& rule_set() const { return m_rule_set; }
    /// In the order of the rules. A test without dependencies matches every rule but the edit of another test.
    std::vector<RuleMatch> match_test(const TestResult& test) const;
    /// The rules that match any part of the run.
    std::vector<RuleMatch> match_run() const;

private:
    /// Bit 2n stands for the triggers of rule n, and bit 2n + 1 for its guard.
    using Bitset = std::vector<std::uint64_t>;
    using BitList = std::vector<std::uint32_t>;
    struct FileBits {
        std::vector<BitList> by_unit{};
        BitList any_use{};
    };

    void index_dependencies(const DependencySet& dependencies, std::uint32_t bit);
    void index_file_set(const FileSet& files, std::uint32_t bit);
    FileBits& get_file_bits(FileId file);
    void set_unit_bits(UnitId unit, std::span<std::uint64_t> bits) const;
    void set_dependency_bits(const TestDependencies& dependencies, std::span<std::uint64_t> bits) const;
    void set_test_code_bits(const TestResult& test, std::span<std::uint64_t> bits) const;
    void propagate_to_users();
    auto get_row(this auto& self, std::size_t set) {
        return std::span(self.m_rows).subspan(set * self.m_row_size, self.m_row_size);
    }
    std::vector<std::size_t> list_matching_rules(const Bitset& bits) const;

    const Run& m_run;
    const SnapshotDiff& m_run_diff;
    RuleSet m_rule_set;
    std::size_t m_row_size = 0;
    std::vector<std::unique_ptr<FileBits>> m_files;
    std::map<std::string_view, BitList> m_reads;
    std::map<std::string_view, BitList> m_listings;
    std::map<std::uint32_t, BitList> m_environment;
    BitList m_untraced_process;
    BitList m_unlocated_test; ///< For a test without a file: unmeasured test code, and whole file sets.
    Bitset m_rows;            ///< For each dependency set, with all that it uses.
};

/// The units of `dependencies`, in the old snapshot of `run_diff`.
std::vector<UnitId> map_units_to_run(const DependencySet& dependencies, const SnapshotDiff& run_diff);

} // namespace whichtests
