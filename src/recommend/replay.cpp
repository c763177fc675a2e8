#include "recommend/replay.h"

#include <algorithm>

namespace whichtests {
namespace {

constexpr std::size_t max_source_files = 20;
constexpr std::ptrdiff_t max_methods = 10;
constexpr std::ptrdiff_t max_tests = 5;

bool is_eligible(std::span<const Edit> edits) {
    const auto tests =
        std::ranges::count_if(edits, [](const Edit& edit) { return edit.kind == ChangeKind::modified && edit.test; });
    const auto methods = std::ranges::count_if(
        edits, [](const Edit& edit) { return edit.kind == ChangeKind::modified && !edit.test && !edit.helper; });
    return tests >= 1 && tests <= max_tests && methods >= 1 && methods <= max_methods;
}

/// For languages whose tests share a file with the code: the units stay, so that indexes are valid, but are emptied.
OutlinePtr remove_test_code(const Outline& outline) {
    auto blanked = std::make_shared<Outline>(outline);
    for (Unit& unit : blanked->units)
        if (unit.has(UnitFlag::test_only)) {
            unit = {
                {.kind = UnitKind::statement, .parent = unit.parent, .begin = unit.begin, .end = unit.begin}, {}, {}};
            unit.set(UnitFlag::test_only);
        }
    return blanked;
}

/// The production source files of `commit`, without their test code, and all other files of `parent`.
Snapshot apply_production_changes(const Snapshot& parent, const Snapshot& commit) {
    const auto is_production = [&](const FileEntry& file) {
        return !detect_language(file.path).empty() && parent.roles().classify(file.path, nullptr) != Role::test;
    };
    std::vector<FilePtr> versions = parent.all_versions();
    std::erase_if(versions, [&](const FilePtr& file) { return is_production(*file); });
    for (const FileId id : commit.file_ids()) {
        const FileEntry& file = commit.files()[id];
        if (!is_production(file))
            continue;
        if (const auto old = parent.find(file.path); old && parent.files()[*old] == file) {
            versions.push_back(parent.version(*old));
            continue;
        }
        FileVersion version = *commit.version(id);
        version.outline = version.outline ? remove_test_code(*version.outline) : nullptr;
        versions.push_back(std::make_shared<const FileVersion>(std::move(version)));
    }
    return {std::move(versions), &commit};
}

} // namespace

std::optional<Replay> replay_commit(Workspace& workspace, const History& history, std::uint32_t commit) {
    if (history.get_parents(commit).size() != 1 || !is_eligible(history.get_commit_edits(commit)))
        return std::nullopt;
    const Repository& repository = workspace.repository();
    const ObjectId& id = history.commits()[commit];
    const ObjectId& parent = history.commits()[history.get_parents(commit).front()];
    std::vector<FileEdit> edits = repository.edits(repository.commit(parent).tree, repository.commit(id).tree);
    std::erase_if(edits, [](const FileEdit& edit) { return detect_language(edit.after.path).empty(); });
    if (edits.size() > max_source_files)
        return std::nullopt;

    const Snapshot& before = workspace.snapshot(parent);
    const Snapshot& real = workspace.snapshot(id);
    Replay replay{parent, &before, apply_production_changes(before, real)};
    for (const Change& change : compare(before, real).changes)
        if (change.kind == ChangeKind::modified && change.before.unit() != nullptr &&
            is_test_case(change.before.file->role, *change.before.unit()))
            replay.modified_tests.push_back(change.before);
    if (replay.modified_tests.empty())
        return std::nullopt;
    replay.comparison = compare(before, replay.after);
    return replay;
}

} // namespace whichtests
