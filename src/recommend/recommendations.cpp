#include "recommend/recommendations.h"

#include "history/linking.h"
#include "recommend/changed_unit.h"
#include "recommend/recommender.h"
#include "recommend/test_file_locator.h"

#include <algorithm>
#include <set>

namespace whichtests {
namespace {

/// Maps tests from the old snapshot to the new one.
class TestMapper {
public:
    explicit TestMapper(const Comparison& comparison) : m_comparison(comparison) {
        for (const Change& change : comparison.changes)
            if (change.before && change.test && (change.relevant || change.kind == ChangeKind::modified))
                m_edited.emplace(change.before.path(), change.before.index);
    }

    UnitRef after(const UnitRef& test) const {
        const UnitMapping* mapping = m_comparison.find_unit_mapping(test.path());
        return mapping != nullptr ? mapping->units[static_cast<std::size_t>(test.index)] : test;
    }
    bool is_unedited(const UnitRef& test) const { return after(test) && !m_edited.contains({test.path(), test.index}); }

private:
    const Comparison& m_comparison;
    std::set<std::pair<std::string_view, std::int32_t>> m_edited;
};

bool has_confident_test(const std::vector<Recommendation>& tests) {
    return std::ranges::any_of(tests, [](const Recommendation& test) { return !test.weak; });
}

class RecommendationBuilder {
public:
    RecommendationBuilder(Workspace& workspace, const Range& range, const Comparison& comparison,
                          const RecommendOptions& options)
        : m_workspace(workspace), m_range(range), m_changes(comparison.changes), m_options(options),
          m_recommender(*range.before, History::mine(workspace, std::nullopt, range.base),
                        options.weights != nullptr ? *options.weights : Weights::get_built_in()),
          m_after_reader(*range.after), m_test_mapper(comparison),
          m_changed_units(collect_changed_units(m_changes, m_recommender.get_reader(), m_after_reader)) {
        if (options.ranker == Ranker::combined)
            add_recorded_executors(workspace.get_run_repository(), m_recommender.get_index(), m_changed_units);
    }

    RecommendationSet recommend_tests() {
        const Ranking whole = rank(m_changed_units);
        RecommendationSet recommendations{m_options.ranker, whole.tests};
        std::set<const Change*> methods_with_changed_test;
        for (const ChangedCall& call : find_changed_calls(m_changes))
            methods_with_changed_test.insert(&m_changes[call.method]);
        std::size_t done = 0;
        for (const ChangedUnit& changed : m_changed_units) {
            m_workspace.progress()("Ranking tests", ++done, m_changed_units.size());
            if (!changed.unit().is_function() || methods_with_changed_test.contains(changed.change))
                continue;
            Ranking ranking = m_changed_units.size() == 1 ? whole : rank({&changed, 1});
            const bool is_confident = has_confident_test(ranking.tests);
            if (!changed.change->after && !is_confident)
                continue;
            MethodRecommendations method{changed.change->get_ref(), std::move(ranking.tests)};
            if (changed.is_added() ? !is_confident : !ranking.has_related_test)
                method.test_file = choose_test_file(method);
            recommendations.methods.push_back(std::move(method));
        }
        return recommendations;
    }

private:
    Ranking rank(ChangedUnits changed_units) {
        Ranking ranking = m_recommender.rank(m_options.ranker, changed_units, m_options.top,
                                             [&](const UnitRef& test) { return m_test_mapper.is_unedited(test); });
        for (Recommendation& recommendation : ranking.tests)
            recommendation.test = m_test_mapper.after(recommendation.test);
        return ranking;
    }

    std::string choose_test_file(const MethodRecommendations& recommendations) {
        constexpr double min_location_score = 0.05;
        if (!m_test_files)
            m_test_files.emplace(*m_range.after);
        if (std::string named = m_test_files->find_existing(*recommendations.method.file); !named.empty())
            return named;
        const bool file_is_new = !m_range.before->find(recommendations.method.path());
        if (!file_is_new && !recommendations.tests.empty() && recommendations.tests.front().score >= min_location_score)
            return recommendations.tests.front().test.path();
        return m_test_files->propose_path(*recommendations.method.file);
    }

    Workspace& m_workspace;
    const Range& m_range;
    const std::vector<Change>& m_changes;
    const RecommendOptions& m_options;
    Recommender m_recommender;
    SourceReader m_after_reader;
    TestMapper m_test_mapper;
    std::vector<ChangedUnit> m_changed_units;
    std::optional<TestFileLocator> m_test_files;
};

} // namespace

std::string_view get_name(Ranker ranker) {
    return ranker == Ranker::combined ? "combined" : ranker == Ranker::trec ? "trec" : "callers";
}

RecommendationSet recommend_tests(Workspace& workspace, const Range& range, const Comparison& comparison,
                                  const RecommendOptions& options) {
    if (std::ranges::none_of(comparison.changes, needs_tests))
        return {options.ranker};
    return RecommendationBuilder(workspace, range, comparison, options).recommend_tests();
}

} // namespace whichtests
