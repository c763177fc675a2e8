#pragma once

#include "impact/request.h"
#include "impact/rules/build_modules.h"
#include "impact/rules/change_propagator.h"
#include "impact/rules/file_kinds.h"

namespace whichtests {

/// The read-only input of the functions that turn a diff into rules for one run.
struct RuleContext {
    const SnapshotDiff& diff; ///< To the tree under test, from the run's snapshot or from a base.
    const Run& run;
    const SnapshotDiff& run_diff; ///< To the tree under test, from the run's snapshot.
    const InstrumentationScope& scope;
    const TestedTree& tree;
    const Resolver& symbols;
    const FileClassifier& files;
    const BuildModules& modules;

    ChangePropagator propagate() const { return {symbols, scope}; }
    /// Whether the run's tests can execute this file in their own process, so that its units count one by one.
    bool is_code(std::string_view path) const { return scope.has_family(get_file_traits(path).family); }
};

/// Calls the functions below.
RuleSet build_impact_rules(const RuleContext& context);

/// For each changed unit, through the three functions after it.
void add_code_rules(const RuleContext& context, RuleSet& rules);
void add_function_rules(const RuleContext& context, const Change& change, RuleSet& rules);
void add_declaration_rules(const RuleContext& context, const Change& change, RuleSet& rules);
void add_import_rules(const RuleContext& context, const Change& change, RuleSet& rules);
/// For units that code can reach without naming them: by reflection, by scanning or through a data file.
void add_reflection_rules(const RuleContext& context, RuleSet& rules);
/// For docstrings, which are no relevant change but which code can read at run time.
void add_docstring_rules(const RuleContext& context, RuleSet& rules);
/// For each changed file as a whole.
void add_file_rules(const RuleContext& context, RuleSet& rules);
/// For a file that is not code, and differs or has another meaning now. `subject` is "a.json, which changed".
void add_data_rules(const RuleContext& context, const std::string& path, const std::string& subject, RuleSet& rules);
/// For values that one test computed with changed code and others took from a cache. It reads the earlier rules.
void add_cache_rules(const RuleContext& context, RuleSet& rules);

/// "Cart.total", or "the import at cart.py:3".
std::string describe_unit(const UnitRef& unit);
/// Returns a rule whose reason is "`verb` Cart.total, which changed".
ImpactRule make_rule(const Change& change, ImpactKind kind, std::string_view verb, DependencySet triggers);
/// The old and the new version of the unit, as far as they exist.
std::vector<UnitRef> list_versions(const Change& change);

} // namespace whichtests
