#pragma once

#include <set>
#include <string_view>
#include <vector>

namespace whichtests {

enum class CScopeKind { file, members, block, enumerators, initializer, parentheses };

/// The inside of a pair of brackets, and what has been read of its current statement, parameter or element.
struct CScope {
    CScopeKind kind = CScopeKind::file;
    bool is_in_function = false;
    std::string_view opener_previous; ///< The token before the opening bracket.
    std::string_view type_keyword;    ///< `class`, `enum`, `namespace` and the like.
    bool has_parentheses = false;
    bool has_assignment = false;
    bool has_condition = false; ///< The `?` of a conditional expression.
    bool is_at_start = true;    ///< Nothing but specifiers so far.
};

/// Infers the syntactic context in C or C++ from the preceding tokens, without a parser.
class CScopeTracker {
protected:
    /// Advances the state over a token that the parser will see.
    void record_token(std::string_view token);
    CScope& get_scope() { return m_scopes.back(); }
    /// Whether a type can end with the previous token.
    bool follows_type() const;

    std::vector<CScope> m_scopes{1};
    std::string_view m_previous;           ///< The last token that the parser will see, directives aside.
    std::string_view m_before_parentheses; ///< The token before the brackets that were closed last.
    bool m_follows_call = false;           ///< After `name(…)` and any qualifiers.
    bool m_follows_declarator = false;     ///< After a type and a name.
    std::set<std::string_view> m_class_names;

private:
    CScopeKind classify_brace();
    void start_item();

    bool m_is_template_header = false;
    int m_angle_depth = 0;
};

} // namespace whichtests
