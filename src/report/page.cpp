#include "report/escaping.h"
#include "report/page_data.h"
#include "util/resources.h"
#include "util/text.h"

#include <format>

namespace whichtests {
namespace {

/// JSON has `<` only within strings, where its escape keeps any text from ending the element.
void append_json_element(std::string& page, std::string_view attributes, const JsonWriter& json) {
    page += std::format("<script {}>", attributes);
    page += replace_all(json.text(), "<", "\\u003c");
    page += "</script>\n";
}

void append_data(std::string& page, std::string_view id, const JsonWriter& json) {
    append_json_element(page, std::format(R"(type="application/json" id="{}")", id), json);
}

/// The page's modules import each other by their paths in the project, which an import map turns into their text.
void append_scripts(std::string& page) {
    JsonWriter map;
    map.object([&] {
        map.key("imports").object([&] {
            for (const std::string_view name : list_resources("web/modules"))
                map.field(name, "data:text/javascript;charset=utf-8," + encode_percent(get_resource(name)));
        });
    });
    append_json_element(page, R"(type="importmap")", map);
    page += std::format("<script>{}</script>\n", get_resource("web/d3-hierarchy.js"));
    page += "<script type=\"module\" async>import \"web/modules/main.js\";</script>\n";
}

/// They come last, so that the treemap shows while the browser still reads them.
void append_details(std::string& page, const GapAnalysis& analysis, DetailWriter writer) {
    JsonWriter names;
    names.value(analysis.test_names);
    append_data(page, "test-names", names);
    std::size_t number = 0;
    for (const std::span<const Method> file : group_methods_by_file(analysis)) {
        JsonWriter json;
        writer.write(json, file);
        append_data(page, std::format("details-{}", number++), json);
    }
}

} // namespace

std::string format_page(const Treemap& treemap, const PageExtras& extras, const Range& range) {
    const std::string frame = replace_all(
        get_resource("web/page.html"), "<!-- style -->",
        std::format("<style>\n{}{}</style>", get_resource("web/theme.css"), get_resource("web/layout.css")));
    const std::size_t end_of_body = frame.rfind("</body>");
    std::string page = frame.substr(0, end_of_body);
    JsonWriter overview;
    write_overview(overview, treemap, extras);
    append_data(page, "overview", overview);
    append_scripts(page);
    append_details(page, treemap.analysis, DetailWriter(extras, range));
    page += frame.substr(end_of_body);
    return page;
}

} // namespace whichtests
