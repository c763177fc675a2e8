#include "model/language_traits.h"

#include "util/paths.h"
#include "util/resources.h"
#include "util/text.h"

#include <format>
#include <map>
#include <stdexcept>
#include <type_traits>
#include <variant>

namespace whichtests {
namespace {

template <class... Values>
using MemberVariant = std::variant<Values LanguageTraits::*...>;
using Property =
    MemberVariant<bool, std::string_view, WordList, Family, NameScope, ImportStyle, TestIdStyle, TestLocation>;

// clang-format off
#define PROPERTY(name) {#name, &LanguageTraits::name}
constexpr std::pair<std::string_view, Property> properties[] = {
    PROPERTY(family), PROPERTY(extensions), PROPERTY(grammar), PROPERTY(queries), PROPERTY(repair),
    PROPERTY(line_comment), PROPERTY(trailing_comma_closers), PROPERTY(format_placeholder), PROPERTY(whole_file_marker),
    PROPERTY(has_significant_layout), PROPERTY(hoists_locals), PROPERTY(has_overloads), PROPERTY(is_preprocessed),
    PROPERTY(header_extensions), PROPERTY(class_extensions), PROPERTY(inlining_extensions),
    PROPERTY(docstring_readers), PROPERTY(has_significant_indentation), PROPERTY(breaks_lines_at_cr),
    PROPERTY(has_docstrings), PROPERTY(has_lifetimes), PROPERTY(is_component), PROPERTY(name_scope),
    PROPERTY(import_style), PROPERTY(directory_modules), PROPERTY(overrides_by_keyword), PROPERTY(has_open_types),
    PROPERTY(export_objects), PROPERTY(property_prefixes), PROPERTY(has_implicit_receiver),
    PROPERTY(has_computed_members), PROPERTY(is_scripted), PROPERTY(is_native), PROPERTY(is_class_based),
    PROPERTY(has_runtime_annotations), PROPERTY(scans_class_files), PROPERTY(test_id_style),
    PROPERTY(keeps_reported_test_ids), PROPERTY(has_inline_tests), PROPERTY(has_source_sets), PROPERTY(test_location),
    PROPERTY(test_file_prefix), PROPERTY(test_file_suffix), PROPERTY(derives_function_coverage),
    PROPERTY(covers_only_functions), PROPERTY(test_files), PROPERTY(possible_test_files), PROPERTY(predicate_files),
    PROPERTY(generated_files), PROPERTY(manifest_files), PROPERTY(build_files), PROPERTY(build_directories),
    PROPERTY(unsupported_extensions), PROPERTY(passive_annotations), PROPERTY(passive_supertypes),
    PROPERTY(implicit_methods), PROPERTY(file_hooks), PROPERTY(pure_calls), PROPERTY(subclass_hooks),
    PROPERTY(type_scanners), PROPERTY(container_annotations), PROPERTY(member_inspectors), PROPERTY(member_lookups),
    PROPERTY(memoizers), PROPERTY(file_readers), PROPERTY(has_exact_arity), PROPERTY(export_lists),
    PROPERTY(has_reflection), PROPERTY(directory_scoped_files), PROPERTY(package_markers), PROPERTY(mock_directories),
    PROPERTY(name_inspectors), PROPERTY(structural_supertypes),
};
#undef PROPERTY
// clang-format on

/// The names of the values of `Value`, in order.
template <class Value>
constexpr std::string_view value_names = "false true";
template <>
constexpr std::string_view value_names<NameScope> = "module package program";
template <>
constexpr std::string_view value_names<ImportStyle> =
    "package dotted_module relative_path directory include crate_path";
template <>
constexpr std::string_view value_names<TestIdStyle> =
    "path_name path_scopes path_titles class_method directory_function unit_name";
template <>
constexpr std::string_view value_names<TestLocation> = "separate same_directory mirrored";

/// Returns false if `text` is not a valid value.
template <class Value>
bool parse_value(std::string_view text, Value& value) {
    const std::vector<std::string_view> names = split(value_names<Value>, ' ');
    const auto name = std::ranges::find(names, text);
    value = static_cast<Value>(name - names.begin());
    return name != names.end();
}

bool parse_value(std::string_view text, std::string_view& value) {
    value = text;
    return true;
}

bool parse_value(std::string_view text, Family& family) {
    family = Family{make_symbol(text)};
    return true;
}

bool parse_value(std::string_view text, WordList& list) {
    for (const std::string_view word : split(text, ' '))
        list.add(word);
    return true;
}

/// Applies the lines `PROPERTY = VALUE` of `resource` to `traits`. An indented line continues a word list.
void read_traits(std::string_view resource, LanguageTraits& traits) {
    std::string_view key;
    for (std::string_view line : split_lines(get_resource(resource))) {
        if (line.empty() || line.starts_with('#'))
            continue;
        if (!line.starts_with(' ')) {
            key = trim(line.substr(0, line.find('=')));
            line.remove_prefix(line.find('=') + 1);
            if (key == "extensions" || key == "queries") // These replace the inherited list.
                (key == "queries" ? traits.queries : traits.extensions) = {};
        }
        if (key == "extends") {
            read_traits(std::format("languages/{}/traits.conf", trim(line)), traits);
            continue;
        }
        const auto* property = std::ranges::find(properties, key, &std::pair<std::string_view, Property>::first);
        const auto parse = [&](auto member) { return parse_value(trim(line), traits.*member); };
        if (property == std::end(properties) || !std::visit(parse, property->second))
            throw std::logic_error(std::format("{}: invalid property '{}' or value '{}'", resource, key, trim(line)));
    }
}

const LanguageTraits& find_traits(const auto& predicate) {
    static const LanguageTraits defaults;
    const auto found = std::ranges::find_if(get_languages(), predicate);
    return found != get_languages().end() ? *found : defaults;
}

} // namespace

const std::vector<LanguageTraits>& get_languages() {
    static const std::vector<LanguageTraits> languages = [] {
        std::vector<LanguageTraits> result;
        for (const std::string_view resource : list_resources("languages"))
            if (get_file_name(resource) == "traits.conf")
                read_traits(resource,
                            result.emplace_back(LanguageTraits{.name = get_file_name(get_parent_directory(resource))}));
        std::ranges::sort(result, {}, &LanguageTraits::name);
        return result;
    }();
    return languages;
}

const LanguageTraits& get_traits(std::string_view language) {
    return find_traits([&](const LanguageTraits& traits) { return traits.name == language; });
}

const LanguageTraits& get_traits(Family family) {
    return find_traits([&](const LanguageTraits& traits) { return traits.family == family; });
}

const LanguageTraits& get_file_traits(std::string_view path) {
    const Symbol extension = make_symbol(get_extension(path));
    return find_traits([&](const LanguageTraits& traits) { return traits.extensions.has(extension); });
}

const LanguageTraits& get_combined_traits() {
    static const LanguageTraits combined = [] {
        LanguageTraits result;
        read_traits("languages/common.conf", result);
        for (const auto& [key, property] : properties)
            if (const auto* list = std::get_if<WordList LanguageTraits::*>(&property))
                for (const LanguageTraits& traits : get_languages())
                    for (const std::string_view word : (traits.**list).words())
                        (result.**list).add(word);
        return result;
    }();
    return combined;
}

std::string_view detect_language(std::string_view path) {
    return get_file_traits(path).name;
}

bool is_unsupported_source(std::string_view path) {
    return get_combined_traits().unsupported_extensions.has(get_extension(path));
}

} // namespace whichtests
