#pragma once

#include "symbols/resolver.h"

#include <optional>
#include <string>
#include <vector>

namespace whichtests {

/// A test's position in TestIndex::tests().
using TestNumber = std::uint32_t;

struct IndexedTest {
    UnitId id{};
    std::uint32_t file = 0;          ///< Into TestIndex::test_files().
    std::vector<Symbol> name_stems;  ///< Of its own name.
    std::vector<Symbol> scope_stems; ///< Of the types or suites around it.
};

struct TestFile {
    FilePtr version;
    std::string name_key; ///< See get_file_name_key().
    TestNumber first = 0; ///< Its tests are numbered from here up to `end`.
    TestNumber end = 0;
};

/// The tests of one snapshot, searchable by name. It is built from outlines alone.
class TestIndex {
public:
    explicit TestIndex(const Snapshot& snapshot);

    const Resolver& get_resolver() const { return m_resolver; }
    const std::vector<IndexedTest>& tests() const { return m_tests; }
    const std::vector<TestFile>& test_files() const { return m_test_files; }
    /// Null for a file without tests.
    const TestFile* find_test_file(std::string_view path) const;
    std::optional<TestNumber> find_test(UnitId id) const;

    const FileVersion& get_file(UnitId id) const { return m_resolver.index.get_file(id.file); }
    const Unit& get_unit(UnitId id) const { return m_resolver.index.get_unit(id); }
    UnitRef get_ref(UnitId id) const { return m_resolver.index.get_snapshot().get_unit(id); }
    UnitRef get_test_ref(TestNumber test) const { return get_ref(m_tests[test].id); }

    /// The units of the project's own code that mention `name`, without imports, prototypes and their own names.
    std::vector<UnitId> find_users(Symbol name) const;
    std::vector<TestNumber> find_tests_mentioning(Symbol name) const {
        return select_tests(m_resolver.index.find_uses(name));
    }
    std::vector<TestNumber> find_tests_with_string_word(Symbol word) const {
        return select_tests(m_resolver.index.find_string_mentions(word));
    }
    std::vector<TestNumber> find_tests_named_with(Symbol stem) const;

private:
    std::vector<TestNumber> select_tests(const std::vector<UnitId>& units) const;

    Resolver m_resolver;
    std::vector<IndexedTest> m_tests;
    std::vector<TestFile> m_test_files;
    std::vector<std::vector<std::optional<TestNumber>>> m_test_numbers; ///< By file and unit.
    std::unordered_map<Symbol, std::vector<TestNumber>> m_tests_by_stem;
};

/// The names of the types around a unit; empty if there are none.
std::string_view get_scope_name(const Unit& unit);

} // namespace whichtests
