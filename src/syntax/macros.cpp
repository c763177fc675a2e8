#include "syntax/c_scope_tracker.h"
#include "syntax/c_tokens.h"
#include "syntax/c_words.h"
#include "syntax/repairs.h"
#include "syntax/words.h"
#include "util/regex.h"

#include <algorithm>
#include <set>

namespace whichtests {
namespace {

class MacroRepair : CScopeTracker {
public:
    MacroRepair(CTokens& tokens, CDialect dialect) : m_tokens(tokens), m_is_cpp(dialect == CDialect::cpp) {}

    void repair_all() {
        for (std::size_t index = 0; index < m_tokens.size();) {
            if (m_tokens[index].front() == '#') {
                ++index;
                continue;
            }
            const std::size_t stop = is_identifier(m_tokens[index]) ? repair_word(index) : repair_punctuation(index);
            if (stop == index)
                record_token(m_tokens[index]);
            index = std::max(stop, index + 1);
        }
    }

private:
    // Each of the following functions returns the index after the tokens that it replaced, or `first` if there are
    // none.

    std::size_t hide(std::size_t first, std::size_t stop) {
        return m_tokens.hide(first, stop, !get_scope().is_at_start || get_scope().kind > CScopeKind::members) ? stop
                                                                                                              : first;
    }

    /// The index after a macro and its arguments, if it has any.
    std::size_t skip_macro(std::size_t first) const {
        return m_tokens[first + 1] == "(" ? m_tokens.skip_brackets(first + 1) : first + 1;
    }

    std::size_t repair_word(std::size_t first) {
        const std::string_view word = m_tokens[first];
        const std::size_t stop = skip_macro(first);
        if (m_is_cpp && is_one_of(word, {"module", "import", "export"}) &&
            (get_scope().kind != CScopeKind::file || !get_scope().is_at_start))
            m_tokens.fill(word.substr(0, 1), '_');
        if (m_is_cpp && word == "operator" && get_scope().is_in_function && m_tokens[first + 1] != "(" &&
            is_one_of(m_previous, {";", "{", "}", "?", "=", "return"}))
            mask_operator_call(first);
        if (word == "new")
            mask_new_type(first);
        if (m_is_cpp && word == "throw" && get_scope().has_condition && is_one_of(m_previous, {"?", ":"}))
            return hide(first, first + 1);
        if (m_is_cpp && word == "typename" && m_previous == "return")
            return hide(first, first + 1);
        if (m_is_cpp && is_one_of(word, {"unsigned", "long", "short"}) && is_one_of(m_tokens[first + 1], {"(", "{"}) &&
            get_scope().is_in_function && m_tokens[first + 2] != "*" && !is_one_of(m_previous, {"<", ",", ":"}) &&
            !is_type_keyword(m_previous))
            m_tokens.fill(word, 'T'); // `unsigned(count)`
        if (word == "__attribute__")
            return m_follows_declarator || is_one_of(m_previous, {"*", "&", "]", "enum", "union", "namespace"}) ||
                           (m_previous == ")" && !m_follows_call && m_before_parentheses != "__attribute__")
                       ? hide(first, stop)
                       : first;
        if (is_one_of(word, {"asm", "__asm__"}) && m_follows_declarator && m_tokens[stop] == "=")
            return hide(first, stop);
        if (!is_name(word))
            return first;
        if (continues_literal(first) || is_macro_line(first, stop))
            return hide(first, stop);
        if (is_attribute_name(word) || precedes_type(first))
            if (const std::size_t attribute_stop = find_attribute_end(first, stop); attribute_stop > first)
                if (hide(first, attribute_stop) > first)
                    return attribute_stop;
        if (get_scope().kind == CScopeKind::enumerators && get_scope().is_at_start && stop > first + 1)
            return hide(is_one_of(m_tokens[stop], {",", "}", "="}) ? first + 1 : first, stop) == stop ? stop : first;
        if (is_type_macro(first, stop)) {
            const bool is_in_grammar =
                !m_is_cpp && std::ranges::none_of(m_tokens.get_text(first + 2, stop),
                                                  [](char byte) { return byte == ',' || byte == '('; });
            if (!is_in_grammar)
                m_tokens.fill(m_tokens.get_text(first, m_tokens.is_adjacent(stop) ? stop - 1 : stop), 'T');
            if (!is_in_grammar && m_tokens.is_adjacent(stop))
                m_tokens.fill(m_tokens[stop - 1], ' ');
            record_token("Type");
            return stop;
        }
        return repair_invocation(first, stop);
    }

