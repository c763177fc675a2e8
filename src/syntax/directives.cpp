#include "syntax/c_tokens.h"
#include "syntax/words.h"
#include "util/regex.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Bounds the work for nested conditionals, each of which may overwrite all those within it.
constexpr std::size_t max_conditional_depth = 64;

/// The tokens after one `#if`, `#elif` or `#else`. Indices and depths ignore directives and hidden tokens.
struct Branch {
    std::size_t directive = 0;
    std::size_t first = 0; ///< 0 if the branch has no token.
    std::size_t last = 0;
    int min_depth = 0;
    bool is_balanced = true;
};

struct Conditional {
    std::size_t previous = 0; ///< The last token before the `#if`.
    int depth = 0;
    std::vector<Branch> branches;
};

class DirectiveRepair {
public:
    DirectiveRepair(CTokens& tokens, CDialect dialect) : m_tokens(tokens), m_dialect(dialect) {
        m_previous = tokens.size();
    }

    void repair_all() {
        for (std::size_t index = 0; index < m_tokens.size(); ++index) {
            if (m_tokens[index].front() == '#')
                repair_directive(index);
            else
                record_token(index);
        }
    }

private:
    void record_token(std::size_t index) {
        const char byte = m_tokens[index].front();
        m_depth += static_cast<int>(byte == '(' || byte == '[' || byte == '{') -
                   static_cast<int>(byte == ')' || byte == ']' || byte == '}');
        m_previous = index;
        if (byte == '(')
            m_opening_parenthesis[std::max(m_tokens.skip_brackets(index), index + 1) - 1] = index;
        if (!m_open.empty())
            extend_branch(index, index, m_depth);
    }

    void extend_branch(std::size_t first, std::size_t last, int min_depth) {
        Branch& branch = m_open.back().branches.back();
        branch.first = branch.first == 0 ? first : branch.first;
        branch.last = last;
        branch.min_depth = std::min(branch.min_depth, min_depth);
    }

    void repair_directive(std::size_t index) {
        const std::string_view name = get_directive_name(m_tokens[index]);
        if (name.starts_with("if") && m_open.size() < max_conditional_depth) {
            m_open.push_back({.previous = m_previous, .depth = m_depth, .branches = {}});
            open_branch(index);
        } else if (!m_open.empty() && (name.starts_with("el") || name == "endif")) {
            Branch& branch = m_open.back().branches.back();
            branch.is_balanced = m_depth == m_open.back().depth && branch.min_depth >= m_depth;
            m_end_depths[branch.directive] = m_depth;
            if (name == "endif")
                close_conditional(index);
            else
                open_branch(index);
        } else if (m_tokens.is_unterminated_line(index) || name.empty() ||
                   (m_dialect != CDialect::csharp && !is_between_items(index))) {
            m_tokens.hide(index, index + 1, name.empty() && m_dialect != CDialect::csharp);
        } else if (m_dialect != CDialect::csharp && !name.starts_with("include")) {
            mask_argument(m_tokens[index], name);
        }
    }

    void open_branch(std::size_t index) {
        m_depth = m_open.back().depth;
        m_previous = m_open.back().previous;
        m_open.back().branches.push_back({.directive = index, .min_depth = m_depth});
        mask_condition(m_tokens[index]);
    }

    /// Whether a statement or a declaration can end with the token at `index`. A macro needs no semicolon.
    bool ends_item(std::size_t index) const {
        const std::string_view token = m_tokens[index];
        if (m_dialect == CDialect::csharp)
            return is_one_of(token, {"", ";", "{", "}", "]"});
        if (is_one_of(token, {"", ";", "}", ":"}))
            return true;
        if (token == "{")
            return m_tokens[index - 1] != "=";
        const std::size_t name = token == ")" ? m_opening_parenthesis[index] - 1 : index;
        return is_macro_name(m_tokens[name]) && m_tokens.starts_line(name) &&
               !is_one_of(m_tokens[name - 1], {",", "(", "=", "|", "&", "?", "+"}) &&
               m_tokens[index + 1].starts_with('#');
    }

    bool is_between_items(std::size_t directive) const {
        return ends_item(m_previous) && !is_one_of(m_tokens[directive + 1], {",", "else"});
    }

    bool holds_whole_items(const Branch& branch) const {
        const std::string_view first = m_tokens[branch.first];
        const bool is_clause = m_dialect == CDialect::csharp && is_one_of(first, {"case", "default", "get", "set"});
        return branch.first == 0 ||
               (branch.is_balanced && ends_item(branch.last) && !is_clause &&
                !is_one_of(first, {",", ".", ":", "&", "|", "<", "=", "{", "else", "catch", "finally"}));
    }

    /// Whether the branches still parse if they follow one another.
    bool can_concatenate(const Conditional& conditional) const {
        const auto all_branches = [&](auto predicate) {
            return std::ranges::all_of(conditional.branches, [&](const Branch& branch) {
                return branch.first == 0 || (branch.is_balanced && predicate(branch));
            });
        };
        const bool starts_item = ends_item(conditional.previous);
        return all_branches([&](const Branch& branch) { return m_tokens[branch.last] == ","; }) ||
               all_branches([&](const Branch& branch) { return m_tokens[branch.first] == ","; }) ||
               (starts_item && all_branches([&](const Branch& branch) {
                    return ends_item(branch.last) && !is_one_of(m_tokens[branch.first], {"else", "catch"});
                }));
    }

