#include "recommend/test_index.h"

#include "history/commit_edits.h"
#include "history/file_names.h"
#include "recommend/stemming.h"

#include <algorithm>

namespace whichtests {

std::string_view get_scope_name(const Unit& unit) {
    return std::string_view(unit.name).substr(0, unit.own_name_at == 0 ? 0 : unit.own_name_at - 1);
}

TestIndex::TestIndex(const Snapshot& snapshot) : m_resolver(snapshot), m_test_numbers(snapshot.files().size()) {
    snapshot.all_versions();
    for (const FileId file : snapshot.file_ids()) {
        const FilePtr& version = snapshot.version(file);
        const auto first_test = static_cast<TestNumber>(m_tests.size());
        for (UnitId id{file, 0}; is_mined(version->role) && id.unit < m_resolver.index.get_units(file).size();
             ++id.unit)
            if (const Unit& unit = get_unit(id); is_test_case(version->role, unit))
                m_tests.push_back({id, static_cast<std::uint32_t>(m_test_files.size()),
                                   compute_name_stems(unit.own_name()), compute_name_stems(get_scope_name(unit))});
        if (m_tests.size() > first_test)
            m_test_files.push_back(
                {version, get_file_name_key(version->path), first_test, static_cast<TestNumber>(m_tests.size())});
    }
    for (TestNumber test = 0; test < m_tests.size(); ++test) {
        m_test_numbers[m_tests[test].id.file].resize(m_tests[test].id.unit);
        m_test_numbers[m_tests[test].id.file].emplace_back(test);
        for (const auto* stems : {&m_tests[test].name_stems, &m_tests[test].scope_stems})
            for (const Symbol stem : *stems)
                if (std::vector<TestNumber>& tests = m_tests_by_stem[stem]; tests.empty() || tests.back() != test)
                    tests.push_back(test);
    }
}

std::optional<TestNumber> TestIndex::find_test(UnitId id) const {
    const auto& numbers = m_test_numbers[id.file];
    return id.unit < numbers.size() ? numbers[id.unit] : std::nullopt;
}

const TestFile* TestIndex::find_test_file(std::string_view path) const {
    const auto file =
        std::ranges::partition_point(m_test_files, [&](const TestFile& other) { return other.version->path < path; });
    return file != m_test_files.end() && file->version->path == path ? &*file : nullptr;
}

std::vector<UnitId> TestIndex::find_users(Symbol name) const {
    std::vector<UnitId> users = m_resolver.index.find_uses(name);
    std::erase_if(users, [&](UnitId id) {
        const Unit& unit = get_unit(id);
        return !is_mined(get_file(id).role) || unit.kind == UnitKind::import || unit.kind == UnitKind::prototype ||
               (unit.symbol == name && std::ranges::count(unit.mentions, name) == 1);
    });
    return users;
}

std::vector<TestNumber> TestIndex::select_tests(const std::vector<UnitId>& units) const {
    std::vector<TestNumber> tests;
    for (const UnitId id : units)
        if (const auto test = find_test(id))
            tests.push_back(*test);
    return tests;
}

std::vector<TestNumber> TestIndex::find_tests_named_with(Symbol stem) const {
    const auto found = m_tests_by_stem.find(stem);
    return found != m_tests_by_stem.end() ? found->second : std::vector<TestNumber>();
}

} // namespace whichtests
