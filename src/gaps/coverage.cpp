#include "gaps/coverage.h"

#include "gaps/closure_coverage.h"
#include "gaps/equivalent_units.h"
#include "gaps/executions.h"
#include "gaps/method_line_coverage.h"
#include "util/sorted.h"

#include <algorithm>
#include <set>

namespace whichtests {
namespace {

constexpr std::size_t max_names_per_changed_method = 40;
constexpr std::size_t max_names_per_unchanged_method = 5;

template <class Item>
bool is_listed(const std::vector<Item>& items, const Item& item) {
    return std::ranges::find(items, item) != items.end();
}

std::string format_run_name(const RunInfo& info) {
    switch (info.kind) {
    case RunKind::manual:
        return "the manual run " + info.runner;
    case RunKind::imported:
        return "an imported " + info.runner + " report";
    case RunKind::recorded:
        break;
    }
    return "a run of " + info.runner;
}

std::string make_suite_key(const RunInfo& info) {
    return info.stage + '\n' + info.runner + '\n' + info.directory + '\n' +
           to_hex(mix(hash_environment(info.environment), info.filter));
}

bool is_full_suite_run(const Run& run) {
    return run.info.kind == RunKind::recorded && run.info.complete &&
           std::ranges::none_of(run.tests, [](const TestResult& test) { return test.outcome == Outcome::unfinished; });
}

std::vector<bool> find_executed_files(const Run& run, std::size_t file_count) {
    std::vector<bool> executed(file_count);
    for (const TestDependencies& dependencies : run.dependency_sets) {
        for (const UnitId unit : dependencies.executed)
            executed.at(unit.file) = true;
    }
    return executed;
}

/// Locates `function`, which the current parser found in `file`, in the outline that was stored with a run.
std::optional<UnitId> find_stored_unit(const Snapshot& stored, FileId file, const Unit& function) {
    if (const OutlinePtr& outline = stored.version(file)->outline)
        for (const auto [index, unit] : std::views::enumerate(outline->units))
            if (unit.is_function() && unit.own_name() == function.own_name() &&
                (unit.begin == function.begin || unit.end == function.end))
                return UnitId{file, static_cast<std::uint32_t>(index)};
    return std::nullopt;
}

class CoverageAggregator {
public:
    CoverageAggregator(StoredRunRepository& repository, const Range& range, Timeline& timeline, GapScope scope,
                       GapAnalysis& analysis)
        : m_repository(repository), m_range(range), m_timeline(timeline), m_lists_test_names(scope == GapScope::system),
          m_analysis(analysis), m_finder(*range.after) {
        for (Method& method : analysis.methods) {
            if (method.changed())
                m_changed.push_back(&method);
            else if (!m_unchanged.empty() && m_unchanged.back().front()->location.file == method.location.file)
                m_unchanged.back().push_back(&method);
            else
                m_unchanged.push_back({&method});
            if (method.changed() && !method.unit().closures.empty())
                m_closure_coverage.emplace(&method, ClosureCoverage(method));
        }
    }

    /// Takes runs from the newest to the oldest.
    void add_run(const RunInfo& info) {
        const std::uint32_t stage = get_stage_index(info.stage);
        std::vector<Method*> methods = find_candidate_methods(info, stage);
        if (methods.empty())
            return;
        const std::vector<UnitId> run_units = map_methods_to_run(info, methods);
        if (methods.empty())
            return;
        const Run& run = m_repository.run(info);
        const std::string name = format_run_name(info);
        const auto executors =
            find_executors(run, name, run_units, m_lists_test_names ? max_names_per_changed_method : 0);
        for (std::size_t index = 0; index < methods.size(); ++index) {
            Method& method = *methods[index];
            if (const auto cause = find_gap_cause(run, method, run_units[index], executors[index])) {
                method.cause = std::max(method.cause, *cause);
                continue;
            }
            if (!is_listed(method.stages, stage))
                method.stages.push_back(stage);
            add_tests(method, executors[index]);
            if (method.changed())
                add_lines(method, info, run_units[index]);
            if (has_unexecuted_closure(&method))
                m_closure_coverage.at(&method).add_run(run, run_units[index],
                                                       *m_repository.snapshot(info).get_unit(run_units[index]).unit());
        }
        if (is_full_suite_run(run))
            m_full_suites.insert(make_suite_key(info));
    }

