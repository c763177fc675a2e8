#include "cli/checkup.h"

#include "cli/range_options.h"
#include "store/stored_run_repository.h"
#include "util/error.h"
#include "util/text.h"

#include <format>

#include <ctime>
#include <set>

namespace whichtests {
namespace {

using Checks = std::vector<Check>;

constexpr std::int64_t seconds_a_day = std::int64_t{24} * 60 * 60;

Checks check_checkout(Workspace& workspace) {
    const Repository& repository = workspace.repository();
    const std::string version(trim(repository.run_git({"version"})));
    Checks checks = {{Verdict::fine, std::format("{}{}, {}", repository.root().empty() ? "bare" : repository.root(),
                                                 repository.is_partial() ? ", a partial clone" : "", version)}};
    if (repository.is_shallow())
        checks.push_back({Verdict::advice, "the clone is shallow: enough for `run` and `impacted`, not for history",
                          std::string(deepen_hint)});
    return checks;
}

Checks check_settings(Workspace& workspace) {
    workspace.settings();
    const bool present = workspace.working_tree().find(Settings::file_name).has_value();
    return {{Verdict::fine, present ? std::string(Settings::file_name) : "the defaults"}};
}

Checks check_base(Workspace& workspace) {
    try {
        return {{Verdict::fine, format_range(resolve_range(workspace, {}))}};
    } catch (const Error& error) {
        return {{Verdict::advice, error.what(), error.hint()}};
    }
}

Checks check_source(Workspace& workspace) {
    std::map<std::string, std::size_t> languages;
    std::vector<std::string> unclean;
    std::size_t tests = 0;
    for (const FilePtr& file : workspace.working_tree().all_versions()) {
        if (!file->outline || file->role == Role::vendored)
            continue;
        ++languages[file->outline->language];
        if (!file->outline->problem.empty())
            unclean.push_back(file->path);
        for (const Unit& unit : file->outline->units)
            tests += is_test_case(file->role, unit) ? 1 : 0;
    }
    std::vector<std::string> parts;
    parts.reserve(languages.size() + 1);
    for (const auto& [language, files] : languages)
        parts.push_back(format_count(files, language + " file"));
    parts.push_back(format_count(tests, "test"));
    Checks checks = {{Verdict::fine, join(parts, ", ")}};
    if (tests == 0)
        checks.front() = {Verdict::advice, join(parts, ", "), "If there are tests, name their paths in paths.test."};
    if (!unclean.empty())
        checks.push_back(
            {Verdict::advice,
             std::format("{} did not parse cleanly, such as {}", format_count(unclean.size(), "file"), unclean.front()),
             "Any edit of such a file counts as a change."});
    return checks;
}

Checks check_store(Workspace& workspace) {
    RunStore& store = workspace.run_store();
    const auto repository = workspace.open_run_repository(store.get_object_source(), {});
    const std::vector<Hash> runs = store.list_run_ids();
    for (const Hash run : runs)
        repository->check(run);
    constexpr std::size_t many_runs = 500;
    const std::string text = std::format("{} in {}", format_count(runs.size(), "run"), workspace.store_directory());
    if (runs.size() > many_runs)
        return {{Verdict::advice, text, "`whichtests gc` drops the runs that no answer rests on."}};
    return {{Verdict::fine, text}};
}

std::string guess_test_command(const Snapshot& files) {
    for (const auto& [file, command] : {std::pair("mvnw", "./mvnw test"),
                                        {"pom.xml", "mvn test"},
                                        {"gradlew", "./gradlew test"},
                                        {"build.gradle", "gradle test"},
                                        {"build.gradle.kts", "gradle test"},
                                        {"go.mod", "go test ./..."},
                                        {"CMakeLists.txt", "ctest --test-dir build"},
                                        {"package.json", "npm test"},
                                        {"pyproject.toml", "pytest"},
                                        {"setup.py", "pytest"}})
        if (files.find(file))
            return command;
    return "YOUR TEST COMMAND";
}

Checks check_runs(Workspace& workspace) {
    constexpr std::int64_t stale_days = 14;
    Checks checks;
    std::set<std::tuple<std::string, std::string, std::string>> seen;
    for (const RunInfo& info : workspace.get_run_repository().runs()) {
        if (!seen.emplace(info.runner, info.directory, info.stage).second)
            continue;
        const std::int64_t days =
            std::max<std::int64_t>(0, (std::time(nullptr) - info.time / 1'000'000) / seconds_a_day);
        const bool stale = days > stale_days && info.kind == RunKind::recorded;
        checks.push_back(
            {stale ? Verdict::advice : Verdict::fine,
             std::format("{}{}{}, stage {}: {}, last {}", info.runner, info.directory.empty() ? "" : " in ",
                         info.directory, info.stage, format_count(info.test_count, "test"),
                         days == 0 ? "today" : format_count(static_cast<std::size_t>(days), "day") + " ago"),
             stale ? "Refresh it with `whichtests run --all`, or with `whichtests pull`." : ""});
    }
    if (checks.empty())
        checks.push_back({Verdict::advice, "nothing yet, so every test is selected and every change is a gap",
                          std::format("Run `whichtests run -- {}`, or `whichtests pull`.",
                                      guess_test_command(workspace.working_tree()))});
    return checks;
}

} // namespace

std::vector<Check> check_set_up(Workspace& workspace) {
    Checks all;
    std::set<std::string> failures;
    for (const auto& [topic, examine] : {std::pair("checkout", &check_checkout),
                                         {"settings", &check_settings},
                                         {"change", &check_base},
                                         {"source", &check_source},
                                         {"store", &check_store},
                                         {"recorded", &check_runs}}) {
        Checks checks;
        try {
            checks = examine(workspace);
        } catch (const Error& error) {
            checks = {{Verdict::problem, error.what(), error.hint()}};
        }
        for (Check& check : checks) {
            check.topic = topic;
            if (failures.insert(check.text).second) // One fault can fail several checks.
                all.push_back(std::move(check));
        }
    }
    return all;
}

} // namespace whichtests
