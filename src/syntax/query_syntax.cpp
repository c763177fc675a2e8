#include "syntax/query_syntax.h"

#include "model/unit_names.h"
#include "syntax/words.h"
#include "util/error.h"

#include <format>
#include <tree_sitter/api.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace whichtests {
namespace {

constexpr std::string_view tag_names[] = {
#define WHICHTESTS_NAME(name) #name,
    WHICHTESTS_TAGS(WHICHTESTS_NAME)
#undef WHICHTESTS_NAME
};

class QueryReader {
public:
    QueryReader(const TSLanguage* grammar, std::string_view text) : m_grammar(grammar), m_rest(text) {}

    QueryFile read_all() {
        while (peek() != '\0')
            m_file.patterns.push_back(read_pattern());
        return std::move(m_file);
    }

private:
    NodePattern read_pattern() {
        NodePattern pattern;
        if (consume('('))
            read_node(pattern);
        else if (consume('['))
            read_alternatives(pattern);
        else if (consume('_'))
            pattern.accepts = NodePattern::Accepts::any;
        else
            read_token(pattern);
        pattern.optional = consume('?');
        pattern.repeated = consume('+');
        while (consume('@'))
            add_capture(pattern, read_word());
        for (const NodePattern& child : pattern.children)
            pattern.has_captures |= child.has_captures;
        return pattern;
    }

    void read_token(NodePattern& pattern) {
        pattern.is_token = true;
        pattern.kind = find_kind(read_quoted(), m_tokens);
    }

    void read_alternatives(NodePattern& pattern) {
        pattern.accepts = NodePattern::Accepts::alternatives;
        while (!consume(']'))
            pattern.children.push_back(read_pattern());
        pattern.is_token = !pattern.children.empty() && pattern.children.front().is_token;
    }

    void read_node(NodePattern& pattern) {
        const std::string_view kind = read_word();
        if (kind == "_")
            pattern.accepts = NodePattern::Accepts::any_named;
        else
            pattern.kind = find_kind(kind, m_named_kinds);
        bool anchor = false;
        while (!consume(')')) {
            if (consume('.'))
                anchor = true;
            else if (consume('!'))
                pattern.absent.push_back(read_absent());
            else if (m_rest.starts_with("(#"))
                pattern.tests.push_back(read_test());
            else
                pattern.children.emplace_back(read_child()).anchored = std::exchange(anchor, false);
        }
        if (anchor && !pattern.children.empty())
            pattern.children.back().last = true;
    }

    NodePattern read_child() {
        std::uint16_t field = 0;
        if (is_lower_case(peek())) {
            field = find_field(read_word());
            expect(':');
        }
        NodePattern child = read_pattern();
        child.field = field;
        return child;
    }

    NodePattern read_absent() {
        if (!is_lower_case(peek()))
            return read_pattern();
        return {.accepts = NodePattern::Accepts::any, .field = find_field(read_word())};
    }

    TextTest read_test() {
        m_rest.remove_prefix(2);
        const std::string_view name = read_word();
        expect('?');
        TextTest test{.negated = name.starts_with("not-")};
        while (!consume(')'))
            test.words.push_back(read_quoted());
        if (name.ends_with("match")) {
            std::string expression;
            for (const std::string_view piece : test.words)
                expression += piece;
            test.expression.emplace(expression);
        } else if (!name.ends_with("is")) {
            throw_expected("a known predicate");
        }
        return test;
    }

    void add_capture(NodePattern& pattern, std::string_view name) {
        pattern.has_captures = true;
        const auto* tag = std::find(std::begin(tag_names), std::end(tag_names), name);
        const auto* flag = std::find_if(std::begin(unit_flag_names), std::end(unit_flag_names),
                                        [&](const auto& entry) { return entry.second == name; });
        if (tag != std::end(tag_names))
            pattern.captures.tags.add(static_cast<Tag>(tag - std::begin(tag_names)));
        else if (flag != std::end(unit_flag_names))
            pattern.captures.flags |= static_cast<std::uint32_t>(flag->first);
        else if (name == "is" && consume('.'))
            pattern.captures.type = make_symbol(read_word());
        else
            throw_expected("a known capture");
    }

    using Kinds = std::unordered_map<std::string_view, std::uint16_t>;

    std::uint16_t find_kind(std::string_view name, Kinds& known) {
        const auto [entry, is_new] = known.try_emplace(name);
        if (is_new)
            entry->second = record_if_unknown(name, ts_language_symbol_for_name(m_grammar, name.data(),
                                                                                static_cast<std::uint32_t>(name.size()),
                                                                                &known == &m_named_kinds));
        return entry->second;
    }

    std::uint16_t find_field(std::string_view name) {
        return record_if_unknown(
            name, ts_language_field_id_for_name(m_grammar, name.data(), static_cast<std::uint32_t>(name.size())));
    }

    std::uint16_t record_if_unknown(std::string_view name, std::uint16_t number) {
        if (number != 0 && number < NodePattern::unknown)
            return number;
        m_file.unknown_names.emplace_back(name);
        return NodePattern::unknown;
    }

    std::string_view read_word() {
        peek();
        const std::string_view word = m_rest.substr(0, m_rest.find_first_of(" \n()[]:?+.@\""));
        if (word.empty())
            throw_expected("a name");
        m_rest.remove_prefix(word.size());
        return word;
    }

    std::string_view read_quoted() {
        expect('"');
        const std::string_view text = m_rest.substr(0, m_rest.find('"'));
        m_rest.remove_prefix(text.size());
        expect('"');
        return text;
    }

    /// Skips whitespace and comments.
    char peek() {
        while (!m_rest.empty() && (m_rest.front() == ' ' || m_rest.front() == '\n' || m_rest.front() == ';'))
            m_rest.remove_prefix(m_rest.front() == ';' ? std::min(m_rest.find('\n'), m_rest.size()) : 1);
        return m_rest.empty() ? '\0' : m_rest.front();
    }

    bool consume(char expected) {
        const bool found = peek() == expected;
        m_rest.remove_prefix(found ? 1 : 0);
        return found;
    }

    void expect(char expected) {
        if (!consume(expected))
            throw_expected(std::string(1, expected));
    }

    [[noreturn]] void throw_expected(std::string_view expected) const {
        throw Error(std::format("a query file lacks {} before `{}`", expected, m_rest.substr(0, 40)),
                    "Correct it under languages/, and build again.");
    }

    const TSLanguage* m_grammar;
    std::string_view m_rest;
    Kinds m_named_kinds;
    Kinds m_tokens;
    QueryFile m_file;
};

} // namespace

QueryFile read_query(const TSLanguage* grammar, std::string_view text) {
    return QueryReader(grammar, text).read_all();
}

} // namespace whichtests
