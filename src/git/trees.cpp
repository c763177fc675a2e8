#include "git/file_mode.h"
#include "git/libgit2.h"
#include "git/repository.h"
#include "util/error.h"
#include "util/paths.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Reads the entries of a tree object, each "MODE NAME\0ID".
class TreeCursor {
public:
    TreeCursor(const Repository& repository, const ObjectId& tree) {
        if (!tree.is_none())
            m_remaining = m_object.emplace(repository, tree).bytes();
        advance();
    }

    bool is_at_end() const { return m_entry.empty(); }
    std::string_view entry() const { return m_entry; }
    std::string_view mode() const { return m_entry.substr(0, m_entry.find(' ')); }
    bool is_directory() const { return mode() == "40000" || mode() == "040000"; }
    ObjectId id() const { return ObjectId::from_raw(m_entry.substr(m_entry.size() - ObjectId::size)); }
    std::string_view name() const {
        const std::string_view head = m_entry.substr(0, m_entry.size() - ObjectId::size - 1);
        return head.substr(head.find(' ') + 1);
    }
    /// Git sorts a directory as if its name ended in a slash.
    std::string get_sort_key() const { return std::string(name()) + (is_directory() ? "/" : ""); }

    void advance() {
        const std::size_t end = m_remaining.find('\0');
        const bool is_complete = end != std::string_view::npos && end + 1 + ObjectId::size <= m_remaining.size();
        m_entry = m_remaining.substr(0, is_complete ? end + 1 + ObjectId::size : 0);
        m_remaining.remove_prefix(m_entry.size());
    }

private:
    std::optional<RawObject> m_object;
    std::string_view m_remaining;
    std::string_view m_entry;
};

class TreeDiff {
public:
    explicit TreeDiff(const Repository& repository) : m_repository(repository) {}

    void walk(const ObjectId& old_tree, const ObjectId& new_tree, const std::string& directory) {
        constexpr std::size_t max_path_size = 4096;
        if (directory.size() > max_path_size)
            throw Error("a commit has a path of more than 4,096 bytes", "Choose a range of commits without it.");
        TreeCursor before(m_repository, old_tree);
        TreeCursor after(m_repository, new_tree);
        while (!before.is_at_end() || !after.is_at_end()) {
            int order = 0;
            if (before.entry() != after.entry()) {
                order = before.is_at_end()  ? 1
                        : after.is_at_end() ? -1
                                            : before.get_sort_key().compare(after.get_sort_key());
                add(order <= 0 ? &before : nullptr, order >= 0 ? &after : nullptr, directory);
            }
            if (order <= 0)
                before.advance();
            if (order >= 0)
                after.advance();
        }
    }

    std::vector<FileEdit> edits;

private:
    void add(const TreeCursor* before, const TreeCursor* after, const std::string& directory) {
        const TreeCursor& either = before != nullptr ? *before : *after;
        const std::string path = join_path(directory, either.name());
        const auto make_entry = [&](const TreeCursor* side) {
            return side == nullptr ? FileEntry{path} : FileEntry{path, side->id(), parse_file_mode(side->mode())};
        };
        FileEdit edit{make_entry(before), make_entry(after)};
        if (either.is_directory())
            walk(edit.before.blob, edit.after.blob, path);
        else
            edits.push_back(std::move(edit));
    }

    const Repository& m_repository;
};

} // namespace

std::vector<FileEdit> Repository::edits(const ObjectId& old_tree, const ObjectId& new_tree) const {
    TreeDiff diff(*this);
    diff.walk(old_tree, new_tree, "");
    return std::move(diff.edits);
}

std::vector<FileEntry> Repository::files(const ObjectId& tree) const {
    std::vector<FileEntry> files;
    for (FileEdit& edit : edits({}, tree))
        files.push_back(std::move(edit.after));
    return files;
}

} // namespace whichtests
