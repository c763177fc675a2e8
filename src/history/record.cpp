#include "history/record.h"

#include "util/bytes.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace whichtests {
namespace {

/// Where a function of the commit comes from in one parent.
struct Origin {
    FunctionKey key = 0; ///< 0 if the parent lacks it.
    Hash fingerprint = 0;
    const Change* change = nullptr; ///< Null if it is the same there.
};

/// A commit against one of its parents.
class ParentDiff {
public:
    ParentDiff(const std::vector<FilePtr>& before, const std::vector<FilePtr>& after)
        : m_comparison(compare(before, after, nullptr)) {
        for (const FilePtr& file : after)
            m_origins[file.get()].resize(file->outline->units.size());
        for (const UnitMapping& mapping : m_comparison.unit_mappings)
            follow(mapping);
        for (const Change& change : m_comparison.changes)
            if (change.after && change.after.unit() != nullptr)
                get_origin(change.after).change = &change;
    }

    const std::vector<Origin>& get_origins(const FilePtr& file) const { return m_origins.at(file.get()); }
    const std::vector<Step>& get_deletions() const { return m_deletions; }

private:
    Origin& get_origin(const UnitRef& unit) {
        return m_origins.at(unit.file.get())[static_cast<std::size_t>(unit.index)];
    }
    void follow(const UnitMapping& mapping);

    Comparison m_comparison;
    std::unordered_map<const FileVersion*, std::vector<Origin>> m_origins;
    std::vector<Step> m_deletions;
};

Step make_step(const FileVersion& file, const Unit& function) {
    const bool test = is_test_case(file.role, function);
    return {.test = test, .helper = !test && is_test_code(file.role, function)};
}

void ParentDiff::follow(const UnitMapping& mapping) {
    const FileVersion& file = *mapping.before;
    const std::vector<FunctionKey> keys = compute_function_keys(file);
    for (std::size_t index = 0; index < keys.size(); ++index) {
        if (keys[index] == 0)
            continue;
        const Unit& function = file.outline->units[index];
        const UnitRef& successor = mapping.units[index];
        if (successor && successor.unit()->is_function()) {
            get_origin(successor) = {keys[index], function.fingerprint};
            continue;
        }
        Step& step = m_deletions.emplace_back(make_step(file, function));
        step.before = keys[index];
        step.kind = ChangeKind::deleted;
        step.edited = step.relevant = true;
    }
}

/// Leaves out the files that turn out to be generated.
std::vector<FilePtr> select_mined_files(std::vector<FileVersion> files, const RoleClassifier& roles) {
    std::vector<FilePtr> kept;
    for (FileVersion& file : files) {
        file.role = roles.classify(file.path, file.outline.get());
        if (is_mined(file.role))
            kept.push_back(std::make_shared<const FileVersion>(std::move(file)));
    }
    return kept;
}

class CommitRecordBuilder {
public:
    CommitRecordBuilder(CommitEdits files, const RoleClassifier& roles) {
        const std::vector<FilePtr> after = select_mined_files(std::move(files.after), roles);
        m_parents.reserve(files.before.size());
        for (std::vector<FileVersion>& before : files.before)
            m_parents.emplace_back(select_mined_files(std::move(before), roles), after);
        if (m_parents.size() == 1)
            m_record.steps = m_parents.front().get_deletions();
        for (const FilePtr& file : after)
            add_file(file);
        for (const ChangedCall& link : find_trec_links(m_linkable))
            m_record.links.push_back({m_linkable_steps[link.method], m_linkable_steps[link.test]});
    }

    CommitRecord take_record() { return std::move(m_record); }

private:
    void add_file(const FilePtr& file) {
        ++m_record.parses.versions;
        m_record.parses.unclean += file->outline->problem.empty() ? 0 : 1;
        const std::vector<FunctionKey> keys = compute_function_keys(*file);
        std::vector<const Origin*> origins(m_parents.size());
        for (std::size_t parent = 0; parent < m_parents.size(); ++parent)
            origins[parent] = m_parents[parent].get_origins(file).data();
        for (std::size_t index = 0; index < keys.size(); ++index) {
            if (keys[index] != 0)
                add_function(*file, file->outline->units[index], keys[index], origins);
            for (const Origin*& origin : origins)
                ++origin;
        }
    }

