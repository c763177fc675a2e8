#include "runners/jvm/test_names.h"

#include "formats/path_matcher.h"
#include "util/paths.h"

#include <cctype>

namespace whichtests {
namespace {

constexpr std::size_t max_jvm_filter_length = 100'000;

std::string replace_special_characters(std::string_view name) {
    std::string pattern;
    for (const char character : name) {
        if (std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_' || character == '.' ||
            character == '$')
            pattern += character;
        else if (!pattern.ends_with('*'))
            pattern += '*';
    }
    return pattern;
}

MethodsByClass widen_to_classes(const MethodsByClass& methods) {
    MethodsByClass classes;
    for (const auto& entry : methods)
        classes[get_outermost_class(entry.first)];
    return classes;
}

MethodsByClass widen_to_packages(const MethodsByClass& methods) {
    MethodsByClass packages;
    for (const auto& entry : methods)
        packages[entry.first.substr(0, entry.first.rfind('.') + 1) + '*'];
    return packages;
}

} // namespace

std::string get_outermost_class(std::string_view id) {
    return std::string(id.substr(0, id.find_first_of("#$")));
}

MethodsByClass group_methods_by_class(const std::vector<PlannedTest>& tests) {
    MethodsByClass methods;
    std::set<std::string> whole;
    for (const auto& test : tests) {
        const std::string_view id = test.id;
        if (const auto separator = id.find('#'); separator != std::string_view::npos)
            methods[replace_special_characters(id.substr(0, separator))].insert(
                replace_special_characters(id.substr(separator + 1)));
        else
            whole.insert(is_jvm_source(id) ? '*' + replace_special_characters(get_stem(id))
                                           : replace_special_characters(id));
    }
    for (const auto& name : whole)
        methods[name].clear();
    return methods;
}

std::string format_jvm_filter(const std::vector<PlannedTest>& tests, std::string (*write)(const MethodsByClass&),
                              std::string_view everything) {
    const auto methods = group_methods_by_class(tests);
    for (const auto& names : {methods, widen_to_classes(methods), widen_to_packages(methods)})
        if (auto filter = write(names); filter.size() <= max_jvm_filter_length)
            return filter;
    return std::string(everything);
}

} // namespace whichtests
