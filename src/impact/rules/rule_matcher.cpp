#include "impact/rules/rule_matcher.h"

#include "model/language_traits.h"
#include "util/paths.h"

#include <algorithm>
#include <bit>

namespace whichtests {
namespace {

constexpr std::uint32_t word_bits = 64;

void set_bits(const std::vector<std::uint32_t>& indexes, std::span<std::uint64_t> bits) {
    for (const std::uint32_t index : indexes)
        bits[index / word_bits] |= std::uint64_t{1} << (index % word_bits);
}

void set_bits_by_key(const auto& keys, const auto& indexes_by_key, std::span<std::uint64_t> bits) {
    for (const auto& key : keys)
        if (const auto found = indexes_by_key.find(key); found != indexes_by_key.end())
            set_bits(found->second, bits);
}

bool has_bit(std::span<const std::uint64_t> bits, std::size_t index) {
    return ((bits[index / word_bits] >> (index % word_bits)) & 1U) != 0;
}

/// Returns whether `target` gained a bit.
bool merge_bits(std::span<const std::uint64_t> source, std::span<std::uint64_t> target) {
    std::uint64_t gained = 0;
    for (std::size_t word = 0; word < source.size(); ++word) {
        gained |= source[word] & ~target[word];
        target[word] |= source[word];
    }
    return gained != 0;
}

void append_once(std::vector<std::uint32_t>& indexes, std::uint32_t index) {
    if (indexes.empty() || indexes.back() != index)
        indexes.push_back(index);
}

} // namespace

std::vector<UnitId> map_units_to_run(const DependencySet& dependencies, const SnapshotDiff& run_diff) {
    std::vector<UnitId> units;
    for (const UnitId new_id : dependencies.units)
        if (const auto old_id = run_diff.map_to_old(new_id))
            units.push_back(*old_id);
    for (const UnitRef& removed : dependencies.removed)
        units.append_range(find_units_by_name(run_diff.old_snapshot(), removed));
    return units;
}

RuleMatcher::RuleMatcher(const Run& run, const SnapshotDiff& run_diff, RuleSet rules)
    : m_run(run), m_run_diff(run_diff), m_rule_set(std::move(rules)),
      m_row_size((2 * m_rule_set.rules.size() + word_bits - 1) / word_bits) {
    if (m_row_size == 0)
        return;
    m_files.resize(run_diff.old_snapshot().files().size());
    for (std::uint32_t bit = 0; const ImpactRule& rule : m_rule_set.rules) {
        index_dependencies(rule.triggers, bit);
        if (rule.guard)
            index_dependencies(*rule.guard, bit + 1);
        bit += 2;
    }
    m_rows.resize(run.dependency_sets.size() * m_row_size);
    for (std::size_t set = 0; set < run.dependency_sets.size(); ++set)
        set_dependency_bits(run.dependency_sets[set], get_row(set));
    propagate_to_users();
}

RuleMatcher::FileBits& RuleMatcher::get_file_bits(FileId file) {
    if (!m_files[file])
        m_files[file] = std::make_unique<FileBits>();
    return *m_files[file];
}

void RuleMatcher::index_dependencies(const DependencySet& dependencies, std::uint32_t bit) {
    for (const UnitId id : map_units_to_run(dependencies, m_run_diff)) {
        std::vector<BitList>& by_unit = get_file_bits(id.file).by_unit;
        by_unit.resize(std::max<std::size_t>(by_unit.size(), id.unit + 1));
        append_once(by_unit[id.unit], bit);
    }
    for (const UnitId id : dependencies.units)
        if (const auto old_id = m_run_diff.map_to_old(id);
            old_id && m_run_diff.new_snapshot().version(id.file)->role == Role::test &&
            !std::ranges::binary_search(m_run.measured, old_id->file))
            append_once(m_unlocated_test, bit);
    for (const std::string& path : dependencies.loaded)
        for (const FileId file : m_run_diff.find_old_files(path))
            append_once(get_file_bits(file).any_use, bit);
    for (const std::string& path : dependencies.reads)
        append_once(m_reads[path], bit);
    for (const std::string& path : dependencies.listings)
        append_once(m_listings[path], bit);
    for (const std::uint32_t input : dependencies.environment)
        append_once(m_environment[input], bit);
    for (const FileSet& files : dependencies.file_sets)
        index_file_set(files, bit);
    if (dependencies.has_untraced_process)
        m_untraced_process.push_back(bit);
}

void RuleMatcher::index_file_set(const FileSet& files, std::uint32_t bit) {
    append_once(m_unlocated_test, bit);
    const std::vector<FileEntry>& entries = m_run_diff.old_snapshot().files();
    for (auto entry = std::ranges::lower_bound(entries, files.directory, {}, &FileEntry::path);
         entry != entries.end() && entry->path.starts_with(files.directory); ++entry) {
        const auto contains_entry = [&](const std::string& directory) { return is_within(entry->path, directory); };
        const Family family = files.family == Family::none ? Family::none : get_file_traits(entry->path).family;
        if (contains_entry(files.directory) && (family == files.family || family == Family::none) &&
            std::ranges::none_of(files.excluded, contains_entry))
            append_once(get_file_bits(to_file_id(entry - entries.begin())).any_use, bit);
    }
}

void RuleMatcher::set_unit_bits(UnitId unit, std::span<std::uint64_t> bits) const {
    if (const FileBits* file = m_files[unit.file].get()) {
        set_bits(file->any_use, bits);
        if (unit.unit < file->by_unit.size())
            set_bits(file->by_unit[unit.unit], bits);
    }
}

void RuleMatcher::set_dependency_bits(const TestDependencies& dependencies, std::span<std::uint64_t> bits) const {
    for (const auto* units : {&dependencies.executed, &dependencies.used_types}) {
        // The lists are sorted, so the bits of a file are set with its first unit.
        for (const FileBits* previous = nullptr; const UnitId unit : *units) {
            const FileBits* file = m_files[unit.file].get();
            if (std::exchange(previous, file) != file)
                set_unit_bits(unit, bits);
            else if (file != nullptr && unit.unit < file->by_unit.size())
                set_bits(file->by_unit[unit.unit], bits);
        }
    }
    for (const FileId file : dependencies.loaded)
        if (m_files[file])
            set_bits(m_files[file]->any_use, bits);
    set_bits_by_key(dependencies.reads, m_reads, bits);
    set_bits_by_key(dependencies.listings, m_listings, bits);
    set_bits_by_key(dependencies.environment, m_environment, bits);
    if (dependencies.has_untraced_process)
        set_bits(m_untraced_process, bits);
}

void RuleMatcher::set_test_code_bits(const TestResult& test, std::span<std::uint64_t> bits) const {
    const FileBits* file = test.file ? m_files[*test.file].get() : nullptr;
    if (file != nullptr)
        set_bits(file->any_use, bits);
    if (test.unit) {
        set_unit_bits(*test.unit, bits);
    } else if (!test.file) {
        set_bits(m_unlocated_test, bits);
    } else if (file != nullptr &&
               (test.outcome == Outcome::skipped || !std::ranges::binary_search(m_run.measured, *test.file))) {
        for (const BitList& indexes : file->by_unit) // Its dependencies do not show which unit of the file it is.
            set_bits(indexes, bits);
    }
}

void RuleMatcher::propagate_to_users() {
    std::vector<std::vector<std::uint32_t>> users(m_run.dependency_sets.size());
    for (std::uint32_t user = 0; user < users.size(); ++user)
        for (const std::uint32_t used : m_run.dependency_sets[user].uses)
            users[used].push_back(user);

    std::vector<std::uint32_t> pending;
    for (std::uint32_t used = 0; used < users.size(); ++used)
        if (!users[used].empty())
            pending.push_back(used);
    std::vector<bool> is_pending(users.size(), true);
    for (std::size_t next = 0; next < pending.size(); ++next) {
        const std::uint32_t used = pending[next];
        is_pending[used] = false;
        for (const std::uint32_t user : users[used]) {
            if (merge_bits(get_row(used), get_row(user)) && !is_pending[user]) {
                is_pending[user] = true;
                pending.push_back(user);
            }
        }
    }
}

std::vector<std::size_t> RuleMatcher::list_matching_rules(const Bitset& bits) const {
    constexpr std::uint64_t trigger_mask = 0x5555555555555555;
    std::vector<std::size_t> rules;
    for (std::size_t word = 0; word < bits.size(); ++word) {
        for (std::uint64_t rest = bits[word] & trigger_mask; rest != 0; rest &= rest - 1) {
            const std::size_t bit = word * word_bits + static_cast<std::size_t>(std::countr_zero(rest));
            if (!m_rule_set.rules[bit / 2].guard || has_bit(bits, bit + 1))
                rules.push_back(bit / 2);
        }
    }
    return rules;
}

std::vector<RuleMatch> RuleMatcher::match_test(const TestResult& test) const {
    std::vector<RuleMatch> matches;
    if (m_row_size == 0)
        return matches;
    Bitset all_bits(m_row_size);
    set_test_code_bits(test, all_bits);
    if (!test.dependency_set) {
        for (const auto [index, rule] : std::views::enumerate(m_rule_set.rules))
            if ((rule.kind != ImpactKind::edited_test && test.outcome != Outcome::skipped) ||
                has_bit(all_bits, 2 * index))
                matches.push_back({&rule});
        return matches;
    }

    const TestDependencies& dependencies = m_run.dependency_sets[*test.dependency_set];
    Bitset own_bits = all_bits;
    if (merge_bits(get_row(*test.dependency_set), all_bits))
        set_dependency_bits(dependencies, own_bits);
    for (const std::size_t index : list_matching_rules(all_bits)) {
        const auto matches_rule = [&](std::uint32_t used) { return has_bit(get_row(used), 2 * index); };
        const auto used = has_bit(own_bits, 2 * index) ? dependencies.uses.end()
                                                       : std::ranges::find_if(dependencies.uses, matches_rule);
        matches.push_back(
            {&m_rule_set.rules[index], used == dependencies.uses.end() ? nullptr : &m_run.dependency_sets[*used]});
    }
    return matches;
}

std::vector<RuleMatch> RuleMatcher::match_run() const {
    Bitset all_bits(m_row_size);
    for (std::size_t set = 0; set < m_run.dependency_sets.size(); ++set)
        merge_bits(get_row(set), all_bits);
    std::vector<RuleMatch> matches;
    for (const std::size_t index : list_matching_rules(all_bits))
        matches.push_back({&m_rule_set.rules[index]});
    return matches;
}

} // namespace whichtests
