#pragma once

#include "history/record.h"
#include "model/commit.h"

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

namespace whichtests {

/// From one commit on, a key stands for a lineage.
struct Binding {
    static constexpr std::uint32_t none = UINT32_MAX;

    FunctionKey key = 0;
    Lineage lineage = 0;
    std::uint32_t commit = none;   ///< `none` if the function is older than the range.
    std::uint32_t previous = none; ///< The binding of the same key that was made before this one.
    std::uint32_t padding = 0;
};

/// The records of commits, joined into lineages. It only ever grows at its end, and nothing in it depends on later
/// commits. So a log that is truncated to a commit and extended again equals one that was built at once.
class Log {
public:
    /// Its parents must come first, unless they are outside the range.
    void append(const Commit& commit, const CommitRecord& record);
    /// Keeps the first `count` commits, of which the last must descend from all others.
    void truncate(std::uint32_t count);

    std::uint32_t size() const { return static_cast<std::uint32_t>(m_ids.size()); }
    const std::vector<ObjectId>& ids() const { return m_ids; }
    std::optional<std::uint32_t> find(const ObjectId& id) const;
    std::int64_t get_time(std::uint32_t commit) const { return m_rows[commit].time; }
    std::span<const std::uint32_t> get_parents(std::uint32_t commit) const;
    bool is_ancestor(std::uint32_t ancestor, std::uint32_t descendant) const;
    /// For each commit, whether it is `head` or one of its ancestors.
    std::vector<bool> mark_ancestors(std::uint32_t head) const;
    bool is_shallow(std::uint32_t commit) const { return m_rows[commit].shallow != 0; }
    ParseCounts get_parse_counts(std::uint32_t commit) const { return m_rows[commit].parses; }

    std::size_t get_lineage_count() const { return m_latest_keys.size(); }
    const std::vector<Edit>& edits() const { return m_edits; }
    std::span<const Edit> get_commit_edits(std::uint32_t commit) const;
    const std::vector<Link>& links() const { return m_links; }
    const std::vector<Binding>& bindings() const { return m_bindings; }

    /// The lineage that a key stands for, by the newest of the commits for which `visible` holds.
    template <class Visible>
    std::optional<Lineage> find_lineage(FunctionKey key, const Visible& visible) const {
        std::optional<Lineage> original;
        for (std::uint32_t index = find_newest_binding(key); index != Binding::none;
             index = m_bindings[index].previous) {
            if (m_bindings[index].commit == Binding::none)
                original = m_bindings[index].lineage;
            else if (visible(m_bindings[index].commit))
                return m_bindings[index].lineage;
        }
        return original;
    }

    /// The tables in their memory layout, for this machine's cache.
    std::string encode() const;
    static Log decode(std::string_view bytes);

private:
    /// The lengths of the tables after a commit.
    struct Row {
        std::int64_t time = 0;
        std::uint32_t parents = 0;
        std::uint32_t edits = 0;
        std::uint32_t links = 0;
        std::uint32_t bindings = 0;
        std::uint32_t lineages = 0;
        std::uint32_t ancestor_prefix = 0; ///< All commits below this are its ancestors.
        std::uint32_t head_count = 0;      ///< The commits up to here that have no child up to here.
        std::uint32_t shallow = 0;
        ParseCounts parses{};
    };

    Row get_previous_row(std::uint32_t commit) const { return commit == 0 ? Row{} : m_rows[commit - 1]; }
    Row join_parents(const Commit& commit);
    std::vector<Lineage> follow_steps(const Commit& commit, const std::vector<Step>& steps);
    Lineage find_old_lineage(FunctionKey key, std::optional<std::uint32_t> parent);
    Lineage find_added_lineage(FunctionKey key);
    Lineage create_lineage();
    void bind(FunctionKey key, Lineage lineage, std::uint32_t commit);
    std::uint32_t find_newest_binding(FunctionKey key) const;
    void rebuild_lookups();

    std::vector<ObjectId> m_ids;
    std::vector<Row> m_rows;
    std::vector<std::uint32_t> m_parents;
    std::vector<Edit> m_edits;
    std::vector<Link> m_links;
    std::vector<Binding> m_bindings;

    // Lookups, which follow from the tables above.
    std::unordered_map<ObjectId, std::uint32_t> m_indexes;
    std::unordered_map<FunctionKey, std::uint32_t> m_newest_bindings;
    std::vector<FunctionKey> m_latest_keys; ///< By lineage.
    std::vector<bool> m_has_child;
};

} // namespace whichtests
