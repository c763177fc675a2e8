#include "changes/compare.h"
#include "cli/output.h"
#include "cli/range_options.h"
#include "model/unit_names.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

std::string_view get_unit_category(const UnitRef& ref) {
    return ref.unit() == nullptr ? "file" : ref.unit()->is_function() ? "function" : "declaration";
}

bool has_origin(const Change& change) {
    return change.kind == ChangeKind::renamed || change.kind == ChangeKind::moved;
}

void write_change(JsonWriter& json, const Change& change) {
    const auto write_version = [&](const UnitRef& ref) {
        write_unit(json, ref);
        if (ref.unit() != nullptr && !ref.unit()->signature.empty())
            json.field("signature", ref.unit()->signature);
    };
    write_version(change.get_ref());
    json.field("unit", get_unit_category(change.get_ref()));
    if (const Unit* unit = change.get_ref().unit())
        json.field("form", get_name(unit->kind));
    json.field("kind", get_name(change.kind));
    json.field("relevant", change.relevant);
    json.field("test", change.test);
    if (has_origin(change))
        json.key("from").object([&] { write_version(change.before); });
    if (!change.note.empty())
        json.field("note", change.note);
}

std::string format_change_note(const Change& change) {
    std::vector<std::string> parts;
    if (has_origin(change))
        parts.push_back("from " + (format_unit_name(change.before) != format_unit_name(change.after)
                                       ? format_unit_name(change.before)
                                       : change.before.path()));
    if (!change.note.empty())
        parts.push_back(change.note);
    return join(parts, "; ");
}

/// The entry of a file or a type covers the members that changed only because it did.
bool is_incidental_change(const Change& change) {
    if (change.relevant || change.kind != ChangeKind::moved || change.after.unit() == nullptr)
        return false;
    const Unit& unit = *change.after.unit();
    return unit.kind == UnitKind::import || (unit.parent >= 0 && change.before.unit()->name == unit.name);
}

void print_change_group(const Terminal& terminal, std::string_view title, const std::vector<Change>& changes,
                        const std::function<bool(const Change&)>& belongs) {
    std::vector<std::vector<Span>> rows;
    for (const Change& change : changes)
        if (belongs(change) && !is_incidental_change(change))
            rows.push_back({std::string(get_name(change.kind)),
                            {format_unit_name(change.get_ref()), change.relevant ? Style::bold : Style::plain},
                            {format_location(change.get_ref()), Style::dim},
                            {format_change_note(change), Style::dim}});
    if (rows.empty())
        return;
    terminal.line();
    terminal.line({{std::string(title), Style::bold}});
    terminal.table(rows);
}

void print_changes(const Terminal& terminal, const Range& range, const std::vector<Change>& changes) {
    const auto relevant = static_cast<std::size_t>(std::ranges::count_if(changes, &Change::relevant));
    terminal.line({{format_range(range), Style::dim}});
    terminal.line({relevant == 0 ? "No change that can alter behaviour"
                                 : format_count(relevant, "change") + " that can alter behaviour"});
    const auto is_source = [](const Change& change) { return change.get_ref().file->outline != nullptr; };
    print_change_group(terminal, "Production code", changes,
                       [&](const Change& change) { return change.relevant && is_source(change) && !change.test; });
    print_change_group(terminal, "Test code", changes,
                       [&](const Change& change) { return change.relevant && is_source(change) && change.test; });
    print_change_group(terminal, "Other files", changes, [&](const Change& change) { return !is_source(change); });
    print_change_group(terminal, "Not relevant", changes, [](const Change& change) { return !change.relevant; });
}

int run_changes(Session& session) {
    const Range range = get_range(session);
    const Comparison comparison = compare(*range.before, *range.after);
    if (session.arguments.format == "text") {
        print_changes(session.terminal, range, comparison.changes);
        return 0;
    }
    print_json(session.terminal, [&](JsonWriter& json) {
        write_range(json, range);
        json.objects("changes", comparison.changes, [&](const Change& change) { write_change(json, change); });
    });
    return 0;
}

Command describe_changes() {
    return {.name = "changes",
            .position = 50,
            .summary = "What changed, method by method, and what of it can alter behaviour",
            .options = with_range_options(),
            .run = run_changes};
}

const Registered<Command> changes_registration(describe_changes);

} // namespace
} // namespace whichtests
