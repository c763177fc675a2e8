#include "syntax/c_scope_tracker.h"

#include "syntax/c_tokens.h"
#include "syntax/c_words.h"

namespace whichtests {

CScopeKind CScopeTracker::classify_brace() {
    const CScope& outer = get_scope();
    if (outer.type_keyword == "enum" && m_previous != ")" && !outer.has_assignment && !outer.has_parentheses)
        return CScopeKind::enumerators;
    if (outer.type_keyword == "namespace" || is_string(m_previous) || m_previous == "export")
        return CScopeKind::file;
    if (m_previous == ")")
        return m_follows_call || !outer.has_assignment || m_before_parentheses == "]" ? CScopeKind::block
                                                                                      : CScopeKind::initializer;
    if (!outer.type_keyword.empty() && !outer.has_assignment && !outer.has_parentheses)
        return CScopeKind::members;
    if (is_one_of(m_previous, {"else", "do", "try", "]", "mutable", "consteval"}))
        return CScopeKind::block;
    if (outer.kind == CScopeKind::initializer || is_one_of(m_previous, {"=", ",", "return"}))
        return CScopeKind::initializer;
    return outer.is_at_start || outer.has_parentheses ? CScopeKind::block : CScopeKind::initializer;
}

void CScopeTracker::start_item() {
    CScope& scope = get_scope();
    scope.type_keyword = {};
    scope.has_parentheses = scope.has_assignment = scope.has_condition = false;
    scope.is_at_start = true;
}

void CScopeTracker::record_token(std::string_view token) {
    const bool is_list = get_scope().kind >= CScopeKind::enumerators;
    if (is_one_of(token, {"(", "[", "{"})) {
        const CScopeKind kind = token == "{" ? classify_brace() : CScopeKind::parentheses;
        get_scope().has_parentheses |= token == "(" && !is_one_of(m_previous, {"__attribute__", "alignas"});
        get_scope().is_at_start &= token == "[";
        const bool is_in_function =
            kind == CScopeKind::block || (get_scope().is_in_function && kind != CScopeKind::members);
        m_scopes.push_back(
            {.kind = kind, .is_in_function = is_in_function, .opener_previous = m_previous, .type_keyword = {}});
    } else if (is_one_of(token, {")", "]", "}"}) && m_scopes.size() > 1) {
        const CScope closed = get_scope();
        m_scopes.pop_back();
        m_before_parentheses = closed.opener_previous;
        m_follows_call = token == ")" && (is_name(closed.opener_previous) || closed.opener_previous == "noexcept");
        if ((closed.kind == CScopeKind::block || closed.kind == CScopeKind::file) &&
            get_scope().kind < CScopeKind::enumerators)
            start_item();
    } else if (token == ";" || (token == "," && is_list) ||
               (token == ":" && is_one_of(m_previous, {"public", "private", "protected", "default"})) ||
               (token == ">" && m_is_template_header && --m_angle_depth == 0)) {
        m_is_template_header = false;
        start_item();
    } else {
        m_angle_depth = token == "template" ? 0 : m_angle_depth + static_cast<int>(token == "<");
        m_is_template_header |= token == "template" && get_scope().is_at_start;
        if (is_one_of(token, {"class", "struct", "union", "enum", "namespace"}) && get_scope().type_keyword.empty())
            get_scope().type_keyword = token;
        if (is_one_of(m_previous, {"class", "struct"}))
            m_class_names.insert(token);
        get_scope().has_condition |= token == "?";
        get_scope().has_assignment |= token == "=" && m_previous != "operator";
        get_scope().is_at_start &= (is_specifier(token) && get_scope().type_keyword.empty()) || token == "\"C\"";
    }
    if (token != ")" && !is_one_of(token, {"const", "noexcept", "override", "final"}))
        m_follows_call = false;
    m_follows_declarator = is_name(token) && (follows_type() || m_previous == ".");
    m_previous = token;
}

bool CScopeTracker::follows_type() const {
    return is_name(m_previous) || is_type_keyword(m_previous) || is_one_of(m_previous, {"*", "&", ">"});
}

} // namespace whichtests
