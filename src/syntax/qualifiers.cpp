#include "syntax/qualifiers.h"

#include "syntax/calls.h"

namespace whichtests {
namespace {

const Node* find_previous_token(const Node& token) {
    for (const Node* node = &token; node->parent() != nullptr;)
        if (--node; node->is_leaf() && !node->has(Tag::comment))
            return node;
    return nullptr;
}

const Node* find_previous_sibling(const Node& node) {
    const Node* sibling = find_previous_token(node);
    while (sibling != nullptr && sibling->parent() != node.parent())
        sibling = sibling->parent();
    return sibling;
}

} // namespace

void QualifierReader::finish() {
    for (; m_nodes.size() < m_unit.mentions.size(); m_nodes.push_back(nullptr))
        m_unit.qualifiers->push_back({static_cast<std::uint32_t>(m_nodes.size()), Qualifier::unparsed});
}

void QualifierReader::add(const Node* identifier, std::optional<std::int32_t> source) {
    finish();
    if (source)
        m_unit.qualifiers->push_back({static_cast<std::uint32_t>(m_nodes.size()), *source});
    m_nodes.push_back(identifier);
}

void QualifierReader::add_identifier(const Node& identifier) {
    add(&identifier, find_source(identifier));
}

/// Without static types, a variable that is destructured or assigned again need not have its initialiser's type.
void QualifierReader::add_local(const Node& identifier) {
    const Node* declaration = m_locals.get_local(identifier).declaration;
    const bool is_reassigned = identifier.has_any(Tags(Tag::local, Tag::hoisted, Tag::written)) &&
                               (declaration == nullptr || !declaration->contains_node(identifier));
    const bool is_destructured = identifier.parent()->has(Tag::pattern) && identifier.parent() != declaration;
    if (m_source.language.is_scripted && (is_reassigned || is_destructured))
        m_local_sources[identifier.variable] = Qualifier::unknown;
}

std::optional<std::int32_t> QualifierReader::find_source(const Node& identifier) {
    if (identifier.has(Tag::name) && m_body != nullptr && m_body->contains_node(identifier))
        return Qualifier::label;
    if (identifier.has(Tag::name) && m_unit.kind != UnitKind::constructor &&
        make_symbol(m_source.get_text(identifier)) == m_unit.symbol)
        return Qualifier::declaration;
    const Node* previous = find_previous_token(identifier);
    const std::string_view separator = previous != nullptr ? m_source.get_text(*previous) : "";
    if (separator == "." || separator == "?." || separator == "::" || separator == "->") {
        const Node* receiver = find_previous_sibling(*previous);
        if (separator != "->" || (receiver != nullptr && receiver->has(Tag::receiver)))
            return receiver != nullptr ? find_receiver_source(*receiver) : Qualifier::unknown;
    }
    if (!identifier.has(Tag::member))
        return std::nullopt;
    if (const Node* receiver = identifier.has(Tag::callee) ? find_receiver(identifier) : nullptr)
        return find_receiver_source(*receiver);
    const std::size_t next = m_source.text.find_first_not_of(" \t", identifier.end);
    const std::string_view rest = m_source.text.substr(std::min(next, m_source.text.size()));
    const bool is_key = (rest.starts_with(':') && !rest.starts_with("::")) || rest.starts_with('=');
    return is_key && !identifier.has(Tag::typed) && (separator == "(" || separator == "," || separator == "{")
               ? std::optional(Qualifier::label)
               : std::nullopt;
}

std::int32_t QualifierReader::find_receiver_source(const Node& receiver) {
    if (receiver.has(Tag::self) || (receiver.variable != 0 && m_locals.get_local(receiver).is_self))
        return Qualifier::self;
    if (receiver.variable != 0) {
        std::optional<std::int32_t>& source = m_local_sources[receiver.variable];
        if (!source && m_locals.get_local(receiver).declaration != nullptr)
            source = find_value_source(receiver);
        return source.value_or(Qualifier::unknown);
    }
    const bool ends_in_mention = !m_nodes.empty() && m_nodes.back() == receiver.after() - 1;
    return ends_in_mention ? static_cast<std::int32_t>(m_nodes.size()) - 1 : find_value_source(receiver);
}

/// The mention, in `value` or in the declaration of that local, of its type or else of the function that returned it.
std::int32_t QualifierReader::find_value_source(const Node& value) const {
    const Symbol type = infer_type(m_source, m_locals, value);
    const Node* declaration = value.variable != 0 ? m_locals.get_local(value).declaration : nullptr;
    const Node* call =
        declaration != nullptr && !declaration->has(Tag::scope) ? declaration->child(Tag::value) : &value;
    while (call != nullptr && call->has(Tag::wrapper) && !call->is_leaf() && call[1].size + 1 == call->size)
        ++call;
    const Node* callee = call != nullptr && call->has(Tag::call) ? find_callee(*call) : nullptr;
    const Node* first = declaration != nullptr ? declaration->parent() : &value;
    const Node* end = declaration != nullptr ? declaration->after() : value.after();
    std::int32_t source = Qualifier::unknown;
    for (std::size_t mention = m_nodes.size(); mention-- > 0 && (type != 0 || callee != nullptr);) {
        if (m_nodes[mention] == nullptr || m_nodes[mention] >= end)
            continue;
        if (m_nodes[mention] < first)
            break;
        if (m_unit.mentions[mention] == type)
            return static_cast<std::int32_t>(mention);
        source = m_nodes[mention] == callee ? static_cast<std::int32_t>(mention) : source;
    }
    return source;
}

} // namespace whichtests
