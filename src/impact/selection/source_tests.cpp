#include "impact/selection/source_tests.h"

#include "impact/rules/unit_properties.h"
#include "model/test_id.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <map>
#include <set>

namespace whichtests {
namespace {

class SourceTestFinder {
public:
    SourceTestFinder(const RunDiffs& diffs, const Resolver& symbols, const std::vector<TestEvaluation>& recorded_tests,
                     const std::optional<Suite>& suite)
        : m_diffs(diffs), m_tree(diffs.tree()), m_index(symbols.index), m_types(symbols.types), m_suite(suite),
          m_tests_by_file(m_tree.files().size()) {
        std::optional<FileId> file;
        for (const TestCase& test : recorded_tests | std::views::transform(&TestEvaluation::test)) {
            if (!file || m_index.get_path(*file) != test.file)
                file = m_tree.find(test.file);
            if (file)
                m_tests_by_file[*file].push_back(&test);
            if (test.unit_id && test.unit_id->file != file)
                m_tests_by_file[test.unit_id->file].push_back(&test);
        }
        if (suite)
            for (const std::string& language : suite->languages)
                m_suite_families.insert(get_traits(language).family);
    }

    std::vector<TestCase> find_tests(const RunList& listings) {
        std::set<std::pair<Family, std::string>> listed_directories;
        for (const RunInfo* listing : listings) {
            if (listing->filter != 0 && (!m_suite || listing->filter != m_suite->filter))
                continue;
            bool may_run_doctests = false;
            for (const Family family : list_families(*listing)) {
                listed_directories.emplace(family, listing->directory);
                may_run_doctests |= get_traits(family).has_docstrings;
            }
            const SnapshotDiff& diff = m_diffs.get_diff(*listing);
            for (const Change& change : diff.comparison().changes)
                if (is_suite_source(change.get_ref().path()) &&
                    (change.kind != ChangeKind::modified || change.relevant))
                    add_change(change);
            for (const FileDiff& file : diff.file_diffs())
                if (file.new_entry != nullptr && may_run_doctests)
                    add_doctest_file(file.path(), *listing);
        }
        add_unlisted_tests(listed_directories);
        return m_found | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>();
    }

private:
    std::set<Family> list_families(const RunInfo& listing) const {
        const Run& run = m_diffs.repository().run(listing);
        std::set<FileId> files;
        for (const TestResult& test : run.tests)
            if (test.file)
                files.insert(*test.file);
        if (files.empty())
            files.insert_range(run.measured);
        std::set<Family> families = m_suite_families;
        for (const FileId file : files)
            families.insert(get_file_traits(m_diffs.get_diff(listing).old_snapshot().files()[file].path).family);
        return families;
    }

    bool is_suite_source(std::string_view path) const {
        const Family family = get_file_traits(path).family;
        return family != Family::none && (!m_suite || m_suite_families.contains(family));
    }

    bool is_recorded(UnitId id) const {
        return std::ranges::contains(m_tests_by_file[id.file], id, &TestCase::unit_id);
    }

    /// In the style of a recorded sibling, if there is one.
    std::string guess_id(const UnitRef& ref, FileId file) const {
        const Unit* unit = ref.unit();
        if (unit == nullptr)
            return ref.path();
        for (const TestCase* test : m_tests_by_file[file]) {
            const bool is_in_file = test->unit_id && test->unit_id->file == file && test->file == ref.path();
            const Unit* sibling = is_in_file ? m_tree.get_unit(*test->unit_id).unit() : nullptr;
            if (sibling == nullptr || !unit->is_function() || sibling->parent != unit->parent)
                continue;
            const std::string_view name = sibling->own_name();
            const std::string id = test->id.substr(0, test->id.size() - (test->id.ends_with("()") ? 2 : 0));
            if (id.ends_with(name))
                return std::string(test->id).replace(id.size() - name.size(), name.size(), unit->own_name());
        }
        return get_conventional_test_id(*ref.file, *unit);
    }

    void add_test(const UnitRef& ref, std::string reason) {
        const FileId file = m_tree.find(ref.path()).value();
        if (!m_found.contains({file, ref.index}))
            m_found[{file, ref.index}] = {
                .id = guess_id(ref, file), .file = ref.path(), .reasons = {std::move(reason)}, .unit = ref};
    }

    void add_change(const Change& change) {
        const UnitRef& ref = change.get_ref();
        if (!change.after) {
            if (ref.unit() != nullptr && ref.unit()->parent >= 0 && is_test_case(ref.file->role, *ref.unit()))
                add_uncovered_inherited_test(ref);
        } else if (ref.unit() == nullptr) {
            if (ref.file->role == Role::test)
                add_test({ref.file}, "is a test file that could not be parsed");
        } else if (is_test_case(ref.file->role, *ref.unit())) {
            if (!is_recorded(m_tree.get_unit_id(ref)))
                add_new_test(change);
        } else if (ref.unit()->has(UnitFlag::doctest) && !is_recorded(m_tree.get_unit_id(ref))) {
            if (has_tests_in_production_code())
                add_test(ref, "has examples that may run as tests");
        } else if (ref.file->role == Role::test) {
            add_test_support_change(change);
        }
    }

    void add_uncovered_inherited_test(const UnitRef& deleted_test) {
        for (const UnitId type : m_types.find_declaring_types(deleted_test))
            for (const UnitId ancestor : m_types.add_ancestors({type}) | std::views::drop(1))
                for (const UnitId member : m_types.find_members(ancestor))
                    if (m_index.get_unit(member).symbol == deleted_test.unit()->symbol)
                        add_test(m_tree.get_unit(type), "inherits a test that it used to override");
    }