    void set_unexecuted_lines() {
        MethodReader reader(m_range);
        for (auto& [method, line_coverage] : m_line_coverage) {
            if (line_coverage.has_misses())
                method->unexecuted_lines =
                    line_coverage.list_missed_changed_lines(method->unit(), reader.read(*method));
        }
    }

    /// Turns each executed method with a changed closure that no run executed into a gap.
    void apply_closure_coverage() {
        for (const auto& [method, coverage] : m_closure_coverage) {
            if (!method->tested() || coverage.get_unexecuted().empty())
                continue;
            method->stages.clear();
            method->cause = GapCause::nested_not_executed;
            for (const std::uint32_t index : coverage.get_unexecuted())
                method->unexecuted_lines.push_back(method->unit().line + method->unit().closures[index].body_line);
            sort_distinct(method->unexecuted_lines);
        }
    }

private:
    std::uint32_t get_stage_index(const std::string& stage) {
        std::vector<std::string>& stages = m_analysis.stages;
        if (!is_listed(stages, stage))
            stages.push_back(stage);
        return static_cast<std::uint32_t>(std::ranges::find(stages, stage) - stages.begin());
    }

    bool has_unexecuted_closure(Method* method) const {
        const auto coverage = m_closure_coverage.find(method);
        return coverage != m_closure_coverage.end() && !coverage->second.get_unexecuted().empty();
    }

    bool needs_line_coverage(Method* method) const {
        const auto line_coverage = m_line_coverage.find(method);
        return line_coverage == m_line_coverage.end() || line_coverage->second.is_incomplete();
    }

    std::vector<Method*> find_candidate_methods(const RunInfo& info, std::uint32_t stage) {
        std::vector<Method*> methods;
        for (Method* method : m_changed) {
            if (!is_listed(method->stages, stage) || has_unexecuted_closure(method) ||
                (info.kind == RunKind::imported && needs_line_coverage(method)) ||
                (m_lists_test_names && method->tests.size() < max_names_per_changed_method))
                methods.push_back(method);
        }
        if (!methods.empty() && m_timeline.precedes_changes(get_observed_revision(info)))
            methods.clear();
        if (!m_unchanged.empty() && !m_full_suites.contains(make_suite_key(info)))
            add_unchanged_methods(info, stage, methods);
        return methods;
    }

    /// Most runs execute little of a large system, so whole files are ruled out first.
    void add_unchanged_methods(const RunInfo& info, std::uint32_t stage, std::vector<Method*>& methods) {
        const std::vector<FileEntry>& recorded = m_repository.get_reparsed_snapshot(info).files();
        const std::vector<bool> executed = find_executed_files(m_repository.run(info), recorded.size());
        std::size_t index = 0;
        for (const std::vector<Method*>& file : m_unchanged) {
            const FileEntry& current = *file.front()->location.file;
            while (index < recorded.size() && recorded[index].path < current.path)
                ++index;
            if (index < recorded.size() && recorded[index] == current && !executed[index])
                continue;
            std::ranges::copy_if(file, std::back_inserter(methods),
                                 [&](const Method* method) { return !is_listed(method->stages, stage); });
        }
    }

    /// Drops the methods that the run did not see as they are, and returns the others' ids in its snapshot.
    std::vector<UnitId> map_methods_to_run(const RunInfo& info, std::vector<Method*>& methods) {
        const Snapshot& reparsed = m_repository.get_reparsed_snapshot(info);
        const Snapshot& stored = m_repository.snapshot(info);
        m_finder.set_old_snapshot(reparsed);
        std::vector<UnitId> run_units;
        for (Method* method : methods) {
            auto run_unit = m_finder.find_equivalent(method->location);
            if (run_unit && &reparsed != &stored)
                run_unit = find_stored_unit(stored, run_unit->file, *reparsed.get_unit(*run_unit).unit());
            if (run_unit) {
                methods[run_units.size()] = method;
                run_units.push_back(*run_unit);
            }
        }
        methods.resize(run_units.size());
        return run_units;
    }

