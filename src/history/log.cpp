#include "history/log.h"

#include "util/bytes.h"

#include <algorithm>
#include <type_traits>
#include <unordered_set>

namespace whichtests {
namespace {

template <class Items>
std::uint32_t get_length(const Items& items) {
    return static_cast<std::uint32_t>(items.size());
}

template <class Item>
void write_table(ByteWriter& writer, const std::vector<Item>& table) {
    static_assert(std::has_unique_object_representations_v<Item>);
    writer.write_string({reinterpret_cast<const char*>(table.data()), table.size() * sizeof(Item)});
}

template <class Item>
void read_table(ByteReader& reader, std::vector<Item>& table) {
    const std::string_view bytes = reader.read_string();
    table.resize(bytes.size() / sizeof(Item));
    std::copy_n(bytes.data(), table.size() * sizeof(Item), reinterpret_cast<char*>(table.data()));
}

} // namespace

void Log::append(const Commit& commit, const CommitRecord& record) {
    const std::uint32_t number = size();
    Row row = join_parents(commit);
    const std::vector<Lineage> lineages = follow_steps(commit, record.steps);
    for (std::size_t index = 0; index < lineages.size(); ++index)
        if (const Step& step = record.steps[index]; step.edited)
            m_edits.push_back({number, lineages[index], step.kind, step.relevant, step.test, step.helper});
    for (const ChangedCall& link : record.links)
        m_links.push_back({number, lineages[link.method], lineages[link.test]});

    row.time = commit.time;
    row.parents = get_length(m_parents);
    row.edits = get_length(m_edits);
    row.links = get_length(m_links);
    row.bindings = get_length(m_bindings);
    row.lineages = get_length(m_latest_keys);
    row.shallow = commit.shallow ? 1 : 0;
    row.parses = record.parses;
    m_rows.push_back(row);
    m_ids.push_back(commit.id);
    m_has_child.push_back(false);
    m_indexes.emplace(commit.id, number);
}

Log::Row Log::join_parents(const Commit& commit) {
    Row row{.head_count = get_previous_row(size()).head_count + 1};
    for (const ObjectId& id : commit.parents) {
        const std::optional<std::uint32_t> parent = find(id);
        if (!parent)
            continue;
        m_parents.push_back(*parent);
        row.ancestor_prefix = std::max(row.ancestor_prefix, m_rows[*parent].ancestor_prefix);
        row.head_count -= m_has_child[*parent] ? 0 : 1;
        m_has_child[*parent] = true;
    }
    if (row.head_count == 1)
        row.ancestor_prefix = size() + 1;
    return row;
}

/// Reads all old keys before it binds a new one, since functions can swap names within a commit.
std::vector<Lineage> Log::follow_steps(const Commit& commit, const std::vector<Step>& steps) {
    std::vector<Lineage> lineages(steps.size());
    for (std::size_t index = 0; index < steps.size(); ++index)
        if (const Step& step = steps[index]; step.before != 0)
            lineages[index] = find_old_lineage(step.before, find(commit.parents.at(step.parent)));
    for (std::size_t index = 0; index < steps.size(); ++index)
        if (const Step& step = steps[index]; step.before != 0 && step.after != 0 && step.after != step.before)
            bind(step.after, lineages[index], size());
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (const Step& step = steps[index]; step.before == 0) {
            lineages[index] = find_added_lineage(step.after);
            bind(step.after, lineages[index], size());
        }
    }
    return lineages;
}

Lineage Log::find_old_lineage(FunctionKey key, std::optional<std::uint32_t> parent) {
    // Nearly every key has only ever had one lineage, and then ancestry need not be asked.
    const std::uint32_t newest = find_newest_binding(key);
    std::uint32_t other = newest;
    while (other != Binding::none && m_bindings[other].lineage == m_bindings[newest].lineage)
        other = m_bindings[other].previous;
    if (newest != Binding::none && other == Binding::none)
        return m_bindings[newest].lineage;

    if (const auto known = find_lineage(key, [&](std::uint32_t by) { return parent && is_ancestor(by, *parent); }))
        return *known;
    const Lineage lineage = create_lineage();
    bind(key, lineage, Binding::none);
    return lineage;
}

/// A function that is added again, or by two branches, keeps its lineage, unless that has another key by now.
Lineage Log::find_added_lineage(FunctionKey key) {
    const std::uint32_t newest = find_newest_binding(key);
    if (newest != Binding::none && m_latest_keys[m_bindings[newest].lineage] == key)
        return m_bindings[newest].lineage;
    return create_lineage();
}

