#pragma once

#include "impact/rules/impact_rule.h"
#include "impact/rules/instrumentation_scope.h"
#include "impact/rules/unit_properties.h"

#include <set>
#include <string>
#include <utility>
#include <vector>

namespace whichtests {

/// Follows a change through the references in the code until it arrives at dependencies that the run could observe.
/// The `add` methods say what differs, and finish() returns those dependencies. A UnitRef may be from any snapshot.
class ChangePropagator {
public:
    /// What differs about a declaration, and so how far the change carries.
    enum class Aspect : std::uint8_t {
        value,    ///< What it evaluates to, and the side effects of evaluating it.
        instance, ///< Only the behaviour of the object that it holds.
    };

    ChangePropagator(const Resolver& symbols, const InstrumentationScope& scope)
        : m_symbols(symbols), m_index(symbols.index), m_scope(scope) {}

    ChangePropagator& add_unit(UnitId id, Aspect aspect = Aspect::value);
    ChangePropagator& add_units(const std::vector<UnitId>& ids, Aspect aspect = Aspect::value);
    /// A function that the tree no longer has.
    ChangePropagator& add_removed(const UnitRef& function);
    /// A unit for which `symbol` has another meaning.
    ChangePropagator& add_referrer(UnitId id, Symbol symbol, Aspect aspect = Aspect::value);
    /// What depends on the header of a script's function: a decorator, or code that passes the function on.
    ChangePropagator& add_header_readers(UnitId function);
    /// All that refers to the names that `declaration` declares.
    ChangePropagator& add_referrers(const UnitRef& declaration, Aspect aspect = Aspect::value);
    /// All that mentions one of `words`.
    ChangePropagator& add_mentions(const WordList& words);
    /// All that refers to, extends or executes the type that `unit` is or belongs to.
    ChangePropagator& add_type_users(const UnitRef& unit);
    /// All that loads the file or uses anything in it.
    ChangePropagator& add_file(const std::string& path);
    /// What depends on an import: its file, unless it is inside a function.
    ChangePropagator& add_importer(UnitId import);
    /// The users of the type around `unit`, or else those of its file.
    ChangePropagator& add_enclosing_scope(const UnitRef& unit);

    DependencySet finish();

private:
    void visit_unit(UnitId id, Aspect aspect);
    void visit_unobserved_function(const UnitRef& function);
    void visit_field(const UnitRef& field, Aspect aspect);
    void visit_type(UnitId id);
    void visit_file(FileId file);

    const Resolver& m_symbols;
    const SymbolIndex& m_index;
    const InstrumentationScope& m_scope;
    DependencySet m_result;
    std::set<std::pair<UnitId, Aspect>> m_seen_units;
    std::vector<std::pair<UnitId, Aspect>> m_pending_units;
    std::set<UnitId> m_seen_headers;
    std::set<std::string> m_seen_files;
    std::vector<FileId> m_pending_files;
};

} // namespace whichtests
