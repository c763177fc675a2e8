#include "runners/execution.h"

#include "recording/events.h"
#include "recording/run_builder.h"
#include "recording/shared_state.h"
#include "recording/spawns.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <format>

namespace whichtests {

Execution::Execution(Workspace& workspace, std::vector<std::string> command)
    : m_workspace(workspace), m_watch(workspace.working_tree(), workspace.repository().root()),
      m_head(workspace.repository().head().value_or(ObjectId{})) {
    const auto scratch = get_real_path(m_scratch.path());
    m_plan = {.command = std::move(command),
              .root = workspace.repository().root(),
              .scratch_directory = join_path(scratch, "work"),
              .events_directory = join_path(scratch, "events"),
              .cache_directory = join_path(get_real_path(workspace.store_directory()), "runners"),
              .snapshot = &workspace.working_tree()};
    for (const auto& directory : {m_plan.scratch_directory, m_plan.events_directory, m_plan.cache_directory})
        make_directories(directory);
    for (const auto& file : workspace.working_tree().all_versions()) {
        (file->outline ? m_plan.sources : m_plan.other_files).push_back(file->path);
        if (!file->outline)
            continue;
        for (const auto& unit : file->outline->units)
            if (unit.is_function() && unit.has(UnitFlag::keeps_state))
                m_plan.caches.push_back({file->path, unit.line, unit.end_line});
    }
}

Run Execution::finish_run(Recording& recording, const std::vector<std::string>& languages, bool interrupted,
                          const RecordedScope& command_inputs) {
    consume_event_files(m_plan.events_directory, recording);
    if (!command_inputs.variables.empty() || !command_inputs.reads.empty()) {
        const ScopeIndex scope = recording.add_scope("");
        recording.scopes[scope] = command_inputs;
        for (const RecordedTest& test : recording.tests)
            recording.scopes[test.scope].uses.push_back(scope);
    }
    resolve_spawns(recording, m_plan.root);
    link_state_readers(recording);
    const auto& executed = m_workspace.working_tree();
    FileLocator files(executed, m_plan.root);
    auto run = build_run(recording, executed, files, interrupted);
    for (const FileId file : executed.file_ids()) {
        const auto& outline = executed.version(file)->outline;
        if (outline && std::ranges::contains(languages, outline->language))
            run.measured.push_back(file);
    }
    m_notes.assign(recording.notes.begin(), recording.notes.end());
    for (const auto& path :
         invalidate_coverage(run, executed, m_watch.find_edited_files(m_workspace.scan_working_tree())))
        m_notes.push_back(path + " was edited during the run, and is not credited with it");
    if (const auto stale = invalidate_coverage(run, executed, files.get_stale_files()); !stale.empty())
        m_notes.push_back(
            std::format("the installed copy that ran differs in {}, such as {}. No test that used one counts "
                        "as passed: install the project again, preferably in editable mode",
                        format_count(stale.size(), "file"), stale.front()));
    run.info.commit = m_head;
    run.info.edited = m_workspace.snapshot(m_head).digest() != executed.digest();
    return run;
}

} // namespace whichtests
