#include "syntax/imports.h"

#include "syntax/literals.h"
#include "syntax/words.h"

#include <algorithm>

namespace whichtests {
namespace {

/// The path in `"a/b"`, `a.b` or `require("a/b")`.
std::string get_module_text(const Source& source, const Node& module) {
    const Node* literal = std::find_if(&module, module.after(), [](const Node& node) { return node.has(Tag::string); });
    return unquote(source.get_text(literal != module.after() ? *literal : module));
}

/// Rust nests paths, as in `use a::{b::c, d}`, so the modules beside each ancestor count.
std::string get_module_path(const Source& source, const Node& item, const Node& statement) {
    std::string module;
    for (const Node* node = &item; node != &statement; node = node->parent()) {
        const Node* part = node->parent()->child(Tag::module);
        if (part == node && node != &item) // Kotlin's path ends in its member.
            module =
                remove_whitespace(source.text.substr(node->begin, std::max(item.begin - 1, node->begin) - node->begin));
        else if (part != nullptr && part != node)
            module.insert(0, get_module_text(source, *part) + (module.empty() ? "" : "::"));
    }
    return module;
}

/// `import a.b` brings in `a`; Go's `import "a/b"` brings in `b`.
Symbol get_module_symbol(const Node& node, std::string_view module) {
    if (!node.has(Tag::name))
        return 0;
    return make_symbol(get_leading_word(module.substr(module.rfind('/') + 1)));
}

const Node* find_alias(const Node& item) {
    if (const Node* alias = item.parent()->child(Tag::alias))
        return alias;
    // In `a::b as c`, the path is a node of its own.
    const Node* grandparent = item.parent()->parent();
    const bool ends_path = item.parent()->has(Tag::module) || item.parent()->child(Tag::module) != nullptr;
    return ends_path && grandparent != nullptr ? grandparent->child(Tag::alias) : nullptr;
}

void add_members(const Source& source, const Node& statement, std::vector<Import>& imports) {
    for (const Node* node = &statement + 1; node < statement.after(); ++node) {
        if (!node->has(Tag::imported))
            continue;
        Import import{get_module_path(source, *node, statement), unquote(source.get_text(*node))};
        const Node* alias = node->has(Tag::alias) ? node : find_alias(*node);
        if (alias == node)
            import.member = "default";
        if (node->has(Tag::spread))
            import.member = "*";
        if (node->has(Tag::self))
            import.member.clear();
        if (import.member.empty() && alias == nullptr)
            import.name = make_symbol(get_simple_type_name(import.module));
        else if (alias != nullptr || import.member != "*")
            import.name = make_symbol(alias != nullptr ? source.get_text(*alias) : import.member);
        imports.push_back(std::move(import));
    }
}

void add_modules(const Source& source, const Node& statement, std::vector<Import>& imports) {
    for (const Node* node = &statement + 1; node < statement.after(); ++node) {
        if (!node->has(Tag::module))
            continue;
        Import import{get_module_text(source, *node), node->has(Tag::spread) ? "*" : ""};
        if (import.module.starts_with('<'))
            import.module = import.module.substr(1, import.module.size() - 2);
        const Node* alias = node->parent()->child(Tag::alias);
        alias = alias != nullptr ? alias : statement.child(Tag::alias);
        import.name = alias != nullptr ? make_symbol(source.get_text(*alias)) : get_module_symbol(*node, import.module);
        imports.push_back(std::move(import));
    }
}

} // namespace

std::vector<Import> find_imports(const Source& source, const UnitSpan& span) {
    std::vector<Import> imports;
    span.walk([&](const Node& node) {
        if (!node.has(Tag::import))
            return true;
        const std::size_t before = imports.size();
        add_members(source, node, imports);
        if (imports.size() == before)
            add_modules(source, node, imports);
        return false;
    });
    return imports;
}

Hash hash_import_modifiers(const Source& source, const UnitSpan& span) {
    Hash hash = 0;
    for (const Node* node = span.root->parent(); node != nullptr; node = node->parent())
        if (const Node* condition =
                node->has(Tag::branch) && !node->has(Tag::flat) ? node->child(Tag::condition) : nullptr)
            hash = hash_bytes(remove_whitespace(source.get_text(*condition)), mix(hash, source.kinds[node[1].kind]));
    span.walk([&](const Node& node) {
        if (node.has(Tag::module) && source.get_text(node).starts_with('<'))
            hash = hash_bytes("<", hash);
        if (node.has_any(Tags(Tag::module, Tag::imported, Tag::alias)) ||
            (node.has(Tag::comment) && !node.has(Tag::directive)))
            return false;
        const std::string_view text = source.get_text(node);
        if (node.is_leaf() && (node.named || (!get_leading_word(text).empty() && text != "as" && text != "from")))
            hash = hash_bytes(text, hash);
        return true;
    });
    return hash;
}

} // namespace whichtests