Lineage Log::create_lineage() {
    m_latest_keys.push_back(0);
    return get_length(m_latest_keys) - 1;
}

void Log::bind(FunctionKey key, Lineage lineage, std::uint32_t commit) {
    m_bindings.push_back({key, lineage, commit, find_newest_binding(key)});
    m_newest_bindings[key] = get_length(m_bindings) - 1;
    m_latest_keys[lineage] = key;
}

std::uint32_t Log::find_newest_binding(FunctionKey key) const {
    const auto found = m_newest_bindings.find(key);
    return found == m_newest_bindings.end() ? Binding::none : found->second;
}

void Log::truncate(std::uint32_t count) {
    if (count == size())
        return;
    const Row last = get_previous_row(count);
    m_ids.resize(count);
    m_rows.resize(count);
    m_parents.resize(last.parents);
    m_edits.resize(last.edits);
    m_links.resize(last.links);
    m_bindings.resize(last.bindings);
    rebuild_lookups();
}

void Log::rebuild_lookups() {
    m_indexes.clear();
    m_indexes.reserve(m_ids.size() + m_ids.size() / 8);
    for (std::uint32_t commit = 0; commit < size(); ++commit)
        m_indexes.emplace(m_ids[commit], commit);
    m_has_child.assign(size(), false);
    for (const std::uint32_t parent : m_parents)
        m_has_child[parent] = true;
    m_newest_bindings.clear();
    m_newest_bindings.reserve(m_bindings.size() + m_bindings.size() / 8);
    m_latest_keys.assign(get_previous_row(size()).lineages, 0);
    for (std::uint32_t index = 0; index < m_bindings.size(); ++index) {
        m_newest_bindings[m_bindings[index].key] = index;
        m_latest_keys[m_bindings[index].lineage] = m_bindings[index].key;
    }
}

std::optional<std::uint32_t> Log::find(const ObjectId& id) const {
    const auto found = m_indexes.find(id);
    return found == m_indexes.end() ? std::nullopt : std::optional(found->second);
}

std::span<const std::uint32_t> Log::get_parents(std::uint32_t commit) const {
    return std::span(m_parents).first(m_rows[commit].parents).subspan(get_previous_row(commit).parents);
}

std::span<const Edit> Log::get_commit_edits(std::uint32_t commit) const {
    return std::span(m_edits).first(m_rows[commit].edits).subspan(get_previous_row(commit).edits);
}

bool Log::is_ancestor(std::uint32_t ancestor, std::uint32_t descendant) const {
    std::vector<std::uint32_t> pending = {descendant};
    std::unordered_set<std::uint32_t> seen;
    while (!pending.empty()) {
        const std::uint32_t commit = pending.back();
        pending.pop_back();
        if (commit == ancestor || ancestor < m_rows[commit].ancestor_prefix)
            return true;
        for (const std::uint32_t parent : get_parents(commit))
            if (parent >= ancestor && seen.insert(parent).second)
                pending.push_back(parent);
    }
    return false;
}

std::vector<bool> Log::mark_ancestors(std::uint32_t head) const {
    std::vector<bool> ancestors(size());
    const std::uint32_t ancestor_prefix = m_rows[head].ancestor_prefix;
    std::fill_n(ancestors.begin(), ancestor_prefix, true);
    ancestors[head] = true;
    for (std::uint32_t commit = head + 1; commit-- > ancestor_prefix;)
        if (ancestors[commit])
            for (const std::uint32_t parent : get_parents(commit))
                ancestors[parent] = true;
    return ancestors;
}

std::string Log::encode() const {
    ByteWriter writer;
    write_table(writer, m_ids);
    write_table(writer, m_rows);
    write_table(writer, m_parents);
    write_table(writer, m_edits);
    write_table(writer, m_links);
    write_table(writer, m_bindings);
    return writer.take_bytes();
}

Log Log::decode(std::string_view bytes) {
    ByteReader reader(bytes);
    Log log;
    read_table(reader, log.m_ids);
    read_table(reader, log.m_rows);
    read_table(reader, log.m_parents);
    read_table(reader, log.m_edits);
    read_table(reader, log.m_links);
    read_table(reader, log.m_bindings);
    log.rebuild_lookups();
    return log;
}

} // namespace whichtests