    void add_function(const FileVersion& file, const Unit& function, FunctionKey key,
                      const std::vector<const Origin*>& origins) {
        const bool edited = std::ranges::all_of(origins, [](const Origin* origin) { return origin->change; });
        if (!edited && std::ranges::any_of(origins, [&](const Origin* origin) { return origin->key == key; }))
            return;
        const auto found = std::ranges::find_if(origins, [](const Origin* origin) { return origin->key != 0; });
        const std::size_t parent = found == origins.end() ? 0 : static_cast<std::size_t>(found - origins.begin());
        const Origin& source = *origins[parent];
        Step& step = m_record.steps.emplace_back(make_step(file, function));
        step.before = source.key;
        step.after = key;
        step.parent = static_cast<std::uint32_t>(parent);
        if (!edited)
            return;
        step.edited = true;
        step.kind = source.change->kind;
        step.relevant = std::ranges::all_of(origins, [](const Origin* origin) { return origin->change->relevant; });
        // Where the parents disagree, a merge combines edits that have made their links already.
        if (std::ranges::all_of(origins, [&](const Origin* one) { return one->fingerprint == source.fingerprint; })) {
            m_linkable.push_back(*source.change);
            m_linkable_steps.push_back(static_cast<std::uint32_t>(m_record.steps.size() - 1));
        }
    }

    std::vector<ParentDiff> m_parents;
    CommitRecord m_record;
    std::vector<Change> m_linkable;
    std::vector<std::uint32_t> m_linkable_steps;
};

constexpr std::array step_flags = {&Step::edited, &Step::relevant, &Step::test, &Step::helper};

} // namespace

CommitRecord record_commit(CommitEdits files, const RoleClassifier& roles) {
    return CommitRecordBuilder(std::move(files), roles).take_record();
}

std::string encode_record(const CommitRecord& record) {
    ByteWriter writer;
    writer.write_varint(record.parses.versions);
    writer.write_varint(record.parses.unclean);
    writer.write_varint(record.steps.size());
    for (const Step& step : record.steps) {
        writer.write_uint64(step.before);
        writer.write_uint64(step.after);
        writer.write_varint(step.parent);
        auto bits = static_cast<unsigned>(step.kind);
        for (const auto flag : step_flags)
            bits = (bits << 1U) | (step.*flag ? 1U : 0U);
        writer.write_varint(bits);
    }
    writer.write_varint(record.links.size());
    for (const ChangedCall& link : record.links) {
        writer.write_varint(link.method);
        writer.write_varint(link.test);
    }
    return writer.take_bytes();
}

CommitRecord decode_record(std::string_view bytes) {
    ByteReader reader(bytes);
    CommitRecord record;
    record.parses.versions = reader.read_index(UINT32_MAX);
    record.parses.unclean = reader.read_index(UINT32_MAX);
    record.steps.resize(reader.read_count());
    for (Step& step : record.steps) {
        step.before = reader.read_uint64();
        step.after = reader.read_uint64();
        step.parent = reader.read_index(UINT32_MAX);
        std::uint64_t bits = reader.read_varint();
        for (auto flag = step_flags.rbegin(); flag != step_flags.rend(); ++flag, bits >>= 1U)
            step.** flag = (bits & 1U) != 0;
        step.kind = static_cast<ChangeKind>(bits);
    }
    record.links.resize(reader.read_count());
    for (ChangedCall& link : record.links) {
        link.method = reader.read_index(record.steps.size());
        link.test = reader.read_index(record.steps.size());
    }
    return record;
}

} // namespace whichtests
