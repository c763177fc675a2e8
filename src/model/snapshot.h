#pragma once

#include "model/object_id.h"
#include "model/outline.h"
#include "model/roles.h"

#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

namespace whichtests {

/// The index of a file in one snapshot. It converts to an integer for indexing, but no integer converts to it.
enum FileId : std::uint32_t {};

constexpr FileId to_file_id(std::size_t index) {
    return static_cast<FileId>(index);
}

/// A unit in one snapshot: its file, and its index in that file's outline.
struct UnitId {
    FileId file{};
    std::uint32_t unit = 0;
    auto operator<=>(const UnitId&) const = default;
};

enum class FileMode : std::uint8_t { regular, executable, link, submodule };

struct FileEntry {
    std::string path; ///< From the repository's root, with `/`.
    ObjectId blob{};  ///< Git need not have it: the content may never have been committed.
    FileMode mode = FileMode::regular;
    bool operator==(const FileEntry&) const = default;
};

/// One version of a file, with what is known of it.
struct FileVersion : FileEntry {
    OutlinePtr outline{}; ///< Null unless it is a source file.
    Role role = Role::production;
};

using FilePtr = std::shared_ptr<const FileVersion>;

/// A unit of a file, or a whole file. False if it is null, like the old version of an added unit.
struct UnitRef {
    FilePtr file;
    std::int32_t index = -1; ///< Into the outline's units; -1 for the whole file.

    explicit operator bool() const { return file != nullptr; }
    const std::string& path() const { return file->path; }
    /// Null for a whole file.
    const Unit* unit() const { return index < 0 ? nullptr : &file->outline->units[static_cast<std::size_t>(index)]; }
};

/// Where a snapshot's files get their content from: git, the disk or the store.
class ContentSource {
public:
    virtual ~ContentSource() = default;
    /// One for each file, null for those that are not source.
    virtual std::vector<OutlinePtr> outlines(std::span<const FileEntry* const> files) = 0;
    /// Without a byte order mark. Nothing where the text is not on this machine, as for another machine's run.
    virtual std::optional<std::string> text(const FileEntry& file) = 0;
};

/// Every file of a commit, of the working tree or of the tree that a run executed. Outlines load on first use, so
/// only one thread may use a snapshot at a time, except for text() and for versions that are loaded.
class Snapshot {
public:
    Snapshot(std::vector<FileEntry> files, std::shared_ptr<ContentSource> contents,
             std::shared_ptr<const RoleClassifier> roles);
    /// A snapshot of versions that are loaded already. It reads text through `source`, and has neither text nor
    /// roles() if that is null.
    Snapshot(std::vector<FilePtr> versions, const Snapshot* source);

    /// Sorted by path. A FileId is an index into this list.
    const std::vector<FileEntry>& files() const { return m_files; }
    auto file_ids() const { return std::views::iota(0UZ, m_files.size()) | std::views::transform(to_file_id); }
    std::optional<FileId> find(std::string_view path) const;
    const FilePtr& version(FileId file) const;
    /// The whole file if its outline has no such unit.
    UnitRef get_unit(UnitId id) const;
    /// `unit` must be a unit of this snapshot.
    UnitId get_unit_id(const UnitRef& unit) const {
        return {find(unit.path()).value(), static_cast<std::uint32_t>(unit.index)};
    }
    /// Loads many versions at once, on all cores: far quicker than version() on each.
    void load(std::span<const FileId> files) const;
    /// The version of each file, in the order of files().
    const std::vector<FilePtr>& all_versions() const;
    std::optional<std::string> text(FileId file) const {
        return m_contents ? m_contents->text(m_files[file]) : std::nullopt;
    }
    const RoleClassifier& roles() const { return *m_roles; }
    /// Equal for snapshots with equal files.
    Hash digest() const;

private:
    std::vector<FileEntry> m_files;
    std::shared_ptr<ContentSource> m_contents;
    std::shared_ptr<const RoleClassifier> m_roles;
    mutable std::vector<FilePtr> m_versions;
};

} // namespace whichtests
