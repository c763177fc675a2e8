#pragma once

#include "model/snapshot.h"

#include <span>
#include <vector>

namespace whichtests {

struct SideFile;

/// A unit on one side of a comparison.
struct SideUnit {
    const Unit* unit = nullptr;
    SideFile* file = nullptr;
    SideUnit* parent = nullptr;
    SideUnit* match = nullptr; ///< What it is on the other side.

    const Unit* operator->() const { return unit; }
    UnitRef get_ref() const;
    /// Its name within its type.
    std::string_view get_relative_name() const;
};

struct SideFile {
    FilePtr version;
    SideFile* match = nullptr;
    std::vector<SideUnit> units{};

    const std::string& path() const { return version->path; }
    /// The file must be a source file.
    const Outline& outline() const { return *version->outline; }
    bool is_moved() const { return match != nullptr && match->path() != path(); }
};

/// The old or the new versions of the files that differ. Its parts point at each other, so it cannot be copied.
class Side {
public:
    explicit Side(const std::vector<FilePtr>& versions);
    Side(const Side&) = delete;
    Side& operator=(const Side&) = delete;

    /// Sorted by path.
    std::span<SideFile> files() { return m_files; }
    std::span<const SideFile> files() const { return m_files; }
    const SideFile* find(std::string_view path) const;

private:
    std::vector<SideFile> m_files;
};

template <class Item>
void set_match(Item& before, Item& after) {
    before.match = &after;
    after.match = &before;
}

/// Whether a unit with a match stays where it was: in the same type, or at the top of the same file, whatever
/// became of the names of those.
bool stays_in_container(const SideUnit& unit);

} // namespace whichtests
