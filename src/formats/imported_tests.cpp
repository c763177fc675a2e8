#include "formats/imported_tests.h"

#include "util/paths.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

bool declares_shared_fixture(const Snapshot& snapshot, std::optional<FileId> file) {
    const std::string text = file ? snapshot.text(*file).value_or("") : "";
    const auto markers = {"scope=",      "scope =",      "setUpClass",    "setUpModule",
                          "setup_class", "setup_module", "pytest_plugins"};
    return std::ranges::any_of(markers, [&](const char* marker) { return contains(text, marker); });
}

} // namespace

void ImportedTests::add(const ToolReport& report, const ImportedCoverage& coverage, std::string_view report_directory) {
    if (!report.before_tests.empty())
        coverage.add_to(m_shared[""], report.before_tests);
    for (const ReportedTest& test : report.tests) {
        TestResult located = m_locator.locate(split_test_name(test), report_directory);
        if (located.id.empty())
            continue;
        Entry& entry = m_entries[located.id];
        if (!entry.result.file)
            entry.result = std::move(located);
        if (test.outcome)
            entry.outcome = combine_outcomes(entry.outcome, *test.outcome);
        entry.seconds_by_format[report.format] += test.seconds;
        entry.may_be_label = entry.may_be_label && report.names_may_be_labels && !entry.result.file;
        if (!test.has_coverage)
            continue;
        TestDependencies& dependencies = entry.dependency_set ? *entry.dependency_set : entry.dependency_set.emplace();
        coverage.add_to(dependencies, test.executed);
        if (test.set_up.empty())
            continue;
        // Coverage credits a shared fixture to the first test that asks for it.
        const auto scope = entry.result.file ? get_fixture_scope(*entry.result.file) : std::string();
        coverage.add_to(scope ? m_shared[*scope] : dependencies, test.set_up);
    }
}

const std::optional<std::string>& ImportedTests::get_fixture_scope(FileId test_file) {
    const auto [entry, is_new] = m_fixture_scopes.try_emplace(test_file);
    std::string_view path = m_snapshot.files()[test_file].path;
    if (is_new && declares_shared_fixture(m_snapshot, test_file))
        entry->second = path;
    while (is_new && !path.empty()) {
        path = get_parent_directory(path);
        if (declares_shared_fixture(m_snapshot, m_snapshot.find(join_path(path, "conftest.py"))))
            entry->second = path;
    }
    return entry->second;
}

void ImportedTests::copy_previous_outcomes(RunRepository& previous_runs) {
    auto missing = std::ranges::count_if(m_entries, [](const auto& entry) { return !entry.second.outcome; });
    for (const RunInfo& info : previous_runs.runs()) {
        if (missing == 0 || info.test_count == 0)
            continue;
        for (const TestResult& test : previous_runs.run(info).tests) {
            const auto entry = m_entries.find(test.id);
            if (entry == m_entries.end() || entry->second.outcome || test.outcome == Outcome::unfinished)
                continue;
            entry->second.outcome = test.outcome == Outcome::failed ? Outcome::failed : Outcome::passed;
            entry->second.seconds_by_format[info.runner] = test.seconds;
            entry->second.may_be_label = false;
            --missing;
        }
    }
}

std::size_t ImportedTests::move_into(Run& run, RunRepository& previous_runs) {
    copy_previous_outcomes(previous_runs);
    if (std::ranges::count_if(m_entries, [](const auto& entry) { return entry.second.dependency_set.has_value(); }) ==
        1)
        std::erase_if(m_entries, [](const auto& entry) { return entry.second.may_be_label; });

    std::vector<std::pair<std::string_view, std::uint32_t>> shared;
    for (auto& [scope, dependencies] : m_shared) {
        dependencies.label = scope.empty() ? "the set-up of all tests" : "the fixtures of " + scope;
        shared.emplace_back(scope, run.dependency_sets.size());
        run.dependency_sets.push_back(std::move(dependencies));
    }
    std::size_t assumed = 0;
    for (auto& [id, entry] : m_entries) {
        TestResult& test = run.tests.emplace_back(std::move(entry.result));
        assumed += entry.outcome ? 0 : 1;
        test.outcome = entry.outcome.value_or(Outcome::passed);
        for (const auto& [format, seconds] : entry.seconds_by_format)
            test.seconds = std::max(test.seconds, seconds);
        if (!entry.dependency_set)
            continue;
        for (const auto& [scope, index] : shared)
            if (!test.file || is_within(m_snapshot.files()[*test.file].path, scope))
                entry.dependency_set->uses.push_back(index);
        test.dependency_set = run.dependency_sets.size();
        run.dependency_sets.push_back(std::move(*entry.dependency_set));
    }
    return assumed;
}

} // namespace whichtests
