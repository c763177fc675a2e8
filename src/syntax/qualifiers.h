#pragma once

#include "syntax/locals.h"

namespace whichtests {

/// Fills in Unit::qualifiers while the tokens of a unit are read in order.
class QualifierReader {
public:
    QualifierReader(const Source& source, const Node* body, const Locals& locals, Unit& unit)
        : m_source(source), m_body(body), m_locals(locals), m_unit(unit), m_local_sources(locals.count() + 1) {
        unit.qualifiers.emplace();
    }

    /// Call these two before the mention is appended to the unit. A mention without either call is `unparsed`.
    void add_identifier(const Node& identifier);
    void add_label() { add(nullptr, Qualifier::label); }
    void add_local(const Node& identifier);
    void finish();

private:
    void add(const Node* identifier, std::optional<std::int32_t> source);
    std::optional<std::int32_t> find_source(const Node& identifier);
    std::int32_t find_receiver_source(const Node& receiver);
    std::int32_t find_value_source(const Node& value) const;

    const Source& m_source;
    const Node* m_body;
    const Locals& m_locals;
    Unit& m_unit;
    std::vector<const Node*> m_nodes; ///< By mention.
    std::vector<std::optional<std::int32_t>> m_local_sources;
};

} // namespace whichtests
