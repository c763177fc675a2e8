#include "model/test_id.h"

#include "util/paths.h"
#include "util/text.h"

#include <format>

namespace whichtests {
namespace {

/// The own names of a unit and of the types around it, outermost first.
std::string join_nested_names(const Outline& outline, const Unit& unit, std::string_view separator) {
    std::string names(unit.own_name());
    for (std::int32_t index = unit.parent; index >= 0; index = outline.units[static_cast<std::size_t>(index)].parent)
        names = std::format("{}{}{}", outline.units[static_cast<std::size_t>(index)].own_name(), separator, names);
    return names;
}

std::string make_class_method_id(const std::string& package, const Unit& unit) {
    const bool is_method = unit.is_function() && unit.own_name_at > 0;
    const std::string type = replace_all(is_method ? unit.name.substr(0, unit.own_name_at - 1) : unit.name, ".", "$");
    return (package.empty() ? "" : package + '.') + type + (is_method ? '#' + std::string(unit.own_name()) : "");
}

} // namespace

std::string get_conventional_test_id(const FileVersion& file, const Unit& unit) {
    switch (file.outline->traits().test_id_style) {
    case TestIdStyle::class_method:
        return make_class_method_id(file.outline->package, unit);
    case TestIdStyle::directory_function:
        return make_go_test_id(get_parent_directory(file.path), unit.name);
    case TestIdStyle::unit_name:
        return unit.name;
    case TestIdStyle::path_scopes:
        return file.path + "::" + replace_all(unit.name, ".", "::");
    case TestIdStyle::path_titles:
        return file.path + "::" + join_nested_names(*file.outline, unit, " > ");
    case TestIdStyle::path_name:
        break;
    }
    return file.path + "::" + unit.name;
}

std::string make_go_test_id(std::string_view directory, std::string_view name) {
    return std::format("{}::{}", directory.empty() ? "." : directory, name.substr(0, name.find('/')));
}

} // namespace whichtests
