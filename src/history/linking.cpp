#include "history/linking.h"

#include "history/file_names.h"
#include "symbols/overloads.h"
#include "symbols/resolver.h"
#include "util/sorted.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

namespace whichtests {
namespace {

/// A function that only moved, or whose comments, layout or locals alone differ, was not modified.
bool is_added_or_modified(const Change& change) {
    if (!change.after || change.after.unit() == nullptr || !change.after.unit()->is_function())
        return false;
    return !change.before || change.relevant || change.before.unit()->fingerprint != change.after.unit()->fingerprint;
}

/// The added and modified methods and tests of a change.
class ChangedFunctions {
public:
    explicit ChangedFunctions(std::span<const Change> changes) : m_changes(changes) {
        for (std::uint32_t index = 0; index < changes.size(); ++index)
            if (is_added_or_modified(changes[index]))
                add(changes[index].after, index);
    }

    bool is_candidate() const {
        for (const auto& [test_file, test_key] : m_test_files)
            for (const auto& [method_file, method_key] : m_method_files)
                if (is_named_after(*test_file, *method_file))
                    return true;
        return false;
    }

    std::vector<ChangedCall> find_calls() const {
        const Snapshot snapshot(m_files | std::ranges::to<std::vector>(), nullptr);
        const Resolver resolver(snapshot);
        std::vector<ChangedCall> found;
        for (const std::uint32_t test : m_tests)
            for (const Call& call : m_changes[test].after.unit()->calls)
                if (const auto files = m_files_by_name.find(call.name); files != m_files_by_name.end())
                    add_callees(resolver, test, call, files->second, found);
        sort_distinct(found);
        return found;
    }

private:
    using NameKeys = std::unordered_map<const FileVersion*, std::string>;

    void add(const UnitRef& unit, std::uint32_t change) {
        const FileVersion* file = unit.file.get();
        m_files.insert(unit.file);
        const bool test = is_test_case(file->role, *unit.unit());
        if (!test && is_test_code(file->role, *unit.unit()))
            return;
        if (NameKeys& name_keys = test ? m_test_files : m_method_files; !name_keys.contains(file))
            name_keys.emplace(file, get_file_name_key(file->path));
        if (test) {
            m_tests.push_back(change);
            return;
        }
        m_methods.emplace(std::pair(file, unit.index), change);
        std::vector<FilePtr>& files = m_files_by_name[get_call_name(*unit.unit())];
        if (files.empty() || files.back() != unit.file)
            files.push_back(unit.file);
    }

    bool is_named_after(const FileVersion& test_file, const FileVersion& method_file) const {
        return &test_file == &method_file ||
               match_name_keys(m_test_files.at(&test_file), m_method_files.at(&method_file)) != NameMatch::none;
    }

    /// Of the changed files that declare the name, those with the best grade hide the others, and then those that the
    /// test file is named after.
    void add_callees(const Resolver& resolver, std::uint32_t test, const Call& call, const std::vector<FilePtr>& files,
                     std::vector<ChangedCall>& found) const {
        const UnitRef& caller = m_changes[test].after;
        const UnitId caller_id = resolver.index.get_snapshot().get_unit_id(caller);
        const std::size_t first = found.size();
        std::pair best(Grade::external, false);
        for (const FilePtr& file : files) {
            for (const std::uint32_t index : select_overloads(call, *file->outline)) {
                const UnitRef method{file, static_cast<std::int32_t>(index)};
                const Symbol owner = method.unit()->owner;
                const std::pair rank(resolver.grade_referrer(caller_id, method, call.name),
                                     is_named_after(*caller.file, *file));
                // A possible call needs more evidence: half of all classes have a `size` or a `toString`.
                if (rank.first == Grade::external || (rank.first == Grade::possible && !rank.second && owner != 0 &&
                                                      call.receiver != owner && !has_mention(*caller.unit(), owner)))
                    continue;
                if (rank > best) {
                    found.resize(first);
                    best = rank;
                }
                if (const auto changed = m_methods.find({file.get(), index});
                    rank == best && changed != m_methods.end())
                    found.push_back({changed->second, test});
            }
        }
    }

    std::span<const Change> m_changes;
    std::vector<std::uint32_t> m_tests;
    std::map<std::pair<const FileVersion*, std::int32_t>, std::uint32_t> m_methods;
    std::unordered_map<Symbol, std::vector<FilePtr>> m_files_by_name;
    std::set<FilePtr> m_files; ///< Names resolve among these alone.
    NameKeys m_test_files;
    NameKeys m_method_files;
};

} // namespace

std::vector<ChangedCall> find_changed_calls(std::span<const Change> changes) {
    return ChangedFunctions(changes).find_calls();
}

std::vector<ChangedCall> find_trec_links(std::span<const Change> changes) {
    const ChangedFunctions functions(changes);
    return functions.is_candidate() ? functions.find_calls() : std::vector<ChangedCall>();
}

} // namespace whichtests
