#include "impact/selection/state_writers.h"

#include <format>
#include <map>
#include <unordered_map>
#include <unordered_set>

namespace whichtests {
namespace {

/// The part of a run's graph of `uses` that leads to the dependency sets of tests. It is empty for most runs.
class WriterGraph {
public:
    explicit WriterGraph(const Run& run) : m_owners(run.dependency_sets.size()), m_edges(run.dependency_sets.size()) {
        std::vector<std::vector<std::uint32_t>> users(run.dependency_sets.size());
        for (std::uint32_t user = 0; user < users.size(); ++user)
            for (const std::uint32_t used : run.dependency_sets[user].uses)
                users[used].push_back(user);
        std::vector<std::uint32_t> pending;
        for (const TestResult& test : run.tests)
            if (test.dependency_set && std::exchange(m_owners[*test.dependency_set], &test) == nullptr)
                pending.push_back(*test.dependency_set);
        for (std::size_t next = 0; next < pending.size(); ++next) {
            for (const std::uint32_t user : users[pending[next]]) {
                if (m_edges[user].empty() && m_owners[user] == nullptr)
                    pending.push_back(user);
                m_edges[user].push_back(pending[next]);
            }
        }
    }

    /// The tests whose sets `reader` uses, directly or through shared work.
    std::vector<std::string> find_writers(std::uint32_t reader) const {
        std::vector<std::string> writers;
        std::vector<std::uint32_t> pending = m_edges[reader];
        std::unordered_set<std::uint32_t> seen;
        for (std::size_t next = 0; next < pending.size(); ++next) {
            const std::uint32_t set = pending[next];
            if (set == reader || !seen.insert(set).second)
                continue;
            if (m_owners[set] != nullptr)
                writers.push_back(m_owners[set]->id);
            else
                pending.append_range(m_edges[set]);
        }
        return writers;
    }

private:
    std::vector<const TestResult*> m_owners;
    std::vector<std::vector<std::uint32_t>> m_edges;
};

struct RecordedPass {
    const RunInfo* run = nullptr;
    std::uint32_t dependency_set = 0;
};

/// A failure shows only the state that existed, not what its writers failed to write. So this returns, by id, the
/// latest pass of each failing test that has one.
std::unordered_map<std::string_view, RecordedPass> find_latest_passes(RunRepository& repository, const RunList& runs,
                                                                      const std::vector<TestEvaluation>& evaluations) {
    std::unordered_set<std::string_view> failing_ids;
    for (const TestEvaluation& evaluation : evaluations)
        if (evaluation.test.status == TestStatus::failing && evaluation.run->observations.has(Observation::state))
            failing_ids.insert(evaluation.test.id);
    std::unordered_map<std::string_view, RecordedPass> passes;
    for (const RunInfo* run : runs | std::views::take_while([&](const RunInfo*) { return !failing_ids.empty(); }))
        for (const TestResult& test : repository.run(*run).tests)
            if (test.outcome == Outcome::passed && test.dependency_set && failing_ids.erase(test.id) > 0)
                passes.try_emplace(test.id, run, *test.dependency_set);
    return passes;
}

} // namespace

void select_state_writers(RunRepository& repository, const RunList& runs, std::vector<TestEvaluation>& evaluations) {
    std::vector<TestEvaluation*> pending;
    for (TestEvaluation& evaluation : evaluations)
        if (!evaluation.test.exemption)
            pending.push_back(&evaluation);
    std::map<const RunInfo*, WriterGraph> graphs;
    const auto find_writers = [&](const RunInfo* run, std::uint32_t dependency_set) {
        return graphs.try_emplace(run, repository.run(*run)).first->second.find_writers(dependency_set);
    };
    const auto latest_passes = find_latest_passes(repository, runs, evaluations);
    std::unordered_map<std::string_view, TestEvaluation*> by_id;
    for (std::size_t next = 0; next < pending.size(); ++next) {
        TestEvaluation& reader = *pending[next];
        if (reader.result == nullptr || !reader.result->dependency_set)
            continue;
        reader.test.state_writers = find_writers(reader.run, *reader.result->dependency_set);
        if (const auto pass = latest_passes.find(reader.test.id); pass != latest_passes.end())
            reader.test.state_writers.append_range(find_writers(pass->second.run, pass->second.dependency_set));
        if (by_id.empty() && !reader.test.state_writers.empty())
            for (TestEvaluation& evaluation : evaluations)
                by_id.emplace(evaluation.test.id, &evaluation);
        for (const std::string& id : reader.test.state_writers) {
            if (const auto writer = by_id.find(id); writer != by_id.end() && writer->second->test.exemption) {
                writer->second->test.exemption.reset();
                writer->second->test.reasons.push_back(std::format("writes state that {} reads", reader.test.id));
                pending.push_back(writer->second);
            }
        }
    }
}

} // namespace whichtests
