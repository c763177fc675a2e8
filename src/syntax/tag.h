#pragma once

#include <cstdint>

namespace whichtests {

/// What a query file can say about a node, as `@name`. docs/adding-a-language.md explains each one.
// clang-format off
#define WHICHTESTS_TAGS(TAG) \
    TAG(function) TAG(constructor) TAG(field) TAG(import) TAG(type) TAG(prototype) TAG(space) TAG(members) \
    TAG(static_members) TAG(wrapper) TAG(prefix) TAG(branch) TAG(condition) TAG(positional) TAG(name) TAG(owner) \
    TAG(body) TAG(value) TAG(typed) TAG(supertype) TAG(annotation) TAG(plain) TAG(access) TAG(parameter) \
    TAG(optional) TAG(self) TAG(module) TAG(imported) TAG(alias) TAG(identifier) TAG(member) TAG(shorthand) \
    TAG(scope) TAG(closure) TAG(local) TAG(hoisted) TAG(global) TAG(pattern) TAG(declaration) TAG(outer) \
    TAG(revealed) TAG(reveals_all) TAG(comment) TAG(directive) TAG(documentation) TAG(ignore) TAG(keep) TAG(flat) \
    TAG(transparent) TAG(grouped) TAG(tuple) TAG(unordered) TAG(number) TAG(raw) TAG(string) TAG(interpolation) \
    TAG(format) TAG(indented) TAG(markup) TAG(call) TAG(callee) TAG(receiver) TAG(arguments) TAG(spread) \
    TAG(written) TAG(statement) TAG(terminator) TAG(same_line) TAG(after_line_break) TAG(nested)
// clang-format on

enum class Tag : std::uint8_t {
#define WHICHTESTS_ENUMERATOR(name) name,
    WHICHTESTS_TAGS(WHICHTESTS_ENUMERATOR)
#undef WHICHTESTS_ENUMERATOR
};

class Tags {
public:
    constexpr Tags() = default;
    template <class... Rest>
    constexpr explicit Tags(Tag first, Rest... rest) {
        (add(first), ..., add(rest));
    }

    constexpr bool has(Tag tag) const { return (m_words[get_word_index(tag)] & get_bit(tag)) != 0; }
    constexpr bool has_any(Tags tags) const {
        return ((m_words[0] & tags.m_words[0]) | (m_words[1] & tags.m_words[1])) != 0;
    }
    constexpr void add(Tag tag) { m_words[get_word_index(tag)] |= get_bit(tag); }
    constexpr void add(Tags tags) {
        m_words[0] |= tags.m_words[0];
        m_words[1] |= tags.m_words[1];
    }

private:
    static constexpr unsigned get_word_index(Tag tag) { return static_cast<unsigned>(tag) / 64; }
    static constexpr std::uint64_t get_bit(Tag tag) { return std::uint64_t{1} << (static_cast<unsigned>(tag) % 64); }
    std::uint64_t m_words[2] = {};
};

} // namespace whichtests