    void close_conditional(std::size_t endif) {
        Conditional conditional = std::move(m_open.back());
        m_open.pop_back();
        std::vector<Branch>& branches = conditional.branches;
        const bool fits_grammar =
            ends_item(conditional.previous) && !is_one_of(m_tokens[endif + 1], {"else", "catch", ","}) &&
            std::ranges::all_of(branches, [&](const Branch& branch) { return holds_whole_items(branch); });
        if (is_linkage_guard(branches.front(), endif)) {
            m_tokens.hide(branches.front().directive, endif + 1);
            branches.clear();
        } else if (!fits_grammar) {
            hide_conditional(conditional, endif);
        }

        m_depth = branches.empty() ? conditional.depth : m_end_depths[branches.front().directive];
        m_previous = conditional.previous;
        for (const Branch& branch : branches) {
            if (branch.first == 0)
                continue;
            m_previous = branch.last;
            if (!m_open.empty())
                extend_branch(branch.first, branch.last, branch.min_depth);
        }
    }

    /// `extern "C" {` and its `}` each stand in a conditional of their own.
    bool is_linkage_guard(const Branch& branch, std::size_t endif) const {
        const std::size_t first = branch.directive + 1;
        return m_tokens[branch.directive].contains("__cplusplus") &&
               ((m_tokens[first] == "extern" && m_tokens[first + 2] == "{" && endif == first + 3) ||
                (m_tokens[first] == "}" && endif == first + 1));
    }

    /// Hides the directives, and all branches but one unless they can be concatenated. Only the rest stay in
    /// `conditional`.
    void hide_conditional(Conditional& conditional, std::size_t endif) {
        std::vector<Branch>& branches = conditional.branches;
        const bool keeps_all = can_concatenate(conditional);
        const std::size_t kept_index = trim(m_tokens[branches.front().directive]) == "#if 0" ? 1 : 0;
        std::vector<Branch> kept_branches;
        for (std::size_t index = 0; index < branches.size(); ++index) {
            const std::size_t directive = branches[index].directive;
            const std::size_t stop = index + 1 < branches.size() ? branches[index + 1].directive : endif;
            const bool is_kept = keeps_all || index == kept_index;
            m_tokens.hide(directive, is_kept ? directive + 1 : stop, true);
            if (is_kept)
                kept_branches.push_back(branches[index]);
        }
        m_tokens.hide(endif, endif + 1, true);
        branches = std::move(kept_branches);
    }

    /// Turns a condition that is no expression of the grammar into one identifier.
    void mask_condition(std::string_view directive) {
        const std::string_view name = get_directive_name(directive);
        if (m_dialect == CDialect::csharp || !name.ends_with("if"))
            return;
        const std::string_view condition = trim({name.end(), directive.end()});
        static const Regex unsupported(R"(^[^/]*(\?|::|\b(and|or|not)\b))");
        if (unsupported.is_found_in(condition)) {
            m_tokens.fill(condition.substr(condition.starts_with('(') ? 1 : 0), 'T');
            m_tokens.fill(condition.substr(0, 1), condition.starts_with('(') ? '!' : 'T');
            return;
        }
        // The argument of `__has_include(<version>)`.
        for (std::size_t open = condition.find('('); open != std::string_view::npos;
             open = condition.find('(', open + 1)) {
            const std::string_view test = condition.substr(0, open);
            if (test.ends_with("_include") || test.ends_with("_INCLUDE") || test.ends_with("_include_next"))
                m_tokens.fill(condition.substr(open + 1, condition.substr(open + 1).find(')')), ' ');
        }
    }

    /// The grammar reads the body of a macro as one token, but ends it at a comment, even at one in a string.
    void mask_argument(std::string_view directive, std::string_view name) {
        std::string_view rest(name.end(), directive.end());
        if (!rest.contains('/') && !rest.contains('\\'))
            return;
        const auto skip_whitespace = [&] {
            while (!rest.empty() && get_trivia_length(rest) > 0)
                rest.remove_prefix(get_trivia_length(rest));
        };
        if (name == "define") {
            skip_whitespace();
            rest.remove_prefix(get_leading_word(rest).size());
            if (rest.starts_with('('))
                rest.remove_prefix(std::min(rest.find(')'), rest.size() - 1) + 1);
        }
        const std::string_view whitespace = rest;
        skip_whitespace();
        if (rest.empty() && whitespace.contains('\\') && whitespace.size() > 1)
            rest = whitespace.substr(1);
        m_tokens.fill(rest.substr(0, rest.size() - (rest.ends_with('\r') ? 1 : 0)), '+');
    }

    CTokens& m_tokens;
    CDialect m_dialect;
    std::vector<Conditional> m_open;
    std::size_t m_previous = 0; ///< The last visible token that is no directive; out of range if there is none.
    int m_depth = 0;            ///< The number of open brackets.
    std::vector<std::size_t> m_opening_parenthesis = std::vector<std::size_t>(m_tokens.size() + 1);
    std::vector<int> m_end_depths = std::vector<int>(m_tokens.size()); ///< By the directive that opens a branch.
};

} // namespace

void repair_directives(CTokens& tokens, CDialect dialect) {
    DirectiveRepair(tokens, dialect).repair_all();
    tokens.drop_hidden_tokens();
}

} // namespace whichtests