    /// `local int count`, `z_const Byte* data`: the word is a macro, whatever its case.
    bool precedes_type(std::size_t first) const {
        const std::string_view next = m_tokens[first + 1];
        return m_scopes.back().is_at_start && is_identifier(next) &&
               ((is_type_keyword(next) && next != "auto") || is_one_of(next, {"struct", "static"}) ||
                (is_name(next) && !is_attribute_name(next) && m_tokens[first + 2] == "*"));
    }

    /// A macro on a line of its own among declarations, before another macro or a directive.
    bool is_macro_line(std::size_t first, std::size_t stop) const {
        const auto is_upper_case = [](std::string_view token) {
            return is_name(token) && std::ranges::none_of(token, is_lower_case);
        };
        const std::string_view next = m_tokens[stop];
        const CScope& scope = m_scopes.back();
        return scope.kind < CScopeKind::block && scope.is_at_start && !is_specifier(m_previous) &&
               is_upper_case(m_tokens[first]) && m_tokens.starts_line(stop) && !is_calling_convention(next) &&
               (next.empty() || next.starts_with('#') ||
                (is_upper_case(next) && m_tokens.starts_line(skip_macro(stop)) && m_tokens[skip_macro(stop)] != "{"));
    }

    /// A macro next to a literal: `"%" PRId64`, `PREFIX SUFFIX "text"`, `40 MEGABYTES`.
    bool continues_literal(std::size_t first) const {
        if (m_previous.empty() || (m_tokens.is_adjacent(first) && !m_tokens[first].starts_with("PRI")))
            return false;
        if (is_string(m_previous))
            return !is_one_of(m_tokens[first - 2], {"extern", "operator"});
        return is_digit(m_previous.front()) || (is_name(m_previous) && is_string(m_tokens[first + 1]));
    }

    /// The index after the macro at `first` if it stands for an attribute or a specifier; otherwise `first`.
    std::size_t find_attribute_end(std::size_t first, std::size_t stop) {
        static const Regex annotation(
            "GUARDED_BY$|LOCK.*(REQUIRED|EXCLUDED|FUNCTION|RETURNED)$|_ANALYSIS$|LOCKABLE$|NOEXCEPT|"
            "(OVERRIDE|NOTHROW|UNUSED|DEPRECATED|NORETURN|_RESULT|RESTRICT|FINAL)_*$|ATTRIBUTE");
        const std::string_view next = m_tokens[first + 1];
        const CScope& scope = get_scope();
        const bool precedes_function_pointer = m_previous == "(" && next == "*" && m_tokens[first + 3] == ")" &&
                                               m_tokens[first + 4] == "(" && !scope.is_in_function;
        if (is_calling_convention(m_tokens[first]) || precedes_function_pointer || m_previous == "if")
            return first + 1;
        if (is_one_of(m_previous, {"class", "struct", "union", "enum"}))
            return precedes_class_name(first, stop) ? stop : first;
        if (m_follows_call || (m_previous == "]" && !scope.is_at_start) ||
            (m_previous == ")" && m_before_parentheses == ")" && !scope.is_in_function && !scope.has_assignment))
            return stop;
        if (follows_type() && !scope.is_at_start) {
            // Between the type and the name, after the name, or a second operand in a row.
            const bool follows_word = is_identifier(m_previous);
            const bool is_declaration = follows_word || (!scope.has_assignment && !scope.is_in_function);
            if (is_identifier(next) && !is_operator_keyword(next) && (is_name(next) || !follows_word) &&
                !(is_attribute_name(next) && annotation.is_found_in(next) && !m_follows_declarator))
                return first + 1;
            if (is_declaration && is_one_of(next, {"*", "&"}) && (follows_word || m_previous == "*") &&
                m_tokens[first + 2] != "&")
                return is_one_of(m_previous, {"unsigned", "signed"}) ? first : first + 1;
            if (follows_word && is_name(m_previous) &&
                (m_follows_declarator || scope.has_assignment || annotation.is_found_in(m_tokens[first]) ||
                 scope.kind == CScopeKind::enumerators || scope.kind == CScopeKind::initializer ||
                 (scope.kind == CScopeKind::parentheses && scope.is_in_function && is_name(scope.opener_previous))))
                return stop;
            if (is_declaration && stop > first + 1 && is_name(m_tokens[stop]) && !is_attribute_name(m_tokens[stop]) &&
                !m_tokens.starts_line(stop))
                return stop;
        }
        return (scope.is_at_start || m_previous == ":") && precedes_declaration(first, stop) ? stop : first;
    }

