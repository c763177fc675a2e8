#include "syntax/query.h"

#include "util/resources.h"

#include <tree_sitter/api.h>

#include <algorithm>
#include <mutex>
#include <span>

namespace whichtests {
namespace {

using Accepts = NodePattern::Accepts;
/// Child patterns that dots join. Most have one link.
using Chain = std::span<const NodePattern>;

void add_captures(Captures& target, const Captures& captures) {
    target.tags.add(captures.tags);
    target.flags |= captures.flags;
    if (captures.type != 0)
        target.type = captures.type;
}

Chain get_chain(const NodePattern& parent, std::size_t first) {
    std::size_t stop = first + 1;
    while (stop < parent.children.size() && parent.children[stop].anchored)
        ++stop;
    return Chain(parent.children).subspan(first, stop - first);
}

/// A dot passes over comments, and over punctuation unless a token stands beside it.
Node* find_next_sibling(Node* node, const Node* stop, bool takes_tokens) {
    while (node < stop && (node->has(Tag::comment) || (!node->named && !takes_tokens)))
        node += node->size;
    return node < stop ? node : nullptr;
}

class Matcher {
public:
    explicit Matcher(std::string_view text) : m_text(text) {}

    bool matches(const NodePattern& pattern, Node& node) const {
        if ((pattern.field != 0 && pattern.field != node.field) ||
            (pattern.accepts == Accepts::one_kind && pattern.kind != node.kind) ||
            (pattern.accepts == Accepts::any_named && !node.is_construct()))
            return false;
        return matches_children(pattern, node);
    }

    /// `node` must match.
    void capture(const NodePattern& pattern, Node& node) const {
        add_captures(node, pattern.captures);
        if (pattern.accepts == Accepts::alternatives) {
            for (const NodePattern& alternative : pattern.children)
                if (alternative.has_captures && matches(alternative, node))
                    capture(alternative, node);
            return;
        }
        for (std::size_t first = 0; first < pattern.children.size();) {
            const Chain chain = get_chain(pattern, first);
            first += chain.size();
            if (std::ranges::any_of(chain, [](const NodePattern& link) { return link.has_captures; }))
                capture_chain(chain, node);
        }
    }

private:
    bool matches_children(const NodePattern& pattern, Node& node) const {
        if (pattern.accepts == Accepts::alternatives)
            return std::ranges::any_of(pattern.children,
                                       [&](const NodePattern& alternative) { return matches(alternative, node); });
        for (const NodePattern& absent : pattern.absent)
            for (Node& child : node.children())
                if (matches(absent, child))
                    return false;
        for (std::size_t first = 0; first < pattern.children.size();) {
            const Chain chain = get_chain(pattern, first);
            first += chain.size();
            if (!chain.front().optional && find_chain(chain, node, &node + 1) == nullptr)
                return false;
        }
        return std::ranges::all_of(pattern.tests,
                                   [&](const TextTest& test) { return passes_test(test, node.text(m_text)); });
    }

    static bool passes_test(const TextTest& test, std::string_view text) {
        return test.negated != (test.expression ? test.expression->is_found_in(text)
                                                : std::ranges::find(test.words, text) != test.words.end());
    }

    /// The first child from `from` on at which the chain starts.
    Node* find_chain(Chain chain, Node& parent, Node* from) const {
        if (chain.front().anchored) {
            Node* first = find_next_sibling(&parent + 1, parent.after(), chain.front().is_token);
            return first != nullptr && first >= from && starts_chain(chain, parent, *first) ? first : nullptr;
        }
        for (Node* child = from; child < parent.after(); child += child->size)
            if (starts_chain(chain, parent, *child))
                return child;
        return nullptr;
    }

    bool starts_chain(Chain chain, const Node& parent, Node& node) const {
        if (!matches(chain.front(), node))
            return false;
        if (chain.size() == 1)
            return !chain.front().last ||
                   find_next_sibling(&node + node.size, parent.after(), chain.front().is_token) == nullptr;
        Node* next = find_next_link(chain, parent, node);
        return next != nullptr && starts_chain(chain.subspan(1), parent, *next);
    }

    static Node* find_next_link(Chain chain, const Node& parent, Node& node) {
        return find_next_sibling(&node + node.size, parent.after(), chain[0].is_token || chain[1].is_token);
    }

    void capture_chain(Chain chain, Node& parent) const {
        for (Node* start = find_chain(chain, parent, &parent + 1); start != nullptr;
             start = find_chain(chain, parent, start + start->size)) {
            Node* node = start;
            for (Chain rest = chain; rest.size() > 1; rest = rest.subspan(1)) {
                capture(rest.front(), *node);
                node = find_next_link(rest, parent, *node);
            }
            do {
                capture(chain.back(), *node);
                node = chain.back().repeated ? find_next_sibling(node + node->size, parent.after(), false) : nullptr;
            } while (node != nullptr && matches(chain.back(), *node));
        }
    }

    std::string_view m_text;
};

} // namespace

std::string_view get_query_text(std::string_view name) {
    return get_resource("languages/" + std::string(name) + "/query.scm");
}

Query::Query(const LanguageTraits& language) {
    const TSLanguage* grammar = get_grammar(language);
    const std::uint32_t kinds = ts_language_symbol_count(grammar);
    m_captures_by_kind.resize(kinds);
    m_patterns_by_kind.resize(kinds);
    for (std::uint32_t kind = 0; kind < kinds; ++kind)
        m_kind_hashes.push_back(hash_bytes(ts_language_symbol_name(grammar, static_cast<TSSymbol>(kind)), 1));
    for (const std::string_view name : language.queries.words())
        for (NodePattern& pattern : read_query(grammar, get_query_text(name)).patterns)
            add(std::move(pattern));
}

const Query& Query::get(const LanguageTraits& language) {
    struct Slot {
        std::once_flag once;
        std::optional<Query> query;
    };
    static std::vector<Slot> slots(get_languages().size());
    Slot& slot = slots[static_cast<std::size_t>(&language - get_languages().data())];
    std::call_once(slot.once, [&] { slot.query.emplace(language); });
    return *slot.query;
}

void Query::add(NodePattern pattern) {
    if (pattern.accepts == Accepts::alternatives) {
        for (NodePattern& alternative : pattern.children) {
            add_captures(alternative.captures, pattern.captures);
            add(std::move(alternative));
        }
    } else if (pattern.accepts == Accepts::one_kind && pattern.kind != NodePattern::unknown) {
        if (pattern.children.empty() && pattern.absent.empty() && pattern.tests.empty())
            add_captures(m_captures_by_kind[pattern.kind], pattern.captures);
        else
            m_patterns_by_kind[pattern.kind].push_back(std::move(pattern));
    }
}

void Query::apply_captures(std::vector<Node>& nodes, std::string_view text) const {
    // Comments must be known before any dot passes over them.
    for (Node& node : nodes)
        static_cast<Captures&>(node) = m_captures_by_kind[node.kind];
    const Matcher matcher(text);
    for (Node& node : nodes)
        for (const NodePattern& pattern : m_patterns_by_kind[node.kind])
            if (matcher.matches(pattern, node))
                matcher.capture(pattern, node);
}

} // namespace whichtests
