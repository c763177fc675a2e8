#include "share/retention.h"

namespace whichtests {
namespace {

constexpr std::int64_t recent_seconds = std::int64_t{14} * 24 * 60 * 60;

/// Takes runs from newest to oldest, and remembers for each fact the branches on which a kept run gave it.
class FactIndex {
public:
    explicit FactIndex(const LiveBranches& live) : m_live(live) {}

    /// Returns whether `run` adds a fact on one of `branches`.
    bool add_run(const Run& run, const Snapshot& snapshot, std::uint64_t branches, Hash variant,
                 bool has_current_syntax) {
        m_branches = branches;
        m_has_new_fact = false;
        add_test_facts(run, variant);
        add_coverage_facts(run, snapshot, has_current_syntax);
        return m_has_new_fact;
    }

private:
    void add_fact(Hash fact, std::uint64_t branches) {
        std::uint64_t& known = m_branches_by_fact[fact];
        m_has_new_fact = m_has_new_fact || (branches & ~known) != 0;
        known |= branches;
    }

    void add_test_facts(const Run& run, Hash variant) {
        const RunInfo& info = run.info;
        const Hash suite = mix(hash_bytes(info.runner, hash_bytes(info.directory)), variant);
        // A test that a newer list of the whole suite lacks is gone, and its last result with it.
        const std::uint64_t fully_listed = m_branches_by_fact[mix(suite, 0)];
        for (const TestResult& test : run.tests) {
            const Hash id = hash_bytes(test.id, suite);
            std::uint64_t& exists = m_branches_by_test[id];
            exists |= m_branches & ~fully_listed;
            if (test.outcome != Outcome::unfinished)
                add_fact(mix(id, test.dependency_set ? 1 : 0), m_branches & exists);
        }
        if (info.complete && info.kind == RunKind::recorded)
            add_fact(mix(suite, info.filter), m_branches & ~fully_listed);
    }

    /// Another parser's shapes cannot be compared, so its functions all count as existing.
    void add_coverage_facts(const Run& run, const Snapshot& snapshot, bool has_current_syntax) {
        const Hash stage = hash_bytes(run.info.stage);
        std::unordered_set<std::uint64_t> seen;
        for (const TestDependencies& dependencies : run.dependency_sets) {
            for (const UnitId& unit_id : dependencies.executed) {
                if (!seen.insert(std::uint64_t{unit_id.file} << 32U | unit_id.unit).second)
                    continue;
                const FileVersion& file = *snapshot.version(unit_id.file);
                const Unit& unit = file.outline->units.at(unit_id.unit);
                if (!has_current_syntax || m_live.shapes.contains(unit.shape))
                    add_fact(mix(hash_bytes(unit.name, hash_bytes(file.path, stage)), unit.fingerprint), m_branches);
            }
        }
        for (const LineCoverage& lines : run.lines)
            if (const ObjectId& blob = snapshot.files()[lines.file].blob; m_live.blobs.contains(blob))
                for (const std::uint32_t line : lines.executed)
                    add_fact(mix(hash_bytes(blob.raw(), stage), line), m_branches);
    }

    const LiveBranches& m_live;
    std::unordered_map<Hash, std::uint64_t> m_branches_by_fact;
    std::unordered_map<Hash, std::uint64_t> m_branches_by_test;
    std::uint64_t m_branches = 0;
    bool m_has_new_fact = false;
};

} // namespace

std::vector<Hash> find_unused_runs(StoredRunRepository& repository, const LiveBranches& branches, std::int64_t now) {
    // One more branch holds every run, as a squash merge leaves a run's content on a branch without its commit.
    const std::uint64_t virtual_branch = std::uint64_t{1} << branches.count;
    FactIndex facts(branches);
    std::vector<Hash> unused;
    for (const RunInfo& info : repository.runs()) {
        const auto reached = branches.reached_by.find(info.commit);
        const bool reachable = reached != branches.reached_by.end();
        const bool recent = info.time / 1'000'000 > now - recent_seconds;
        // A run of uncommitted edits says nothing of its commit's branches, which must keep their own runs.
        const std::uint64_t run_branches = virtual_branch | (reachable && !info.edited ? reached->second : 0);
        // Runtimes that are still in use each keep their results; of older ones, any newer result will do.
        const bool has_new_fact =
            facts.add_run(repository.run(info), repository.snapshot(info), run_branches,
                          recent ? hash_environment(info.environment) : 0, repository.has_current_syntax(info));
        const bool is_pinned = info.kind == RunKind::manual || repository.run(info).has_unknown_dependencies;
        if (!has_new_fact && !is_pinned && (reachable || !recent))
            unused.push_back(parse_hash(info.id).value_or(0));
        repository.forget(info);
    }
    return unused;
}

} // namespace whichtests