    bool precedes_class_name(std::size_t first, std::size_t next) const {
        if (m_tokens[next] == "{")
            return next > first + 1;
        return is_name(m_tokens[next]) && (is_one_of(m_tokens[next + 1], {"{", ":", "final", "<"}) ||
                                           (is_attribute_name(m_tokens[next]) && is_name(m_tokens[next + 1])));
    }

    static bool is_calling_convention(std::string_view token) {
        return token.ends_with("CDECL") || token.ends_with("STDCALL") || token == "WINAPI";
    }

    /// Whether the tokens from `next` on are a whole declaration, so that the macro before them is not its type.
    bool precedes_declaration(std::size_t first, std::size_t next) {
        const std::string_view token = m_tokens[next];
        const bool is_list = get_scope().kind >= CScopeKind::enumerators;
        if (is_calling_convention(token) || get_scope().kind == CScopeKind::enumerators)
            return false;
        if (token.empty() || token.front() == '#' || token == "}" || token.contains("END_"))
            return !is_list && !is_specifier(m_previous);
        if (token == "~" || (token == "[" && m_tokens[next + 1] == "[") || token == "operator" ||
            is_statement_keyword(token))
            return m_previous != ":" || m_tokens[first - 2] != ":";
        if (is_type_keyword(token) || is_one_of(token, {"decltype", "__attribute__"}))
            return true;
        if (token == "const" || token == "volatile")
            return is_identifier(m_tokens[next + 1]) && !is_one_of(m_tokens[next + 2], {"=", ",", ")", ";", "["});
        if (!is_name(token))
            return is_specifier(token) && !is_one_of(m_tokens[next + 1], {"*", "&"});
        if (m_tokens[next + 1] == "(")
            return (is_macro_name(token) &&
                    (m_tokens.starts_line(next) || is_identifier(m_tokens[skip_macro(next)]))) ||
                   m_class_names.contains(token) ||
                   (next == first + 1 && m_is_cpp &&
                    (m_tokens[first].ends_with("CONSTEXPR") || m_tokens[first].ends_with("INLINE") ||
                     m_tokens[first].ends_with("API")));
        if (m_previous == ":" && m_tokens[first - 2] == ":")
            return false;
        // In `TYPE name MACRO;`, the last word is the attribute.
        if ((is_attribute_name(m_tokens[next + 1]) || m_tokens[next + 1] == "__attribute__") &&
            !is_attribute_name(token) && next == first + 1 &&
            is_one_of(m_tokens[skip_macro(next + 1)], {";", "=", ",", ")"}))
            return false;
        return is_identifier(m_tokens[next + 1]) || is_one_of(m_tokens[next + 1], {"*", "&", "<"}) ||
               (m_tokens[next + 1] == ":" && m_tokens[next + 2] == ":");
    }

    /// `EXPORT(char*) get_name(void)`, `STACK_OF(X509)* chain`: the macro gives the type.
    bool is_type_macro(std::size_t first, std::size_t stop) {
        const CScope& scope = get_scope();
        if (stop == first + 1 || !scope.is_at_start || scope.kind == CScopeKind::initializer ||
            (scope.is_in_function && (scope.kind == CScopeKind::parentheses || m_tokens.starts_line(stop))))
            return false;
        const std::size_t name = stop + static_cast<std::size_t>(m_tokens[stop] == "*") +
                                 static_cast<std::size_t>(m_tokens[stop + 1] == "*" && m_tokens[stop] == "*");
        if (!is_name(m_tokens[name]) || m_class_names.contains(m_tokens[first]))
            return false;
        if (is_macro_name(m_tokens[name]) && !is_macro_name(m_tokens[first]))
            return false;
        return is_one_of(m_tokens[name + 1], {"(", ";", "=", ",", "[", ")"}) || is_attribute_name(m_tokens[name]);
    }