    static ObservedRevision get_observed_revision(const RunInfo& info) {
        return {info.commit, info.commit_time, info.edited};
    }

    /// Returns why `run`, whose snapshot has `method` unchanged, does not count for it.
    std::optional<GapCause> find_gap_cause(const Run& run, const Method& method, UnitId run_unit,
                                           const Executors& executors) {
        if (executors.count == 0) {
            const bool measured = std::ranges::binary_search(run.measured, run_unit.file);
            return measured ? GapCause::not_executed : GapCause::unmeasured;
        }
        const Validity validity = method.changed()
                                      ? m_timeline.check_validity(get_observed_revision(run.info), method.location)
                                      : Validity::current;
        if (validity == Validity::current)
            return std::nullopt;
        return validity == Validity::unknown ? GapCause::shallow : GapCause::restored;
    }

    void add_tests(Method& method, const Executors& executors) {
        method.test_count = std::max(method.test_count, executors.count);
        const std::size_t limit = method.changed() ? max_names_per_changed_method : max_names_per_unchanged_method;
        for (std::size_t index = 0; index < executors.names.size() && method.tests.size() < limit; ++index) {
            const auto next = static_cast<std::uint32_t>(m_analysis.test_names.size());
            const auto [known, is_new] = m_test_indexes.try_emplace(hash_bytes(executors.names[index]), next);
            if (is_new)
                m_analysis.test_names.emplace_back(executors.names[index]);
            if (!is_listed(method.tests, known->second))
                method.tests.push_back(known->second);
        }
    }

    void add_lines(Method& method, const RunInfo& info, UnitId run_unit) {
        const std::vector<LineCoverage>& files = m_repository.run(info).lines;
        const auto lines =
            std::ranges::find_if(files, [&](const LineCoverage& file) { return file.file == run_unit.file; });
        if (lines == files.end())
            return;
        const Snapshot& executed = m_repository.snapshot(info);
        const bool is_same_file = executed.files()[run_unit.file].blob == method.location.file->blob;
        const Unit& recorded =
            is_same_file ? method.unit() : executed.version(run_unit.file)->outline->units.at(run_unit.unit);
        m_line_coverage[&method].add(method.unit(), recorded, *lines);
    }

    StoredRunRepository& m_repository;
    const Range& m_range;
    Timeline& m_timeline;
    bool m_lists_test_names;
    GapAnalysis& m_analysis;
    EquivalentUnitFinder m_finder;
    std::vector<Method*> m_changed;
    std::vector<std::vector<Method*>> m_unchanged; ///< By file.
    std::map<Method*, MethodLineCoverage> m_line_coverage;
    std::map<Method*, ClosureCoverage> m_closure_coverage;
    std::unordered_map<Hash, std::uint32_t> m_test_indexes;
    std::set<std::string> m_full_suites; ///< Their older runs have nothing to add on unchanged code.
};

} // namespace

void aggregate_coverage(StoredRunRepository& repository, const Range& range, Timeline& timeline, const GapQuery& query,
                        GapAnalysis& analysis) {
    CoverageAggregator aggregator(repository, range, timeline, query.scope, analysis);
    for (const RunInfo& info : repository.runs()) {
        if (query.stages.empty() || is_listed(query.stages, info.stage))
            aggregator.add_run(info);
    }
    aggregator.set_unexecuted_lines();
    aggregator.apply_closure_coverage();
    for (const std::string& stage : query.stages) {
        if (!is_listed(analysis.stages, stage))
            analysis.notes.push_back("No run has the stage \"" + stage + "\".");
    }
}

} // namespace whichtests
