#pragma once

#include "history/history.h"
#include "recommend/changed_unit.h"
#include "recommend/feature_matrix.h"

#include <optional>
#include <vector>

namespace whichtests {

/// The signals from earlier commits. `history` must end at the snapshot of `index`.
class HistorySignals {
public:
    HistorySignals(const TestIndex& index, History history);

    /// Which tests changed together with the changed units, or with their files.
    void add_cochanges(ChangedUnits changed_units, FeatureMatrix& matrix) const;
    /// How recently each candidate was written or edited, whatever the change.
    void add_activity(FeatureMatrix& matrix) const;

private:
    struct Activity {
        float edited = 0;
        float added = 0;
    };

    void find_tests();
    void measure_activity(std::uint32_t commit);
    /// The tests that a commit edited and that still exist; none for a commit with more than `max_commit_edits` edits.
    std::vector<TestNumber> find_edited_tests(std::uint32_t commit) const;
    /// How many commits that edit functions came after it. The numbers of commits would depend on later ones too.
    float get_age(std::uint32_t commit) const;
    /// Below 1: a large commit or an old one counts less.
    float compute_weight(std::uint32_t commit) const;
    std::vector<std::uint32_t> find_commits(const FileVersion& file) const;
    void add_method_cochanges(const ChangedUnit& changed, Lineage lineage, FeatureMatrix& matrix) const;
    void add_file_cochanges(const FileVersion& file, FeatureMatrix& matrix) const;

    const TestIndex& m_index;
    History m_history;
    std::vector<std::int64_t> m_times; ///< Sorted.
    std::vector<std::optional<TestNumber>> m_test_by_lineage;
    std::vector<Activity> m_activity; ///< Of each test.
};

} // namespace whichtests
