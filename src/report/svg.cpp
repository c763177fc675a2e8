#include "report/code_tree.h"
#include "report/escaping.h"
#include "report/report.h"
#include "report/squarify.h"
#include "util/resources.h"
#include "util/text.h"

#include <format>

#include <algorithm>
#include <map>

namespace whichtests {
namespace {

constexpr Box svg_map = {12, 84, 1176, 654};
constexpr double character_width = 7;
constexpr double heading_height = 16;
/// Smaller plain boxes merge into their file, which keeps the picture of a large system small.
constexpr double smallest_area = 40;
constexpr double smallest_mark = 3;

/// What a box means. `style` is a class in web/treemap.svg.
struct Shade {
    std::string_view style;
    std::string_view meaning;
    auto operator<=>(const Shade&) const = default;
};

Shade get_shade(const Method& method, View view) {
    if (view == View::code)
        return {"plain", "methods"};
    if (view == View::coverage)
        return method.tested() ? Shade{"tested", "executed"} : Shade{"plain", "not executed"};
    if (!method.changed())
        return {"plain", "unchanged"};
    if (view == View::gaps && !method.is_gap())
        return method.tested() ? Shade{"tested", "tested"} : Shade{"accepted", "accepted"};
    if (method.status == ChangeStatus::added)
        return {"added", view == View::gaps ? "added, untested" : "added"};
    return {"modified", view == View::gaps ? "modified, untested" : "modified"};
}

std::string format_svg_rectangle(std::string_view style, const Box& box, std::string_view title = {}) {
    const std::string end = title.empty() ? "/>" : std::format("><title>{}</title></rect>", escape_markup(title));
    return std::format(R"(<rect class="{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"{})", style, box.x,
                       box.y, box.width, box.height, end) +
           '\n';
}

std::string format_svg_label(std::string_view style, const Box& box, std::string_view text) {
    if (box.width < 58 || box.height < heading_height)
        return "";
    const auto fitting = static_cast<std::size_t>((box.width - 6) / character_width);
    return std::format("<text class=\"{}\" x=\"{:.1f}\" y=\"{:.1f}\">{}</text>\n", style, box.x + 3, box.y + 12,
                       escape_markup(truncate_text(text, fitting)));
}

class SvgPainter {
public:
    explicit SvgPainter(View view) : m_view(view) {}

    void paint_children(const CodeNode& node, const Box& space) {
        std::vector<double> weights;
        weights.reserve(node.children.size());
        for (const CodeNode& child : node.children)
            weights.push_back(child.lines);
        const std::vector<Box> boxes = squarify(space, weights);
        for (std::size_t index = 0; index < boxes.size(); ++index) {
            const CodeNode& child = node.children[index];
            if (child.method != nullptr)
                paint_method(*child.method, boxes[index]);
            else
                paint_group(child, boxes[index]);
        }
    }

    std::string picture() const { return m_ground + m_marks + m_labels; }

private:
    void paint_group(const CodeNode& node, const Box& box) {
        const bool has_heading = box.width >= 70 && box.height >= 3 * heading_height;
        const double margin = has_heading ? 2 : std::min({0.5, box.width / 4, box.height / 4});
        const double top = has_heading ? heading_height : margin;
        const Box inside = {box.x + margin, box.y + top, box.width - 2 * margin, box.height - top - margin};
        if (has_heading) {
            m_ground += format_svg_rectangle("group", box);
            m_labels += format_svg_label("heading", box, node.name);
        }
        if (node.children.front().method != nullptr)
            m_ground += format_svg_rectangle(get_background_style(node), inside);
        paint_children(node, inside);
    }

    /// The style of most of a file's lines, on which its methods of that style need not be drawn.
    std::string_view get_background_style(const CodeNode& file) {
        double executed = 0;
        for (const CodeNode& child : file.children)
            executed += child.method->tested() ? child.lines : 0;
        m_ground_style = m_view == View::coverage && 2 * executed > file.lines ? "tested" : "plain";
        return m_ground_style;
    }

    void paint_method(const Method& method, Box box) {
        const Shade shade = get_shade(method, m_view);
        if (shade.style == m_ground_style && box.width * box.height < smallest_area)
            return;
        const std::string& name = method.unit().name;
        m_labels += format_svg_label("name", box, method.unit().own_name());
        if (shade.style == "plain" || m_view == View::coverage) {
            m_ground += format_svg_rectangle(shade.style, box);
            return;
        }
        box.width = std::max(box.width, smallest_mark);
        box.height = std::max(box.height, smallest_mark);
        (method.is_gap() ? m_marks : m_ground) += format_svg_rectangle(
            shade.style, box,
            std::format("{} ({}:{}): {}", name, method.location.path(), method.unit().line, shade.meaning));
    }

    View m_view;
    std::string_view m_ground_style;
    std::string m_ground;
    std::string m_marks;
    std::string m_labels;
};

std::string format_svg_legend(const std::vector<const Method*>& methods, View view) {
    std::map<Shade, std::size_t> counts;
    for (const Method* method : methods)
        ++counts[get_shade(*method, view)];
    std::vector<std::pair<Shade, std::size_t>> entries(counts.begin(), counts.end());
    std::stable_partition(entries.begin(), entries.end(),
                          [](const auto& entry) { return entry.first.style != "plain"; });
    std::string legend;
    double x = svg_map.x;
    for (const auto& [shade, count] : entries) {
        const std::string text = std::format("{} {}", count, shade.meaning);
        legend += format_svg_rectangle(shade.style, {x, 60, 16, 16}) +
                  format_svg_label("key", {x + 18, 60, svg_map.width, 16}, text);
        x += 42 + character_width * static_cast<double>(text.size());
    }
    return legend;
}

} // namespace

std::string format_svg(const Treemap& treemap) {
    std::vector<const Method*> methods;
    for (const Method& method : treemap.analysis.methods) {
        if (treemap.shown == Shown::all_code || method.changed())
            methods.push_back(&method);
    }
    SvgPainter painter(treemap.view);
    painter.paint_children(build_code_tree(methods), svg_map);
    const std::string title = escape_markup(treemap.project + ": " + treemap.analysis.headline());
    const std::string content =
        std::format("<title>{0}</title>\n<text class=\"title\" x=\"12\" y=\"28\">{0}</text>\n"
                    "<text class=\"heading\" x=\"12\" y=\"48\">{1}</text>\n{2}{3}",
                    title, escape_markup(treemap.subject), format_svg_legend(methods, treemap.view), painter.picture());
    return replace_all(get_resource("web/treemap.svg"), "<!-- content -->", content);
}

} // namespace whichtests
