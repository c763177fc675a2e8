#include "syntax/calls.h"

#include "syntax/words.h"

#include <algorithm>
#include <unordered_set>

namespace whichtests {
namespace {

constexpr int max_variable_chain = 8;
constexpr int max_callee_depth = 4;

const Node* find_last_construct(const Node& node) {
    const Node* last = nullptr;
    for (const Node& child : node.children())
        last = child.is_construct() ? &child : last;
    return last;
}

const Node* find_arguments(const Node& callee) {
    const Node* part = &callee;
    for (int step = 0; step < max_callee_depth && part->parent() != nullptr; ++step, part = part->parent()) {
        if (!part->parent()->has(Tag::call))
            continue;
        if (part->parent()->has(Tag::spread))
            break;
        for (const Node* next = part->after(); next < part->parent()->after(); next = next->after())
            if (next->has(Tag::arguments))
                return next;
        break;
    }
    return nullptr;
}

class TypeFinder {
public:
    TypeFinder(const Source& source, const Locals& locals) : m_source(source), m_locals(locals) {}

    Symbol infer_expression_type(const Node& expression, int depth = 0) const {
        if (expression.type != 0 || depth > max_variable_chain)
            return expression.type;
        if (expression.has(Tag::identifier))
            return expression.variable != 0 ? infer_local_type(m_locals.get_local(expression), depth) : 0;
        if (const Node* typed = expression.has(Tag::closure) ? nullptr : expression.child(Tag::typed))
            return get_type_symbol(m_source.get_text(*typed));
        if (expression.has(Tag::call))
            return infer_call_type(expression);
        const Node* inner = expression.has(Tag::wrapper) ? find_last_construct(expression) : nullptr;
        return inner != nullptr ? infer_expression_type(*inner, depth + 1) : 0;
    }

private:
    Symbol infer_local_type(const Local& local, int depth) const {
        const Node* declaration = local.declaration;
        if (declaration == nullptr)
            return 0;
        const Node* typed = declaration->child(Tag::typed);
        if (typed == nullptr && declaration->parent()->has(Tag::declaration))
            typed = declaration->parent()->child(Tag::typed);
        if (const Symbol type = typed != nullptr ? get_type_symbol(m_source.get_text(*typed)) : 0)
            return type;
        const Node* value = declaration->child(Tag::value);
        return value != nullptr && !declaration->has(Tag::scope) ? infer_expression_type(*value, depth + 1) : 0;
    }

    /// `Cart()`, Go's `NewCart()` and Rust's `Cart::new()`.
    Symbol infer_call_type(const Node& call) const {
        const Node* callee = find_callee(call);
        if (callee == nullptr)
            return 0;
        const std::string_view name = m_source.get_text(*callee);
        if (name == "new") {
            const Node* receiver = find_receiver(*callee);
            return receiver != nullptr ? get_type_symbol(m_source.get_text(*receiver)) : 0;
        }
        if (name.starts_with("New") && looks_like_type(name.substr(3)))
            return make_symbol(name.substr(3));
        return callee->has(Tag::typed) ? make_symbol(name) : 0;
    }

    const Source& m_source;
    const Locals& m_locals;
};

class CallFinder {
public:
    CallFinder(const Source& source, const Locals& locals, Unit& unit)
        : m_source(source), m_locals(locals), m_types(source, locals), m_unit(unit) {}

    void add_call(const Node& callee) {
        if (callee.variable != 0)
            return;
        const std::string_view name = m_source.get_text(callee);
        const std::size_t uses_before = m_unit.variable_uses.size();
        Call call{.name = callee.has(Tag::self) ? m_unit.owner
                          : callee.is_leaf()    ? make_symbol(name)
                                                : make_symbol(get_simple_type_name(name))};
        if (const Node* receiver = find_receiver(callee))
            call.receiver = infer_receiver_type(*receiver);
        add_arguments(callee, call);
        if (m_seen.insert(hash_call(call, uses_before)).second)
            m_unit.calls.push_back(std::move(call));
        else
            m_unit.variable_uses.resize(uses_before);
    }

