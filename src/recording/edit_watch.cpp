#include "recording/edit_watch.h"

#include "recording/dependencies.h"
#include "util/file_time.h"
#include "util/paths.h"

#include <algorithm>
#include <set>

namespace whichtests {

EditWatch::EditWatch(const Snapshot& before, std::string root) : m_before(before), m_root(std::move(root)) {
    before.all_versions(); // Outlines must come from the files as they are now.
    for (const FileId file : before.file_ids())
        m_times.push_back(get_write_time(file));
}

/// The modification time reveals a reverted edit. It is ignored for files that builds and tests regenerate.
std::int64_t EditWatch::get_write_time(FileId file) const {
    const auto& version = *m_before.version(file);
    if (!version.outline || version.role == Role::generated)
        return 0;
    return get_modification_time(join_path(m_root, version.path)).value_or(0);
}

std::vector<FileId> EditWatch::find_edited_files(const Snapshot& after) const {
    std::vector<FileId> edited;
    for (const FileId file : m_before.file_ids()) {
        const auto& entry = m_before.files()[file];
        const auto now = after.find(entry.path);
        if (!now || after.files()[*now].blob != entry.blob || get_write_time(file) != m_times[file])
            edited.push_back(file);
    }
    return edited;
}

std::vector<std::string> invalidate_coverage(Run& run, const Snapshot& executed, const std::vector<FileId>& files) {
    if (files.empty())
        return {};
    std::vector<bool> edited(executed.files().size());
    for (const auto file : files)
        edited[file] = true;
    std::set<std::string> used_paths;
    const auto is_edited = [&](std::optional<FileId> file) {
        if (file && edited[*file])
            used_paths.insert(executed.files()[*file].path);
        return file && edited[*file];
    };
    std::vector<bool> is_invalid;
    for (auto& dependencies : run.dependency_sets) {
        const auto loads = std::ranges::count_if(dependencies.loaded, is_edited);
        const auto reads = std::ranges::count_if(
            dependencies.reads, [&](const std::string& path) { return is_edited(executed.find(path)); });
        is_invalid.push_back(loads + reads > 0);
        std::erase_if(dependencies.executed, [&](UnitId unit) { return edited[unit.file]; });
    }
    propagate_to_users(run, is_invalid);
    for (auto& test : run.tests)
        if (test.outcome != Outcome::failed && test.dependency_set &&
            (is_invalid[*test.dependency_set] || is_edited(test.file)))
            test.outcome = Outcome::unfinished;
    std::erase_if(run.measured, [&](FileId file) { return edited[file]; });
    return {used_paths.begin(), used_paths.end()};
}

} // namespace whichtests