    /// Hides the arguments that are no expressions, and ends a statement that has no semicolon.
    std::size_t repair_invocation(std::size_t first, std::size_t stop) {
        const CScope& scope = get_scope();
        const std::string_view name = m_tokens[first];
        const std::string_view next = m_tokens[stop];
        const bool has_arguments = stop > first + 1;
        const bool starts_item = scope.kind < CScopeKind::enumerators &&
                                 ((scope.is_at_start && !is_specifier(m_previous)) ||
                                  (scope.is_in_function && (is_one_of(m_previous, {")", "else", ":"}) &&
                                                            m_tokens[first - 2] != ":" && !scope.has_assignment)));
        const bool is_macro = is_macro_name(name) && !m_class_names.contains(name) && m_tokens[first - 2] != ":";
        if (scope.is_in_function && starts_item && (has_arguments || is_macro) &&
            (next == "{" || lacks_semicolon(stop, is_macro))) {
            if ((is_macro && next != "{") || !has_arguments)
                return hide(first, stop);
            m_semicolon_index = stop - 1;
        }
        if (!has_arguments)
            return first;
        if (is_macro && scope.is_at_start && !scope.is_in_function && scope.kind < CScopeKind::block) {
            if (next == ";" && m_previous == "static" && is_name(m_tokens[first + 2])) {
                m_tokens.fill(m_tokens[first + 1], ' '); // `static DEFINE_LOCK(lock, 1);` declares `lock`.
                m_tokens.hide(first + 3, stop, true);
                return stop;
            }
            if (next == ";" && scope.kind == CScopeKind::members && !has_only_names(first, stop))
                return hide(first, stop);
            if (m_is_cpp && next == "(" && m_tokens.get_text(first, stop).contains("::")) {
                m_tokens.fill(m_tokens.get_text(first, stop), 'T'); // `DEFINE_METHOD(void, Cart::add)(int count)`
                record_token("Name");
                return stop;
            }
            if (next == "{" && (m_is_cpp ? !is_string(m_tokens[first + 2]) && !is_string(m_tokens[first + 4])
                                         : is_specifier(m_previous)))
                return first;
            if (next == "{")
                m_semicolon_index = stop - 1;
            else if (scope.kind == CScopeKind::members)
                return first;
        } else if (follows_type() && (is_identifier(m_previous) || (!scope.is_in_function && !scope.has_assignment))) {
            return first; // A declarator.
        }
        if (is_macro || (scope.is_in_function && !m_class_names.contains(name) &&
                         !is_one_of(name, {"offsetof", "_Generic", "alignof", "_Alignof", "__alignof__", "_Atomic",
                                           "_BitInt", "typeof_unqual"}) &&
                         !(m_is_cpp && m_previous == "<")))
            m_argument_lists.insert(first + 1);
        return first;
    }

    /// Whether the token at `next` starts another statement on a new line.
    bool lacks_semicolon(std::size_t next, bool is_macro) const {
        const std::string_view token = m_tokens[next];
        return m_tokens.starts_line(next) && ((is_identifier(token) && !is_operator_keyword(token)) ||
                                              (is_macro && (token == "}" || token.starts_with('#'))));
    }

    bool has_only_names(std::size_t first, std::size_t stop) const {
        for (std::size_t index = first + 2; index + 1 < stop; ++index)
            if (!is_name(m_tokens[index]) && !(m_is_cpp && m_tokens[index] == ","))
                return false;
        return true;
    }

    std::size_t repair_punctuation(std::size_t first) {
        const std::string_view token = m_tokens[first];
        if (first == m_semicolon_index && m_tokens.append_semicolon(first)) {
            record_token(token);
            record_token(";");
            return first + 1;
        }
        if (m_is_cpp && token == ">" && m_previous == ")" && m_tokens[first + 1] == "=" &&
            !m_tokens.is_adjacent(first) && m_tokens.is_adjacent(first + 1))
            m_tokens.fill(token, '='); // `>=` would end a list of template arguments.
        if (m_argument_lists.erase(first) > 0)
            return repair_argument(first);
        if (m_is_cpp && token == ":" && m_tokens[first + 1] == ":" && m_tokens[first + 2] == "*")
            return hide_member_pointer_class(first);
        if (m_is_cpp && token == "*" && m_previous == ">" && m_tokens[first - 2] == "-" &&
            m_tokens.is_adjacent(first - 1) && m_tokens[first - 3] != "operator") {
            m_tokens.fill(m_tokens.get_text(first - 2, first), ' '); // `a->*b` parses as `a * b`.
        }
        return first;
    }

