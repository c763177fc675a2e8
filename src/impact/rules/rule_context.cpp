#include "impact/rules/rule_context.h"

#include <algorithm>
#include <format>

namespace whichtests {
namespace {

/// Matching takes two bits for each rule and dependency set. Rules beyond this many are merged into one.
constexpr std::size_t max_rules = 2048;

void merge_excess_rules(std::vector<ImpactRule>& rules) {
    if (rules.size() <= max_rules)
        return;
    ImpactRule merged{ImpactKind::widening, "depends on more changes than can be listed", rules.back().file};
    for (DependencySet& all = merged.triggers; rules.size() >= max_rules; rules.pop_back()) {
        const DependencySet& triggers = rules.back().triggers;
        all.units.append_range(triggers.units);
        all.removed.append_range(triggers.removed);
        all.loaded.append_range(triggers.loaded);
        all.reads.append_range(triggers.reads);
        all.listings.append_range(triggers.listings);
        all.file_sets.append_range(triggers.file_sets);
        all.environment.append_range(triggers.environment);
        all.has_untraced_process |= triggers.has_untraced_process;
    }
    rules.push_back(std::move(merged));
}

/// A process that no recorder traced may have read any file, even a comment or the documentation.
void add_untraced_process_rule(const RuleContext& context, RuleSet& rules) {
    const auto& diffs = context.diff.file_diffs();
    const auto input = std::ranges::find_if(diffs, [&](const FileDiff& diff) {
        return context.files.classify(diff.path()).kind != FileKind::build_artifact;
    });
    if (input != diffs.end())
        rules.add({ImpactKind::widening,
                   std::format("ran code that was not recorded, and {} differs", input->path()),
                   input->path(),
                   {.has_untraced_process = true}});
}

/// For the inputs of the run that are in no snapshot: ignored files, variables and installed packages.
void add_external_input_rules(const RuleContext& context, RuleSet& rules) {
    const TestedTree& tree = context.tree;
    for (const FileEntry& file : context.run.ignored_inputs)
        if (tree.ignored_file_differs && tree.ignored_file_differs(file))
            rules.add({ImpactKind::use,
                       std::format("reads the {}file {}, which differs", tree.files->find(file.path) ? "" : "ignored ",
                                   file.path),
                       file.path,
                       {.reads = {file.path}}});
    for (const auto [index, input] : std::views::enumerate(context.run.environment_inputs)) {
        const std::string_view verb =
            input.kind == EnvironmentKind::variable ? "reads the variable" : "uses the package";
        if (tree.environment_input_differs && tree.environment_input_differs(input))
            rules.add({ImpactKind::use,
                       std::format("{} {}, which differs", verb, input.name),
                       input.name,
                       {.environment = {static_cast<std::uint32_t>(index)}}});
    }
}

} // namespace

RuleSet build_impact_rules(const RuleContext& context) {
    RuleSet rules;
    add_code_rules(context, rules);
    add_reflection_rules(context, rules);
    add_docstring_rules(context, rules);
    add_file_rules(context, rules);
    add_external_input_rules(context, rules);
    add_untraced_process_rule(context, rules);
    std::ranges::stable_sort(rules.rules, {}, &ImpactRule::kind);
    add_cache_rules(context, rules);
    merge_excess_rules(rules.rules);
    return rules;
}

std::string describe_unit(const UnitRef& ref) {
    const Unit* unit = ref.unit();
    if (unit == nullptr)
        return ref.path();
    if (unit->kind == UnitKind::statement || unit->kind == UnitKind::import || unit->name.empty())
        return std::format("the {} at {}:{}", unit->kind == UnitKind::import ? "import" : "code", ref.path(),
                           unit->line);
    return unit->name;
}

ImpactRule make_rule(const Change& change, ImpactKind kind, std::string_view verb, DependencySet triggers) {
    const UnitRef& subject = change.get_ref();
    const std::string event =
        change.kind == ChangeKind::modified ? "changed" : std::format("was {}", get_name(change.kind));
    return {.kind = kind,
            .reason = std::format("{} {}, which {}", verb, describe_unit(subject), event),
            .file = subject.path(),
            .triggers = std::move(triggers),
            .subject = subject,
            .old_subject = change.before};
}

std::vector<UnitRef> list_versions(const Change& change) {
    std::vector<UnitRef> versions{change.before, change.after};
    std::erase_if(versions, [](const UnitRef& version) { return !version; });
    return versions;
}

} // namespace whichtests
