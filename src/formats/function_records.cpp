#include "formats/function_records.h"

#include "util/text.h"

#include <cctype>

namespace whichtests {
namespace {

/// llvm-cov puts "file.c:" before the names of static functions.
std::string_view get_mangled_name(const FunctionRecord& record) {
    const std::string_view name = std::string_view(record.name).substr(record.name.find_last_of(":;") + 1);
    return name.starts_with("_Z") || name.starts_with("__Z") || name.starts_with("_R") ? name : std::string_view();
}

std::string_view strip_template_arguments(std::string_view name) {
    int depth = 0;
    for (std::size_t size = name.size(); size > 0 && name.ends_with('>'); --size) {
        depth += (name[size - 1] == '>' ? 1 : 0) - (name[size - 1] == '<' ? 1 : 0);
        if (depth == 0)
            return name.substr(0, size - 1);
    }
    return name;
}

} // namespace

std::string_view get_plain_name(const FunctionRecord& record) {
    std::string_view name = record.name;
    if (!get_mangled_name(record).empty())
        return {};
    if (name.starts_with("lambda$"))
        return name.substr(7, name.find('$', 7) - 7);
    name = strip_template_arguments(trim(name.substr(0, name.find('('))));
    return name.substr(name.find_last_of(" .:") + 1);
}

bool has_unit_name(const FunctionRecord& record, const Unit& unit) {
    const std::string_view own = unit.own_name();
    const bool is_constructor = unit.kind == UnitKind::constructor;
    if (const std::string_view mangled = get_mangled_name(record); !mangled.empty()) {
        // Every member's mangled name holds its class's, which is also the constructor's.
        return contains(mangled, std::to_string(own.size()).append(own)) &&
               (!is_constructor || contains(mangled, "C1") || contains(mangled, "C2"));
    }
    const std::string_view plain = get_plain_name(record);
    if (is_constructor && (record.name == "<init>" || plain == "ctor"))
        return true;
    const bool is_property_accessor = plain.starts_with("get_") || plain.starts_with("set_");
    return !plain.empty() && (plain == own || (is_property_accessor && plain.substr(4) == own));
}

bool is_anonymous(const FunctionRecord& record) {
    return record.name.empty() || contains(record.name, "lambda$") || contains(record.name, "{lambda") ||
           contains(record.name, ">b__") || contains(get_mangled_name(record), "clE");
}

bool is_synthetic(const FunctionRecord& record) {
    return record.name.starts_with('<') || record.name == "(empty-report)";
}

} // namespace whichtests
