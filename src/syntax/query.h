#pragma once

#include "syntax/query_syntax.h"
#include "syntax/tree.h"

namespace whichtests {

/// The query files of a language, as a table from a node's kind to the patterns that start with it.
///
/// tree-sitter's own query engine takes longer to compile a query against a large grammar than a whole command may
/// take, and runs it slower than the parser parses.
class Query {
public:
    explicit Query(const LanguageTraits& language);
    /// Compiled on first use. Safe on any thread.
    static const Query& get(const LanguageTraits& language);

    /// Puts on each node the captures that match it.
    void apply_captures(std::vector<Node>& nodes, std::string_view text) const;
    const std::vector<Hash>& kind_hashes() const { return m_kind_hashes; }

private:
    void add(NodePattern pattern);

    std::vector<Captures> m_captures_by_kind; ///< Of the patterns that ask for nothing but a kind.
    std::vector<std::vector<NodePattern>> m_patterns_by_kind;
    std::vector<Hash> m_kind_hashes;
};

/// The text of languages/NAME/query.scm.
std::string_view get_query_text(std::string_view name);

} // namespace whichtests
