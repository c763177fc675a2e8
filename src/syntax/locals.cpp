#include "syntax/locals.h"

#include "syntax/words.h"

#include <algorithm>
#include <set>

namespace whichtests {
namespace {

constexpr Tags definitions(Tag::local, Tag::hoisted, Tag::global);
constexpr Tags scopes(Tag::scope, Tag::closure);

bool is_variable_name(const Node& node) {
    return node.has(Tag::identifier) && !node.has(Tag::member);
}

/// A declaration is at most a list and a declarator above what it defines.
const Node* find_declaration(const Node& definition) {
    const Node* node = &definition;
    for (int step = 0; step < 3 && node != nullptr; ++step, node = node->parent())
        if (node->has_any(Tags(Tag::declaration, Tag::parameter)))
            return node;
    return nullptr;
}

/// In `let x = x + 1`, the new `x` does not exist until its value is known.
std::uint32_t get_visibility_start(const Node& identifier, const Node* declaration) {
    const Node* value = declaration != nullptr ? declaration->child(Tag::value) : nullptr;
    if (value == nullptr && declaration != nullptr && declaration->parent()->has(Tag::declaration))
        value = declaration->parent()->child(Tag::value);
    return value != nullptr ? value->end : identifier.begin;
}

/// A default value is evaluated outside of the function that it is written in.
bool is_evaluated_outside(const Node& at, const Node& scope) {
    const Node* node = &at;
    bool outer = false;
    for (; node != &scope; node = node->parent())
        outer = node->has(Tag::outer) || (outer && !node->has_any(scopes));
    return outer;
}

} // namespace

void Locals::resolve(const Source& source, const UnitSpan& span) {
    m_source = &source;
    m_span = &span;
    m_locals.clear();
    m_by_name.clear();
    m_declared.clear();
    m_significant_names.clear();
    bool are_names_observable = false;
    span.walk([&](Node& node) {
        if (node.has_any(definitions))
            define_pattern(node, node);
        are_names_observable |= node.is_error || node.has(Tag::reveals_all);
        return true;
    });
    if (m_locals.empty())
        return;
    std::ranges::sort(m_by_name);
    drop_nonlocals();
    resolve_uses();
    sort_distinct(m_significant_names);
    for (Local& local : m_locals)
        local.is_name_significant |=
            are_names_observable || std::ranges::binary_search(m_significant_names, local.name);
}

void Locals::define_pattern(Node& pattern, const Node& definition) {
    if (is_variable_name(pattern))
        define(pattern, definition);
    else if (pattern.has(Tag::pattern))
        for (Node& part : pattern.children())
            if (!part.has_any(Tags(Tag::value, Tag::typed)))
                define_pattern(part, definition);
}

void Locals::define(Node& identifier, const Node& definition) {
    const Node* scope = find_scope(definition);
    if (scope == nullptr) {
        m_declared.push_back(&identifier);
        return;
    }
    // The units within could use the variable, and they know it by its name alone.
    if (m_span->has_inner_units)
        return;
    const Node* declaration = find_declaration(identifier);
    declaration = declaration != nullptr ? declaration : find_declaration(definition);
    const bool is_hoisted = m_source->language.hoists_locals;
    m_locals.push_back({.name = make_symbol(m_source->get_text(identifier)),
                        .text = m_source->get_text(identifier),
                        .scope = scope,
                        .declaration = declaration,
                        .visible_from = is_hoisted ? 0 : get_visibility_start(identifier, declaration),
                        .is_self = definition.has(Tag::self),
                        .is_global = definition.has(Tag::global),
                        .is_outer = definition.has(Tag::global) && definition.has(Tag::outer),
                        .is_parameter = declaration != nullptr && declaration->has(Tag::parameter)});
    identifier.variable = static_cast<std::uint32_t>(m_locals.size());
    m_by_name.emplace_back(m_locals.back().name, scope, identifier.variable);
}

const Node* Locals::find_scope(const Node& definition) const {
    const Node* nearest = nullptr;
    for (const Node* node = definition.parent(); node >= m_span->first; node = node->parent()) {
        if (node->has(Tag::closure) || (node->has(Tag::scope) && !definition.has(Tag::hoisted)))
            return node;
        if (node->has(Tag::scope) && nearest == nullptr)
            nearest = node;
    }
    return nearest;
}

/// Of the definitions in the innermost scope, the first stands for all: a scope has one variable of each name.
std::uint32_t Locals::find(Symbol name, const Node& at) const {
    const auto named =
        std::ranges::equal_range(m_by_name, name, {}, [](const auto& entry) { return std::get<0>(entry); });
    for (const Node* scope = &at; !named.empty() && scope != nullptr && scope >= m_span->first;
         scope = scope->parent()) {
        if (!scope->has_any(scopes))
            continue;
        for (const auto& entry :
             std::ranges::equal_range(named, scope, {}, [](const auto& other) { return std::get<1>(other); })) {
            const std::uint32_t variable = std::get<2>(entry);
            const Local& local = get_local(variable);
            if ((at.begin >= local.visible_from || at.variable == variable) &&
                (!m_source->language.hoists_locals || !is_evaluated_outside(at, *scope)))
                return local.is_global ? 0 : variable;
        }
    }
    return 0;
}

void Locals::drop_nonlocals() {
    std::set<std::pair<Symbol, const Node*>> nonlocals;
    for (const Local& local : m_locals)
        if (local.is_outer)
            nonlocals.emplace(local.name, local.scope);
    std::erase_if(m_by_name,
                  [&](const auto& entry) { return nonlocals.contains({std::get<0>(entry), std::get<1>(entry)}); });
}

void Locals::resolve_uses() {
    const Node* revealed_until = m_span->first;
    m_span->walk([&](Node& node) {
        if (node.has(Tag::revealed))
            revealed_until = std::max(revealed_until, node.after());
        if (node.has(Tag::raw))
            add_words(m_source->get_text(node), m_significant_names);
        if (!is_variable_name(node))
            return true;
        const Symbol name = make_symbol(m_source->get_text(node));
        node.variable = find(name, node);
        if (node.variable == 0)
            m_significant_names.push_back(name);
        else if (&node < revealed_until)
            m_locals[node.variable - 1].is_name_significant = true;
        return true;
    });
}

} // namespace whichtests