    void add_new_test(const Change& change) {
        add_test(change.after, change.kind == ChangeKind::modified ? "changed, and has not been recorded" : "is new");
        if (change.after.unit()->parent < 0)
            return;
        // Each subtype has the tests of a type again, under ids of its own.
        const std::vector<UnitId> owners = m_types.find_declaring_types(change.after);
        for (const UnitId type : m_types.add_descendants(owners) | std::views::drop(owners.size()))
            if (m_types.has_test_cases(type))
                add_test(m_tree.get_unit(type), "may inherit new tests");
    }

    /// For test code that is no test case, and may still make a runner find tests.
    void add_test_support_change(const Change& change) {
        const UnitRef& ref = change.after;
        const UnitId id = m_tree.get_unit_id(ref);
        const Unit& unit = *ref.unit();
        if (unit.kind == UnitKind::type && !unit.supertypes.empty() &&
            std::ranges::any_of(m_types.add_ancestors({id}) | std::views::drop(1),
                                [&](UnitId ancestor) { return m_types.has_test_cases(ancestor); })) {
            add_test(ref, "may inherit new tests");
        } else if (unit.kind == UnitKind::type && change.before) {
            for (const UnitId member : m_types.find_members(id))
                if (m_index.get_unit(member).has(UnitFlag::test_case) && !is_recorded(member))
                    add_test(m_tree.get_unit(member), "is in a type that changed, and has not been recorded");
        } else if (unit.is_function() && has_active_annotation(unit) && !unit.has(UnitFlag::fixture) &&
                   change.kind == ChangeKind::added && get_file_traits(ref.path()).is_class_based) {
            add_test(ref, "has an annotation that may make it a test");
        } else if (!is_import(unit) && may_have_dynamic_tests(id.file)) {
            add_test({ref.file}, "may contain tests that only the runner can find");
        }
    }

    /// Whether the file is named for tests, and neither a run nor its source shows one.
    bool may_have_dynamic_tests(FileId file) const {
        return m_tests_by_file[file].empty() && to_lower_case(get_file_name(m_index.get_path(file))).contains("test") &&
               std::ranges::none_of(m_index.get_units(file),
                                    [](const Unit& unit) { return unit.has(UnitFlag::test_case); });
    }

    bool has_tests_in_production_code() const {
        return std::ranges::any_of(m_tree.file_ids(), [&](FileId file) {
            return !m_tests_by_file[file].empty() &&
                   m_tree.roles().classify(m_index.get_path(file), nullptr) != Role::test;
        });
    }

    /// For a file that is not source, if the runner has found tests in another with its extension.
    void add_doctest_file(const std::string& path, const RunInfo& listing) {
        const FileId file = m_tree.find(path).value();
        if (get_file_traits(path).family != Family::none || !m_tests_by_file[file].empty() ||
            get_extension(path).empty())
            return;
        const auto& listed_files = m_diffs.get_diff(listing).old_snapshot().files();
        for (const TestResult& test : m_diffs.repository().run(listing).tests)
            if (test.file && !test.unit && listed_files[*test.file].path.ends_with(get_extension(path)))
                return add_test({m_tree.version(file)}, "may contain tests that only the runner can find");
    }

    /// Where no complete run lists the tests, every test of the source counts.
    void add_unlisted_tests(const std::set<std::pair<Family, std::string>>& listed_directories) {
        std::vector<FileId> files;
        for (const FileId file : m_tree.file_ids()) {
            const std::string& path = m_index.get_path(file);
            const LanguageTraits& traits = get_file_traits(path);
            const auto lists_file = [&](const auto& entry) {
                return entry.first == traits.family && is_within(path, entry.second);
            };
            if (traits.family == Family::none || std::ranges::any_of(listed_directories, lists_file) ||
                !is_suite_source(path) || (m_suite && !is_within(path, m_suite->directory)) || is_test_data(path))
                continue;
            if (traits.has_inline_tests || m_tree.roles().classify(path, nullptr) == Role::test)
                files.push_back(file);
        }
        m_tree.load(files);
        for (const FileId file : files) {
            const FilePtr& version = m_tree.version(file);
            if (version->role == Role::test && version->outline && !version->outline->problem.empty() &&
                may_have_dynamic_tests(file))
                add_test({version}, "is a test file that could not be parsed");
            for (UnitId id{file, 0}; id.unit < m_index.get_units(file).size(); ++id.unit)
                if (is_test_case(version->role, m_index.get_unit(id)) && !is_recorded(id))
                    add_test(m_tree.get_unit(id), "has never been recorded");
        }
    }

    const RunDiffs& m_diffs;
    const Snapshot& m_tree;
    const SymbolIndex& m_index;
    const TypeHierarchy& m_types;
    const std::optional<Suite>& m_suite;
    std::set<Family> m_suite_families;
    std::vector<std::vector<const TestCase*>> m_tests_by_file;
    std::map<std::pair<FileId, std::int32_t>, TestCase> m_found;
};

} // namespace

std::vector<TestCase> find_source_tests(const RunDiffs& diffs, const Resolver& symbols,
                                        const std::vector<TestEvaluation>& recorded_tests, const RunList& listings,
                                        const std::optional<Suite>& suite) {
    return SourceTestFinder(diffs, symbols, recorded_tests, suite).find_tests(listings);
}

} // namespace whichtests
