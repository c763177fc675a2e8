#pragma once

#include "util/hash.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

/// The hash of an identifier. Outlines hold these instead of text, so they are small and can be shared.
using Symbol = std::uint32_t;

inline Symbol make_symbol(std::string_view identifier) {
    return static_cast<Symbol>(hash_bytes(identifier));
}

enum class UnitKind : std::uint8_t {
    function,
    constructor,
    // The rest are declarations.
    field,     ///< A field, constant, variable or enum member.
    import,    ///< Also a package clause, an include or a re-export.
    type,      ///< A type's header: its annotations, name and supertypes, and what no member owns.
    prototype, ///< A function without a body.
    statement, ///< Top-level code, an initialiser block, a macro or a directive.
};

enum class UnitFlag : std::uint32_t {
    test_case = 1U << 0U,  ///< A test, by its language's conventions, if it stands in test code.
    fixture = 1U << 1U,    ///< Set-up or tear-down that a runner calls.
    test_only = 1U << 2U,  ///< Test code wherever it stands, as under `#[cfg(test)]`.
    doctest = 1U << 3U,    ///< Its documentation holds examples that run as tests.
    accessor = 1U << 4U,   ///< A trivial getter or setter.
    is_private = 1U << 5U, ///< Other files cannot name it.
    is_static = 1U << 6U,
    overrides = 1U << 7U,     ///< Marked as overriding.
    variadic = 1U << 8U,      ///< Takes any number of further arguments.
    keeps_state = 1U << 9U,   ///< Caches: it has a memoising decorator, or writes a static or global variable.
    implicit = 1U << 10U,     ///< The language or a framework finds it by its name or annotation, as with `toString`.
    ordered = 1U << 11U,      ///< It has effects when its file or type is loaded, so its position among others matters.
    sequential = 1U << 12U,   ///< Its name exists only below its line, as with Python's `def`.
    inert = 1U << 13U,        ///< It does nothing at run time, as with a Java import or `if TYPE_CHECKING:`.
    package = 1U << 14U,      ///< A package clause, or the header of a namespace.
    detached = 1U << 15U,     ///< It can come and go without a change to the unit around it.
    compile_time = 1U << 16U, ///< The compiler can run it, where no recorder sees it: `constexpr`, `const fn`.
    unparsed = 1U << 17U, ///< It holds a syntax error: its hashes cover its raw text, and it mentions each word of it.
};

struct Call {
    Symbol name = 0;                 ///< For a constructor, its type.
    Symbol receiver = 0;             ///< The receiver's type or module as far as the file shows it, else 0.
    std::vector<Symbol> arguments{}; ///< Their types as far as the file shows them, else 0.
    bool any_arguments = false;      ///< Their number is unknown, as with a method reference or a spread.
    bool operator==(const Call&) const = default;
};

/// A variable from outside the unit that is a call's receiver or argument. resolve_variables() fills in its type.
struct VariableUse {
    std::uint32_t call = 0;
    std::uint32_t slot = 0; ///< 0 for the receiver, then the arguments.
    Symbol name = 0;
    bool operator==(const VariableUse&) const = default;
};

/// Says that a mention is not a bare name, and what it is a member of.
struct Qualifier {
    static constexpr std::int32_t self = -1;        ///< `this.total`
    static constexpr std::int32_t unknown = -2;     ///< `items[0].total`: the unit does not show the receiver's type.
    static constexpr std::int32_t label = -3;       ///< A key, a named argument, or a name that the body declares.
    static constexpr std::int32_t declaration = -4; ///< The unit's own name.
    static constexpr std::int32_t unparsed = -5;    ///< In a macro's body or a format string.

    std::uint32_t mention = 0; ///< An index into `mentions`.
    /// A constant above, or the index of an earlier mention: the module, type or variable before the dot, the type of
    /// the local there, or the function whose result is the receiver.
    std::int32_t source = unknown;
    bool operator==(const Qualifier&) const = default;
};

/// One name that an import brings in. `from a.b import c as d` gives {"a.b", "c", d}.
struct Import {
    std::string module; ///< As written, without quotes.
    std::string member; ///< Empty for the module itself, "*" for all of its members.
    Symbol name = 0;    ///< 0 if it brings in no name, or names that the file does not show.
    bool operator==(const Import&) const = default;
};

/// One bit for each pair of adjacent tokens in a body. Similar bodies share bits.
using Sketch = std::array<std::uint64_t, 4>;

