#include "formats/test_name.h"

#include "util/paths.h"
#include "util/text.h"

#include <format>

namespace whichtests {
namespace {

/// From the JUnit Platform's "[engine:junit-jupiter]/[class:shop.CartTest]/[nested-class:Empty]/[method:total()]".
void split_unique_id(std::string_view id, TestName& parts) {
    parts.name.clear();
    for (std::string_view segment : split(id, '/')) {
        if (!segment.starts_with('[') || !segment.ends_with(']') || !contains(segment, ":"))
            continue;
        const std::string_view kind = segment.substr(1, segment.find(':') - 1);
        segment = segment.substr(kind.size() + 2, segment.size() - kind.size() - 3);
        if (kind == "class" || kind == "runner")
            parts.group = segment;
        else if (kind == "nested-class")
            parts.group.append("$").append(segment);
        else if (kind == "method" || kind == "test" || kind == "test-template" || kind == "test-factory")
            parts.name = replace_all(segment, "%5B", "[");
    }
}

void split_single_name(std::string_view text, TestName& parts) {
    if (contains(text, "[engine:"))
        return split_unique_id(text, parts);
    const std::size_t colons = text.find("::");
    if (colons != std::string_view::npos && !get_extension(text.substr(0, colons)).empty()) {
        parts.file = text.substr(0, colons);
        parts.name = text.substr(colons + 2);
        return;
    }
    const std::string_view bare = text.substr(0, text.find_first_of("(["));
    for (const std::string_view separator : {"#", "::", "/", "."}) {
        if (const std::size_t at = bare.rfind(separator); at != std::string_view::npos) {
            parts.group = text.substr(0, at);
            parts.name = text.substr(at + separator.size());
            return;
        }
    }
}

} // namespace

std::string_view TestName::get_bare_name() const {
    const std::string_view bare = trim(std::string_view(name).substr(0, name.find_first_of("([{")));
    return bare.empty() ? name : bare;
}

TestName split_test_name(const ReportedTest& test) {
    TestName parts{.written = test.name, .file = test.file, .name = test.name};
    if (test.group.empty() || test.group == test.name) {
        split_single_name(test.name, parts);
        return parts;
    }
    // Some TRX files repeat the class in the method's name.
    if (test.name.starts_with(test.group + "."))
        parts.name.erase(0, test.group.size() + 1);
    parts.group = test.group;
    parts.written = parts.group + "." + parts.name;
    return parts;
}

std::string get_googletest_id(std::string_view full_name) {
    const std::size_t dot = full_name.find('.');
    if (dot == std::string_view::npos)
        return std::string(full_name);
    const std::vector<std::string_view> suite = split(full_name.substr(0, dot), '/');
    const std::vector<std::string_view> name = split(full_name.substr(dot + 1), '/');
    const bool has_prefix = suite.size() > 2 || (suite.size() == 2 && name.size() > 1);
    return std::format("{}.{}", suite[has_prefix ? 1 : 0], name.front());
}

} // namespace whichtests
