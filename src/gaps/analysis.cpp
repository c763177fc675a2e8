#include "gaps/analysis.h"

#include "gaps/accepted.h"
#include "gaps/attribution.h"
#include "gaps/coverage.h"
#include "gaps/ticket_ids.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

const Setting skip_accessors_setting("gaps.skip_accessors", Setting::Type::flag);

bool is_production_method(const UnitRef& location) {
    const Unit* unit = location ? location.unit() : nullptr;
    return unit != nullptr && unit->is_function() && location.file->role == Role::production &&
           !is_test_code(location.file->role, *unit);
}

std::vector<Method> list_changed_methods(const Comparison& comparison) {
    std::vector<Method> methods;
    for (const Change& change : comparison.changes) {
        if (change.relevant && is_production_method(change.after)) {
            const bool existed = change.before && change.before.unit() != nullptr;
            methods.push_back({.location = change.after,
                               .before = existed ? change.before : UnitRef(),
                               .status = existed ? ChangeStatus::modified : ChangeStatus::added});
        }
    }
    return methods;
}

/// Every production method: those in `changed` as they are, and the others with `status`.
std::vector<Method> list_all_methods(const Snapshot& snapshot, std::vector<Method> changed, ChangeStatus status) {
    std::map<std::pair<std::string_view, std::int32_t>, Method*> by_location;
    for (Method& method : changed)
        by_location[{method.location.path(), method.location.index}] = &method;
    std::size_t unit_count = 0;
    for (const FilePtr& file : snapshot.all_versions())
        unit_count += file->outline && file->role == Role::production ? file->outline->units.size() : 0;
    std::vector<Method> methods;
    methods.reserve(unit_count);
    for (const FilePtr& file : snapshot.all_versions()) {
        const auto count = static_cast<std::int32_t>(file->outline ? file->outline->units.size() : 0);
        for (UnitRef location{file, 0}; location.index < count; ++location.index) {
            if (!is_production_method(location))
                continue;
            const auto known = by_location.find({file->path, location.index});
            methods.push_back(known == by_location.end() ? Method{.location = location, .status = status}
                                                         : *known->second);
        }
    }
    return methods;
}

/// What a ticket did not touch counts as unchanged, and the rest as added only if the ticket added it.
void narrow_to_ticket(GapAnalysis& analysis, std::string_view ticket) {
    for (Method& method : analysis.methods) {
        const auto first = std::ranges::find_if(method.contributions, [&](auto change) {
            return contains_ticket(analysis.commits[change.commit].tickets, ticket);
        });
        if (first == method.contributions.end())
            method = {.location = method.location};
        else
            method.status = first->status;
    }
}

void exclude_accessors(GapAnalysis& analysis) {
    for (Method& method : analysis.methods) {
        const bool was_non_accessor = method.before && !method.before.unit()->has(UnitFlag::accessor);
        if (method.changed() && method.unit().has(UnitFlag::accessor) && !was_non_accessor) {
            method = {.location = method.location};
            ++analysis.accessors_left_out;
        }
    }
}

void add_missing_run_notes(RunRepository& repository, GapAnalysis& analysis) {
    const auto has_cause = [&](GapCause cause) {
        return std::ranges::any_of(analysis.methods,
                                   [&](const Method& method) { return method.is_gap() && method.cause == cause; });
    };
    if (repository.runs().empty())
        analysis.notes.emplace_back("No run is recorded yet. Put `whichtests run --` before your test command, or "
                                    "import a coverage report.");
    if (has_cause(GapCause::shallow))
        analysis.notes.emplace_back("Runs older than this shallow clone do not count. Run `git fetch --unshallow`.");
    if (has_cause(GapCause::restored))
        analysis.notes.emplace_back("Restored code needs a new run, which `whichtests run --all` forces.");
}

} // namespace

GapAnalysis analyse_gaps(Workspace& workspace, const Range& range, const GapQuery& query) {
    if (query.ticket || query.scope == GapScope::tickets)
        require_commits(workspace.repository(), range.base, range.head);
    const SnapshotDiff diff(*range.before, *range.after);
    const Comparison& comparison = diff.comparison();
    Timeline timeline(workspace, range, diff);

    GapAnalysis analysis{.methods = list_changed_methods(comparison)};
    if (query.counts_undone_changes || query.scope == GapScope::system) {
        const ChangeStatus default_status =
            query.counts_undone_changes ? ChangeStatus::modified : ChangeStatus::unchanged;
        analysis.methods = list_all_methods(*range.after, std::move(analysis.methods), default_status);
    }
    attribute_changes(workspace, timeline, analysis);
    if (query.ticket) {
        narrow_to_ticket(analysis, *query.ticket);
        analysis.ticket_is_unknown = analysis.counts().changed == 0 &&
                                     !find_first_ticket_commit(*query.ticket, workspace, range.base, range.head);
        if (analysis.ticket_is_unknown)
            analysis.notes.push_back("No commit names the ticket " + *query.ticket + ".");
    }
    if (workspace.settings().flag(skip_accessors_setting).value_or(false))
        exclude_accessors(analysis);
    if (query.scope != GapScope::system)
        std::erase_if(analysis.methods, [](const Method& method) { return !method.changed(); });
    analysis.unanalyzed = find_unanalyzed_code(comparison);
    for (const UnanalyzedCode& code : analysis.unanalyzed)
        analysis.notes.push_back(code.describe());
    if (analysis.methods.empty())
        return analysis;

    aggregate_coverage(workspace.get_stored_runs(), range, timeline, query, analysis);
    apply_accepted_gaps(workspace, range, timeline, analysis);
    add_missing_run_notes(workspace.get_run_repository(), analysis);
    return analysis;
}

} // namespace whichtests
