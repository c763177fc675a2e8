#include "history/history.h"

#include "history/indexing.h"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <unordered_set>

namespace whichtests {

/// For each lineage, the positions in a table that concern it, in order. Built when it is first asked.
class LineageIndex {
public:
    /// `enumerate(add)` calls `add(lineage, position)` for the whole table.
    template <class Enumerate>
    std::span<const std::uint32_t> find_positions(Lineage lineage, std::size_t lineage_count,
                                                  const Enumerate& enumerate) {
        std::call_once(m_built, [&] {
            m_starts.resize(lineage_count + 2);
            enumerate([&](Lineage owner, std::uint32_t) { ++m_starts[owner + 2]; });
            std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
            m_positions.resize(m_starts.back());
            enumerate([&](Lineage owner, std::uint32_t position) { m_positions[m_starts[owner + 1]++] = position; });
        });
        return std::span(m_positions).first(m_starts[lineage + 1]).subspan(m_starts[lineage]);
    }

private:
    std::once_flag m_built;
    std::vector<std::uint32_t> m_starts;
    std::vector<std::uint32_t> m_positions;
};

namespace {

template <class Item>
std::vector<Item> select_included(const History& history, const std::vector<Item>& table,
                                  std::span<const std::uint32_t> positions) {
    std::vector<Item> items;
    items.reserve(positions.size());
    for (const std::uint32_t position : positions)
        if (history.includes(table[position].commit))
            items.push_back(table[position]);
    return items;
}

} // namespace

struct History::Shared {
    Log log;
    mutable LineageIndex edits;
    mutable LineageIndex links;
};

History::History(std::shared_ptr<const Shared> shared) : m_shared(std::move(shared)), m_log(&m_shared->log) {}

History History::mine(Workspace& workspace, const std::optional<ObjectId>& excluded, const ObjectId& head) {
    auto shared = std::make_shared<Shared>();
    if (!head.is_none())
        shared->log = excluded && !excluded->is_none() ? index_range(workspace, *excluded, head)
                                                       : index_whole_history(workspace, head);
    return History(std::move(shared));
}

History History::restrict_to_ancestors(const ObjectId& commit) const {
    const std::optional<std::uint32_t> head = find(commit);
    History view(m_shared);
    view.m_included =
        std::make_shared<std::vector<bool>>(head ? m_log->mark_ancestors(*head) : std::vector<bool>(m_log->size()));
    return view;
}

std::optional<std::uint32_t> History::find(const ObjectId& commit) const {
    const std::optional<std::uint32_t> found = m_log->find(commit);
    return found && includes(*found) ? found : std::nullopt;
}

bool History::is_truncated() const {
    for (std::uint32_t commit = 0; commit < m_log->size(); ++commit)
        if (includes(commit) && m_log->is_shallow(commit))
            return true;
    return false;
}

ParseCounts History::get_parse_counts() const {
    ParseCounts counts;
    for (std::uint32_t commit = 0; commit < m_log->size(); ++commit) {
        if (includes(commit)) {
            counts.versions += m_log->get_parse_counts(commit).versions;
            counts.unclean += m_log->get_parse_counts(commit).unclean;
        }
    }
    return counts;
}

std::optional<Lineage> History::find_lineage(const UnitRef& unit) const {
    if (!unit || unit.unit() == nullptr)
        return std::nullopt;
    const FunctionKey key = compute_function_keys(*unit.file)[static_cast<std::size_t>(unit.index)];
    return m_log->find_lineage(key, [&](std::uint32_t commit) { return includes(commit); });
}

std::vector<std::optional<Lineage>> History::find_lineages(const FileVersion& file) const {
    std::vector<std::optional<Lineage>> lineages;
    if (file.outline)
        for (const FunctionKey key : compute_function_keys(file))
            lineages.push_back(m_log->find_lineage(key, [&](std::uint32_t commit) { return includes(commit); }));
    return lineages;
}

std::vector<UnitRef> History::locate_lineages(std::span<const Lineage> lineages, const Snapshot& at_head) const {
    std::vector<bool> is_requested(get_lineage_count());
    for (const Lineage lineage : lineages)
        is_requested[lineage] = true;
    std::unordered_set<std::uint32_t> paths;
    for (const Binding& binding : m_log->bindings())
        if (is_requested[binding.lineage])
            paths.insert(get_path_bits(binding.key));
    std::vector<FileId> files;
    for (const FileId file : at_head.file_ids())
        if (paths.contains(get_path_bits(at_head.files()[file].path)))
            files.push_back(file);
    at_head.load(files);

    std::unordered_map<Lineage, UnitRef> found;
    for (const FileId file : files) {
        const FilePtr& version = at_head.version(file);
        const std::vector<std::optional<Lineage>> present = find_lineages(*version);
        for (std::size_t index = 0; index < present.size(); ++index)
            if (const std::optional<Lineage>& lineage = present[index]; lineage && is_requested[*lineage])
                found.emplace(*lineage, UnitRef{version, static_cast<std::int32_t>(index)});
    }
    std::vector<UnitRef> units;
    units.reserve(lineages.size());
    for (const Lineage lineage : lineages)
        units.push_back(found[lineage]);
    return units;
}

std::vector<Edit> History::find_edits(Lineage lineage) const {
    const std::vector<Edit>& edits = m_log->edits();
    return select_included(*this, edits,
                           m_shared->edits.find_positions(lineage, get_lineage_count(), [&](const auto& add) {
                               for (std::uint32_t position = 0; position < edits.size(); ++position)
                                   add(edits[position].lineage, position);
                           }));
}

std::span<const Edit> History::get_commit_edits(std::uint32_t commit) const {
    return includes(commit) ? m_log->get_commit_edits(commit) : std::span<const Edit>();
}

std::vector<Link> History::links() const {
    std::vector<Link> links = m_log->links();
    std::erase_if(links, [&](const Link& link) { return !includes(link.commit); });
    return links;
}

std::vector<Link> History::find_links(Lineage lineage) const {
    const std::vector<Link>& links = m_log->links();
    return select_included(*this, links,
                           m_shared->links.find_positions(lineage, get_lineage_count(), [&](const auto& add) {
                               for (std::uint32_t position = 0; position < links.size(); ++position) {
                                   add(links[position].method, position);
                                   add(links[position].test, position);
                               }
                           }));
}

} // namespace whichtests
