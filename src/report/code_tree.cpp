#include "report/code_tree.h"

#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

bool is_directory_node(const CodeNode& node) {
    return !node.children.empty() && node.children.front().method == nullptr;
}

void finish_node(CodeNode& node) {
    while (node.children.size() == 1 && is_directory_node(node.children.front())) {
        CodeNode only = std::move(node.children.front());
        node.name += (node.name.empty() ? "" : "/") + only.name;
        node.children = std::move(only.children);
    }
    for (CodeNode& child : node.children) {
        finish_node(child);
        node.lines += child.lines;
    }
    std::ranges::stable_sort(node.children,
                             [](const CodeNode& one, const CodeNode& other) { return one.lines > other.lines; });
}

} // namespace

CodeNode build_code_tree(const std::vector<const Method*>& methods) {
    CodeNode root;
    for (const Method* method : methods) {
        CodeNode* node = &root;
        for (const std::string_view segment : split(method->location.path(), '/')) {
            if (node->children.empty() || node->children.back().name != segment)
                node->children.push_back({std::string(segment)});
            node = &node->children.back();
        }
        const Unit& unit = method->unit();
        node->children.push_back({.name = unit.name, .method = method, .lines = 1.0 + unit.end_line - unit.line});
    }
    finish_node(root);
    return root;
}

} // namespace whichtests