    /// `delimiter` is the `(` or `,` before an argument of a call.
    std::size_t repair_argument(std::size_t delimiter) {
        const std::size_t first = delimiter + 1;
        std::size_t stop = first;
        bool is_expression = true;
        int angle_depth = 0;
        for (; !is_one_of(m_tokens[stop], {")", "", "}", "]"}) && (m_tokens[stop] != "," || angle_depth > 0);
             stop = std::max(m_tokens.skip_brackets(stop), stop + 1)) {
            const std::string_view token = m_tokens[stop];
            angle_depth += static_cast<int>(m_is_cpp && token == "<" && m_tokens.is_adjacent(stop) &&
                                            is_name(m_tokens[stop - 1]) && m_tokens[stop + 1] != "<") -
                           static_cast<int>(token == ">" && angle_depth > 0 && m_tokens[stop - 1] != "-");
            is_expression &=
                token != ";" &&
                !(is_statement_keyword(token) && !is_one_of(token, {"template", "namespace", "public", "private"})) &&
                !(angle_depth == 0 && is_name(token) && !is_macro_name(token) && stop > first &&
                  is_name(m_tokens[stop - 1]) && !is_string(m_tokens[stop + 1]) && m_tokens[first] != "[");
        }
        if (m_tokens[stop] == ",")
            m_argument_lists.insert(stop);
        if (stop == first)
            return delimiter;
        const std::string_view head = m_tokens[first];
        const std::string_view tail = m_tokens[stop - 1];
        is_expression &= !is_specifier(head) &&
                         !(is_type_keyword(head) &&
                           !(m_is_cpp && is_one_of(m_tokens[first + 1], {"(", "{"}) && m_tokens[first + 2] != "*")) &&
                         !is_one_of(head, {"<", ">", "=", ".", "|", "/", "%"}) &&
                         !(head == "{" && !m_is_cpp && m_tokens[stop - 2] != ";" && m_tokens[stop - 2] != "}") &&
                         !is_one_of(tail, {"*", "&", "=", "<", "const"}) &&
                         !(stop == first + 1 && is_one_of(tail, {"+", "-", "!", "~"}));
        if (is_expression)
            return delimiter;
        record_token(m_tokens[delimiter]);
        m_tokens.hide(first, stop, true);
        return stop;
    }

    /// `int (Cart::*)()` parses as `int (*)()`. The grammar knows only named pointers to members in declarations.
    std::size_t hide_member_pointer_class(std::size_t colon) {
        std::size_t first = colon - 1;
        while (m_tokens[first - 1] == ":" && is_name(m_tokens[first - 3]))
            first -= 3;
        if (!is_name(m_tokens[first]) || !m_tokens.hide(first, colon + 2, true))
            return colon;
        return colon + 2;
    }

    /// `operator++();` parses as the call of an identifier.
    void mask_operator_call(std::size_t keyword) {
        for (const std::size_t open : {keyword + 2, keyword + 3})
            if (m_tokens[open] == "(")
                return m_tokens.fill(m_tokens.get_text(keyword, open), 'T');
    }

    /// `new Row*[count]`, `new const Row` and `new (Row)`
    void mask_new_type(std::size_t keyword) {
        if (!m_is_cpp)
            return;
        std::size_t index = keyword + 1;
        if (m_tokens[index] == "(" && is_one_of(m_tokens[m_tokens.skip_brackets(index)], {";", ")", ","})) {
            m_tokens.fill(m_tokens[m_tokens.skip_brackets(index) - 1], ' ');
            m_tokens.fill(m_tokens[index], ' ');
        }
        if (m_tokens[index] == "const")
            m_tokens.fill(m_tokens[index++], ' ');
        while ((is_identifier(m_tokens[index]) && m_tokens[index] != "new") ||
               is_one_of(m_tokens[index], {":", "<", ">"}))
            ++index;
        for (; m_tokens[index] == "*" && is_one_of(m_tokens[index + 1], {"*", "[", "(", ";"}); ++index)
            m_tokens.fill(m_tokens[index], ' ');
    }

    CTokens& m_tokens;
    bool m_is_cpp;
    std::size_t m_semicolon_index = std::string_view::npos; ///< The `)` of a macro that a block follows.
    std::set<std::size_t> m_argument_lists;                 ///< The delimiters ahead whose argument needs a check.
};

std::string repair_dialect(std::string_view text, CDialect dialect) {
    CTokens tokens(text, dialect);
    repair_directives(tokens, dialect);
    MacroRepair(tokens, dialect).repair_all();
    return tokens.take_result();
}

} // namespace

std::string repair_c(std::string_view text) {
    return repair_dialect(text, CDialect::c);
}

std::string repair_cpp(std::string_view text) {
    return repair_dialect(text, CDialect::cpp);
}

} // namespace whichtests