/// A function within a function's body, whose execution a recorder reports. Its position is relative to the `begin` and
/// the `line` of its unit.
struct Closure {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint32_t line = 0; ///< Decorators included.
    std::uint32_t body_line = 0;
    std::uint32_t end_line = 0;
    std::uint32_t fingerprint = 0; ///< Its tokens, without those of the closures within it.
    bool operator==(const Closure&) const = default;
};

/// What a unit is and where it stands.
struct UnitDeclaration {
    UnitKind kind = UnitKind::function;
    std::uint32_t flags = 0;
    std::string name{};            ///< Enclosing types and its own name, joined by dots: "Cart.total".
    std::string signature{};       ///< What tells overloads apart: "int,List". Empty where a language has none.
    Symbol symbol = 0;             ///< Its own name.
    std::int32_t parent = -1;      ///< The index of the type that encloses it. A `describe` block counts as a type.
    Symbol owner = 0;              ///< The name of its type, also where it stands outside it, as a Go method does.
    Symbol scope = 0;              ///< Stands for the namespaces around it, which `name` leaves out.
    Symbol value_type = 0;         ///< A field's type or a function's result, as far as the file shows it.
    std::uint32_t own_name_at = 0; ///< Where its own name starts in `name`. A test's title may hold dots.

    std::uint32_t line = 0; ///< From 1, annotations included.
    std::uint32_t end_line = 0;
    std::uint32_t body_line = 0; ///< The first line that runs when it is called rather than when it is defined.
    std::uint32_t begin = 0;     ///< Byte offsets in the decoded text.
    std::uint32_t end = 0;

    std::vector<Symbol> declares{};    ///< The names that it brings into scope.
    std::vector<Symbol> annotations{}; ///< Also decorators and attributes.
    std::vector<Symbol> supertypes{};
    std::vector<Symbol> parameters{}; ///< Their types, or 0. A receiver such as `self` is left out.
    std::uint16_t required_parameters = 0;

    std::string_view own_name() const { return std::string_view(name).substr(own_name_at); }
    bool is_function() const { return kind == UnitKind::function || kind == UnitKind::constructor; }
    bool has(UnitFlag flag) const { return (flags & static_cast<std::uint32_t>(flag)) != 0; }
    void set(UnitFlag flag) { flags |= static_cast<std::uint32_t>(flag); }
    bool operator==(const UnitDeclaration&) const = default;
};

/// Hashes that tell whether a unit's code changed.
struct UnitFingerprints {
    Hash fingerprint = 0; ///< Its tokens, without comments and layout, with locals numbered.
    Hash shape = 0;       ///< The same without `mentions` and `access`, so that a rename or a move leaves it alone.
    Hash header = 0;      ///< The fingerprint of all but its body: annotations, modifiers, parameters, defaults.
    Symbol access = 0;    ///< Stands for its words such as `private` and `export`.
    Sketch sketch{};      ///< Of a function.
    Hash docstring = 0;   ///< Its docstring, which no other hash covers; 0 if it has none.
    std::vector<Closure> closures{}; ///< By position.
    bool operator==(const UnitFingerprints&) const = default;
};

/// The names that a unit's code refers to.
struct UnitReferences {
    std::vector<Symbol> mentions{};     ///< Each identifier that is not a local, in order, its own name included.
    std::uint32_t header_mentions = 0;  ///< How many of `mentions` come before its body.
    std::vector<Symbol> string_words{}; ///< The words in its string literals, sorted and distinct.
    std::vector<Call> calls{};          ///< Distinct as written, in order of first appearance.
    /// Sorted by mention. Absent in an outline of format 1, whose mentions never resolve exactly.
    std::optional<std::vector<Qualifier>> qualifiers{};
    std::vector<VariableUse> variable_uses{};
    std::vector<Symbol> writes{}; ///< Outside variables that it assigns or mutates; 0 for persistent state.
    std::vector<Import> imports{};
    bool operator==(const UnitReferences&) const = default;
};

/// A function, or a declaration outside any function. Each token of a source file belongs to exactly one.
struct Unit : UnitDeclaration, UnitFingerprints, UnitReferences {
    bool operator==(const Unit&) const = default;
};

/// The name that calls use for a function: its own, or for a constructor its type's.
inline Symbol get_call_name(const Unit& function) {
    return function.kind == UnitKind::constructor ? function.owner : function.symbol;
}

} // namespace whichtests
