#include "recommend/history_signals.h"

#include "util/paths.h"
#include "util/sorted.h"

#include <cmath>
#include <map>
#include <set>

namespace whichtests {
namespace {

/// In edited functions.
constexpr std::size_t max_commit_edits = 300;
/// The ages, in commits, at which a commit counts about half.
constexpr float cochange_half_life = 100;
constexpr float edit_half_life = 10;
constexpr float addition_half_life = 5;

struct Cochange {
    std::size_t commits = 0;
    float weight = 0;
};

} // namespace

HistorySignals::HistorySignals(const TestIndex& index, History history)
    : m_index(index), m_history(std::move(history)), m_test_by_lineage(m_history.get_lineage_count()),
      m_activity(index.tests().size()) {
    find_tests();
    std::vector<std::uint32_t> commits;
    for (std::uint32_t commit = 0; commit < m_history.commits().size(); ++commit)
        if (m_history.includes(commit) && !m_history.get_commit_edits(commit).empty()) {
            commits.push_back(commit);
            m_times.push_back(m_history.get_time(commit));
        }
    std::ranges::sort(m_times);
    for (const std::uint32_t commit : commits)
        measure_activity(commit);
}

void HistorySignals::find_tests() {
    for (const TestFile& file : m_index.test_files()) {
        const std::vector<std::optional<Lineage>> lineages = m_history.find_lineages(*file.version);
        for (TestNumber test = file.first; test < file.end; ++test)
            if (const auto lineage = lineages[static_cast<std::size_t>(m_index.get_test_ref(test).index)])
                m_test_by_lineage[*lineage] = test;
    }
}

void HistorySignals::measure_activity(std::uint32_t commit) {
    const std::span<const Edit> edits = m_history.get_commit_edits(commit);
    const float focus = 1 / std::sqrt(static_cast<float>(edits.size()));
    const float age = get_age(commit);
    for (const Edit& edit : edits)
        if (const auto test = edit.test && edit.relevant ? m_test_by_lineage[edit.lineage] : std::nullopt) {
            m_activity[*test].edited += focus / ((1 + age) * (1 + age / edit_half_life));
            m_activity[*test].added += edit.kind == ChangeKind::added ? 1 / (1 + age / addition_half_life) : 0;
        }
}

std::vector<TestNumber> HistorySignals::find_edited_tests(std::uint32_t commit) const {
    std::vector<TestNumber> tests;
    if (const std::span<const Edit> edits = m_history.get_commit_edits(commit); edits.size() <= max_commit_edits)
        for (const Edit& edit : edits)
            if (const auto test = edit.test ? m_test_by_lineage[edit.lineage] : std::nullopt)
                tests.push_back(*test);
    return tests;
}

float HistorySignals::get_age(std::uint32_t commit) const {
    const auto later = std::upper_bound(m_times.begin(), m_times.end(), m_history.get_time(commit));
    return static_cast<float>(m_times.end() - later);
}

float HistorySignals::compute_weight(std::uint32_t commit) const {
    return 1 /
           (static_cast<float>(m_history.get_commit_edits(commit).size()) * (1 + get_age(commit) / cochange_half_life));
}

void HistorySignals::add_cochanges(ChangedUnits changed_units, FeatureMatrix& matrix) const {
    std::set<const FileVersion*> files;
    for (const ChangedUnit& changed : changed_units) {
        if (changed.is_added())
            continue;
        if (const auto lineage =
                changed.unit().is_function() ? m_history.find_lineage(changed.get_ref()) : std::nullopt)
            add_method_cochanges(changed, *lineage, matrix);
        if (files.insert(changed.get_ref().file.get()).second)
            add_file_cochanges(*changed.get_ref().file, matrix);
    }
}

void HistorySignals::add_method_cochanges(const ChangedUnit& changed, Lineage lineage, FeatureMatrix& matrix) const {
    const std::vector<Edit> edits = m_history.find_edits(lineage);
    std::map<TestNumber, Cochange> cochanges;
    for (const Edit& edit : edits)
        for (const TestNumber test : find_edited_tests(edit.commit)) {
            ++cochanges[test].commits;
            cochanges[test].weight += compute_weight(edit.commit);
        }
    for (const auto& [test, cochange] : cochanges) {
        matrix.add(test, "cochange", cochange.weight, {.subject = changed.unit().name, .count = cochange.commits});
        matrix.set_at_least(test, "cochange_rate",
                            static_cast<float>(cochange.commits) / static_cast<float>(edits.size() + 1));
    }
    for (const Link& link : m_history.find_links(lineage))
        if (const auto test = m_test_by_lineage[link.test])
            matrix.add(*test, "links", 1);
}

std::vector<std::uint32_t> HistorySignals::find_commits(const FileVersion& file) const {
    std::vector<std::uint32_t> commits;
    for (const auto& lineage : m_history.find_lineages(file))
        if (lineage)
            for (const Edit& edit : m_history.find_edits(*lineage))
                if (!edit.test)
                    commits.push_back(edit.commit);
    sort_distinct(commits);
    return commits;
}

void HistorySignals::add_file_cochanges(const FileVersion& file, FeatureMatrix& matrix) const {
    constexpr float min_share = 0.02F;
    std::map<std::uint32_t, Cochange> cochanges;
    float total = 0;
    for (const std::uint32_t commit : find_commits(file)) {
        const float weight = compute_weight(commit);
        std::set<std::uint32_t> counted;
        for (const TestNumber test : find_edited_tests(commit)) {
            const std::uint32_t test_file = m_index.tests()[test].file;
            cochanges[test_file].commits += counted.insert(test_file).second ? 1 : 0;
            cochanges[test_file].weight += weight;
            total += weight;
        }
    }
    for (const auto& [number, cochange] : cochanges)
        if (const TestFile& tests = m_index.test_files()[number]; cochange.weight / total >= min_share)
            for (TestNumber test = tests.first; test < tests.end; ++test)
                matrix.set_at_least(test, "file_cochange", cochange.weight / total,
                                    {.subject = get_file_name(file.path), .count = cochange.commits});
}

void HistorySignals::add_activity(FeatureMatrix& matrix) const {
    for (const CandidateRow& row : matrix.get_candidates()) {
        matrix.add(row.test, "edited_lately", m_activity[row.test].edited);
        matrix.add(row.test, "added_lately", m_activity[row.test].added);
    }
}

} // namespace whichtests