    /// Writing to `a.b[c]` writes to `a`.
    void add_write(const Node& target) {
        const Node* root = &target;
        while (!root->is_leaf())
            ++root;
        if (!root->has(Tag::identifier) || root->has(Tag::self) || root->variable != 0)
            return;
        const std::string_view name = m_source.get_text(*root);
        m_unit.writes.push_back(
            root != &target && root->has(Tag::receiver) && looks_like_type(name) ? 0 : make_symbol(name));
    }

private:
    bool is_self(const Node& node) const {
        return node.has(Tag::self) || (node.variable != 0 && m_locals.get_local(node).is_self);
    }

    Symbol infer_receiver_type(const Node& receiver) {
        const Node* last = receiver.child(Tag::receiver) != nullptr && !receiver.has(Tag::call)
                               ? find_last_construct(receiver)
                               : &receiver;
        if (last->has(Tag::identifier) && last->variable == 0 && looks_like_type(m_source.get_text(*last)))
            return make_symbol(m_source.get_text(*last));
        return infer_value_type(receiver, 0);
    }

    Symbol infer_value_type(const Node& value, std::uint32_t slot) {
        if (is_self(value))
            return m_unit.owner;
        const Node* receiver = value.has(Tag::call) ? nullptr : value.child(Tag::receiver);
        const bool is_wrapped = value.has(Tag::wrapper) || (receiver != nullptr && is_self(*receiver));
        const Node* inner = is_wrapped ? find_last_construct(value) : nullptr;
        const Node& variable = inner != nullptr ? *inner : value;
        if (!variable.has(Tag::identifier) || variable.variable != 0)
            return m_types.infer_expression_type(value);
        m_unit.variable_uses.push_back(
            {static_cast<std::uint32_t>(m_unit.calls.size()), slot, make_symbol(m_source.get_text(variable))});
        return 0;
    }

    void add_arguments(const Node& callee, Call& call) {
        const Node* arguments = find_arguments(callee);
        call.any_arguments = arguments == nullptr || arguments->has(Tag::spread);
        if (call.any_arguments)
            return;
        for (const Node& argument : arguments->children())
            if (argument.is_construct())
                call.arguments.push_back(
                    infer_value_type(argument, static_cast<std::uint32_t>(call.arguments.size()) + 1));
    }

    Hash hash_call(const Call& call, std::size_t first_use) const {
        Hash identity = mix(mix(call.name, call.receiver), call.any_arguments ? 1 : 0);
        for (const Symbol argument : call.arguments)
            identity = mix(identity, argument);
        for (std::size_t index = first_use; index < m_unit.variable_uses.size(); ++index)
            identity = mix(mix(identity, m_unit.variable_uses[index].slot), m_unit.variable_uses[index].name);
        return identity;
    }

    const Source& m_source;
    const Locals& m_locals;
    TypeFinder m_types;
    Unit& m_unit;
    std::unordered_set<Hash> m_seen;
};

} // namespace

/// The receiver stands before the callee, beside it or beside a node that adds type arguments to it.
const Node* find_receiver(const Node& callee) {
    const Node* part = &callee;
    for (int step = 0; step < max_callee_depth && !part->has(Tag::call) && part->parent() != nullptr; ++step) {
        const Node* receiver = part->parent()->has(Tag::spread) ? nullptr : part->parent()->child(Tag::receiver);
        if (receiver != nullptr && receiver < part)
            return receiver;
        part = part->parent();
    }
    return nullptr;
}

const Node* find_callee(const Node& call) {
    const Node* arguments = call.child(Tag::arguments);
    const Node* node = arguments != nullptr ? arguments : call.after();
    for (int step = 0; step < 4 * max_callee_depth && --node > &call; ++step)
        if (node->has(Tag::callee))
            return node;
    return nullptr;
}

Symbol infer_type(const Source& source, const Locals& locals, const Node& expression) {
    return TypeFinder(source, locals).infer_expression_type(expression);
}

void find_calls(const Source& source, const UnitSpan& span, const Locals& locals, Unit& unit) {
    CallFinder finder(source, locals, unit);
    bool stateful = false;
    span.walk([&](const Node& node) {
        if (node.has(Tag::callee))
            finder.add_call(node);
        if (node.has(Tag::written) && unit.is_function())
            finder.add_write(node);
        stateful |= (node.flags & static_cast<std::uint32_t>(UnitFlag::keeps_state)) != 0;
        return true;
    });
    if (stateful)
        unit.writes.push_back(0);
    sort_distinct(unit.writes);
}

} // namespace whichtests
