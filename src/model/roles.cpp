#include "model/roles.h"

#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <initializer_list>

namespace whichtests {
namespace {

using Patterns = std::initializer_list<std::string_view>;

const Patterns vendored_directories = {"vendor",           "vendored",      "_vendor",   "third_party",  "third-party",
                                       "thirdparty",       "3rdparty",      "3rd_party", "node_modules", ".yarn",
                                       "bower_components", "site-packages", ".venv"};
const Patterns generated_directories = {"generated", "__generated__", "generated-sources", "generated-src"};
const Patterns test_directories = {"test",         "tests",     "Test",       "Tests",      "__tests__",  "__mocks__",
                                   "__fixtures__", "testdata",  "unittest",   "unittests",  "e2e",        "cypress",
                                   "*.Tests",      "*.Test",    "*.*Tests",   "*_tests",    "*-tests",    "testsuite",
                                   "testutil",     "testutils", "test-utils", "test_utils", "testhelpers"};
/// Gradle's and Maven's source sets, which follow `src/`.
const Patterns test_source_sets = {"test", "*Test", "testFixtures", "it", "*-test"};

bool matches_any(Patterns patterns, std::string_view name) {
    return std::ranges::any_of(patterns, [&](std::string_view pattern) {
        return contains(pattern, "*") ? matches_wildcard(pattern, name) : pattern == name;
    });
}

bool matches_setting(const std::vector<std::string>& patterns, std::string_view path) {
    return std::ranges::any_of(patterns,
                               [&](const std::string& pattern) { return matches_path_pattern(pattern, path); });
}

/// Directories below `src/main/` are packages, whose names say nothing of the role.
Role classify_directories(std::string_view path) {
    Role role = Role::production;
    std::string_view previous;
    for (const std::string_view directory : split(get_parent_directory(path), '/')) {
        if (previous == "src" && (directory == "main" || directory.ends_with("Main")) &&
            get_file_traits(path).has_source_sets)
            return role == Role::generated ? role : Role::production;
        if (previous == "src" && matches_any(test_source_sets, directory))
            return Role::test;
        if (matches_any(vendored_directories, directory))
            return Role::vendored;
        if (role == Role::production && matches_any(test_directories, directory))
            role = Role::test;
        if (role == Role::production && matches_any(generated_directories, directory))
            role = Role::generated;
        previous = directory;
    }
    return role;
}

bool has_possible_test_path(std::string_view path) {
    return get_combined_traits().possible_test_files.matches(get_file_name(path)) || path.starts_with("spec/") ||
           path.contains("/spec/");
}

/// A production file can hold tests too, unless its language is class-based.
bool is_test_by_content(std::string_view path, const Outline& outline) {
    const bool whole_files = outline.traits().is_class_based;
    const auto test =
        std::ranges::find_if(outline.units, [](const Unit& unit) { return unit.has(UnitFlag::test_case); });
    if (test == outline.units.end())
        return false;
    return (whole_files && test->has(UnitFlag::test_only)) || has_possible_test_path(path);
}

/// A `tests.py` can hold predicates, as a template engine's does: each `test_` function takes a value, and nothing for
/// testing is imported.
bool has_only_predicates(std::string_view name, const Outline* outline) {
    if (outline == nullptr || !outline->traits().predicate_files.has(name))
        return false;
    const auto is_for_testing = [](const Import& import) {
        return contains(to_lower_case(import.module + import.member), "test");
    };
    bool has_predicate = false;
    for (const Unit& unit : outline->units) {
        const bool is_test = unit.has(UnitFlag::test_case);
        if (std::ranges::any_of(unit.imports, is_for_testing) ||
            (is_test && (unit.parent >= 0 || unit.parameters.empty())))
            return false;
        has_predicate = has_predicate || is_test;
    }
    return has_predicate;
}

} // namespace

Role RoleClassifier::classify(std::string_view path, const Outline* outline) const {
    if (matches_setting(production, path))
        return Role::production;
    if (matches_setting(test, path))
        return Role::test;
    if (matches_setting(generated, path))
        return Role::generated;
    if (matches_setting(vendored, path))
        return Role::vendored;

    const Role role = classify_directories(path);
    if (role == Role::vendored || role == Role::test)
        return role;
    const std::string_view name = get_file_name(path);
    const bool is_data = name.ends_with(".json") || name.ends_with(".yaml") || name.ends_with(".yml");
    const bool has_test_name =
        !is_data && get_combined_traits().test_files.matches(name) && !has_only_predicates(name, outline);
    if (has_test_name || (outline != nullptr ? is_test_by_content(path, *outline)
                                             : is_unsupported_source(path) && has_possible_test_path(path)))
        return Role::test;
    if (get_combined_traits().generated_files.matches(name) || (outline != nullptr && outline->generated))
        return Role::generated;
    return role;
}

} // namespace whichtests
