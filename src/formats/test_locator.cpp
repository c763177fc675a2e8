#include "formats/test_locator.h"

#include "formats/select_best.h"
#include "model/test_id.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <cctype>
#include <format>

namespace whichtests {
namespace {

/// Alphanumeric tokens joined by `_`. Runners join titles in many ways, and lcov turns all punctuation into `_`.
std::string make_test_name_key(std::string_view name) {
    std::string key;
    for (const char character : name) {
        if (character < 0 || std::isalnum(static_cast<unsigned char>(character)) != 0)
            key += character;
        else if (!key.empty() && key.back() != '_')
            key += '_';
    }
    return key.ends_with('_') ? key.substr(0, key.size() - 1) : key;
}

std::unordered_map<std::string, std::vector<UnitId>> index_test_cases(const Snapshot& snapshot) {
    std::vector<FileId> files;
    for (const FileId file : snapshot.file_ids()) {
        const std::string& path = snapshot.files()[file].path;
        if (get_file_traits(path).has_inline_tests || snapshot.roles().classify(path, nullptr) == Role::test)
            files.push_back(file);
    }
    snapshot.load(files);
    std::unordered_map<std::string, std::vector<UnitId>> cases;
    for (const FileId file : files) {
        const FileVersion& version = *snapshot.version(file);
        for (std::uint32_t index = 0; version.outline && index < version.outline->units.size(); ++index) {
            const Unit& unit = version.outline->units[index];
            if (!is_test_case(version.role, unit))
                continue;
            cases[make_test_name_key(unit.name)].push_back({file, index});
            if (unit.own_name() != unit.name)
                cases[make_test_name_key(unit.own_name())].push_back({file, index});
        }
    }
    return cases;
}

/// The names that a test's unit may have, most specific first.
std::vector<std::string> list_candidate_unit_names(const TestName& name) {
    std::vector<std::string> names = {name.written, get_googletest_id(name.written.substr(0, name.written.find(' ')))};
    const std::string bare = std::format("{}.{}", name.group, name.get_bare_name());
    for (std::size_t start = 0; start < bare.size();
         start = std::min(bare.find_first_of("./:+$", start), bare.size()) + 1)
        names.push_back(bare.substr(start));
    names.insert(names.end() - 1, name.name);
    return names;
}

} // namespace

TestResult TestLocator::locate(const TestName& name, std::string_view hint) {
    std::optional<TestResult> found = locate_python_test(name, hint);
    if (!found)
        found = locate_jvm_method(name, hint);
    if (!found)
        found = locate_go_test(name);
    if (!found)
        found = locate_by_unit_name(name, hint);
    if (found)
        return *found;
    const auto file = find_unique_file(name.file, hint);
    return {.id = name.written, .file = file ? file : find_unique_file(name.group, hint)};
}

std::optional<TestResult> TestLocator::locate_jvm_method(const TestName& name, std::string_view hint) {
    const std::string type = replace_all(name.group, "/", ".");
    const std::string outer = type.substr(0, type.find('$'));
    for (const std::string_view extension : get_combined_traits().class_extensions.words()) {
        const std::vector<FileId> files = m_matcher.find(replace_all(outer, ".", "/").append(extension), hint);
        if (type.empty() || files.empty())
            continue;
        const std::string id = std::format("{}#{}", type, name.get_bare_name());
        if (files.size() > 1)
            return TestResult{.id = id};
        const std::string types = replace_all(type.substr(outer.rfind('.') + 1), "$", ".");
        return locate_in_file(id, files.front(), std::format("{}.{}", types, name.get_bare_name()));
    }
    return std::nullopt;
}

/// From a node id, or from "package.module.Class" and a name, where the module ends at an unknown dot.
std::optional<TestResult> TestLocator::locate_python_test(const TestName& name, std::string_view hint) {
    const auto in_module = [&](FileId file, const std::string& unit_name) {
        return locate_in_file(m_snapshot.files()[file].path + "::" + replace_all(unit_name, ".", "::"), file,
                              unit_name);
    };
    const std::string bare(name.get_bare_name());
    if (name.group.empty()) {
        const auto file = get_file_traits(name.file).test_id_style == TestIdStyle::path_scopes
                              ? find_unique_file(name.file, hint)
                              : std::nullopt;
        return file ? std::optional(in_module(*file, replace_all(bare, "::", "."))) : std::nullopt;
    }
    const auto language = std::ranges::find(get_languages(), TestIdStyle::path_scopes, &LanguageTraits::test_id_style);
    const std::string_view extension = language->extensions.words().front();
    const std::string dotted = name.group + "." + bare;
    for (auto dot = name.group.size(); dot != std::string::npos && dot > 0; dot = dotted.rfind('.', dot - 1)) {
        const auto file = find_unique_file(replace_all(dotted.substr(0, dot), ".", "/").append(extension), hint);
        if (file && m_snapshot.version(*file)->role == Role::test)
            return in_module(*file, dotted.substr(dot + 1));
    }
    return std::nullopt;
}

std::optional<TestResult> TestLocator::locate_go_test(const TestName& name) {
    const auto directory = m_matcher.resolve_import_path(name.group);
    if (!directory)
        return std::nullopt;
    TestResult test{.id = make_go_test_id(*directory, name.name)};
    const std::string function = name.name.substr(0, name.name.find('/'));
    for (const UnitId unit_id : find_test_cases(function)) {
        if (get_parent_directory(m_snapshot.files()[unit_id.file].path) == *directory &&
            get_unit(unit_id).name == function) {
            test.file = unit_id.file;
            test.unit = unit_id;
        }
    }
    return test;
}

std::optional<TestResult> TestLocator::locate_by_unit_name(const TestName& name, std::string_view hint) {
    const auto stated = find_unique_file(name.file, hint);
    const auto file = stated ? stated : find_unique_file(name.group, hint);
    const std::string location = "_" + make_test_name_key(name.written) + "_";
    for (const std::string& unit_name : list_candidate_unit_names(name)) {
        std::vector<UnitId> cases = find_test_cases(unit_name);
        std::erase_if(cases, [&](UnitId unit_id) {
            // Under another class or suite, the same name is another test.
            const bool drops_group =
                !name.group.empty() && make_test_name_key(get_unit(unit_id).name) != make_test_name_key(unit_name);
            return file ? unit_id.file != *file : drops_group;
        });
        cases = select_best(cases, [&](UnitId unit_id) {
            const std::string path = replace_all(m_snapshot.files()[unit_id.file].path, ".", "/");
            return std::pair(get_unit(unit_id).name == unit_name,
                             std::ranges::count_if(split(path, '/'), [&](auto token) {
                                 return contains(location, "_" + make_test_name_key(token) + "_");
                             }));
        });
        if (cases.size() == 1)
            return TestResult{
                .id = get_test_id(cases.front(), name), .file = cases.front().file, .unit = cases.front()};
        if (!cases.empty())
            break;
    }
    return std::nullopt;
}

/// A test that its file does not declare is inherited, from the only other test of that name.
TestResult TestLocator::locate_in_file(std::string id, FileId file, std::string_view unit_name) {
    TestResult test{.id = std::move(id), .file = file};
    const FileVersion& version = *m_snapshot.version(file);
    for (std::uint32_t index = 0; version.outline && index < version.outline->units.size(); ++index) {
        const Unit& unit = version.outline->units[index];
        if (unit.is_function() && unit.name == unit_name && (!test.unit || unit.has(UnitFlag::test_case)))
            test.unit = UnitId{file, index};
    }
    if (!test.unit && contains(unit_name, "."))
        if (const auto& others = find_test_cases(unit_name.substr(unit_name.rfind('.') + 1)); others.size() == 1)
            test.unit = others.front();
    return test;
}

std::optional<FileId> TestLocator::find_unique_file(std::string_view path, std::string_view hint) const {
    const std::vector<FileId> files = m_matcher.find(path, hint);
    return files.size() == 1 && m_snapshot.version(files.front())->outline ? std::optional(files.front())
                                                                           : std::nullopt;
}

const std::vector<UnitId>& TestLocator::find_test_cases(std::string_view name) {
    if (!m_cases)
        m_cases = index_test_cases(m_snapshot);
    return (*m_cases)[make_test_name_key(name)];
}

std::string TestLocator::get_test_id(UnitId unit_id, const TestName& name) const {
    const FileVersion& file = *m_snapshot.version(unit_id.file);
    if (file.outline->traits().keeps_reported_test_ids)
        return name.written.substr(0, name.written.find('('));
    return get_conventional_test_id(file, get_unit(unit_id));
}

} // namespace whichtests
