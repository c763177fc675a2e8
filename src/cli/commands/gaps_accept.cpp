#include "cli/gap_options.h"
#include "cli/output.h"
#include "gaps/accepted.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/sorted.h"
#include "util/text.h"

#include <format>

#include <algorithm>

namespace whichtests {
namespace {

/// By a name or its last parts, by a path or its last parts, or by such a path and a line of the method.
bool is_gap_named(const Method& method, const std::string& word) {
    const Unit& unit = method.unit();
    if (unit.name == word || unit.name.ends_with("." + word) ||
        ends_with_segments(method.location.path(), normalize_path(word)))
        return true;
    const std::size_t colon = word.rfind(':');
    const auto line = colon == std::string::npos ? std::nullopt : parse_integer(word.substr(colon + 1));
    return line && *line >= unit.line && *line <= unit.end_line &&
           ends_with_segments(method.location.path(), normalize_path(word.substr(0, colon)));
}

std::vector<const Method*> find_gaps_by_name(const GapAnalysis& analysis, const std::string& word) {
    std::vector<const Method*> named;
    std::vector<std::string> locations;
    for (const Method& method : analysis.methods) {
        if (!method.tested() && is_gap_named(method, word)) {
            named.push_back(&method);
            locations.push_back(format_location(method.location));
        }
    }
    if (named.empty())
        throw Error(word + " is no gap of this change", "`whichtests gaps` with the same --base lists the gaps.");
    const std::string& path = named.front()->location.path();
    const bool is_one_file = ends_with_segments(path, normalize_path(word)) && path == named.back()->location.path();
    if (named.size() > 1 && !is_one_file) {
        locations.resize(std::min<std::size_t>(locations.size(), 10));
        throw Error(std::format("'{}' matches {}", word, format_count(named.size(), "gap")),
                    "Specify one as FILE:LINE: " + join(locations, ", ") + ".");
    }
    return named;
}

std::vector<const Method*> find_gaps_to_accept(const GapAnalysis& analysis, const Arguments& arguments) {
    std::vector<const Method*> chosen;
    for (const std::string& word : arguments.operands) {
        const std::vector<const Method*> named = find_gaps_by_name(analysis, word);
        chosen.insert(chosen.end(), named.begin(), named.end());
    }
    for (const Method& method : analysis.methods) {
        if (arguments.has("--all") && method.is_gap())
            chosen.push_back(&method);
    }
    sort_distinct(chosen);
    return chosen;
}

int run_gaps_accept(Session& session) {
    const Arguments& arguments = session.arguments;
    const std::string reason(trim(arguments.value("--reason").value_or("")));
    if (reason.empty())
        throw Error("a gap is accepted only with a reason", "Add --reason \"why it needs no test\".");
    if (arguments.operands.empty() != arguments.has("--all"))
        throw Error("name either some gaps or --all", "A gap is named as Cart.total, Cart.java:12 or Cart.java.");
    const GapResult answer = find_gaps(session, GapScope::changes);
    if (!answer.range.working_tree)
        throw Error("gaps are accepted in the working tree",
                    "Check the commit out, and leave out --head and --commit.");

    const std::vector<const Method*> chosen = find_gaps_to_accept(answer.analysis, arguments);
    if (!chosen.empty())
        accept_gaps(session.workspace(), chosen, reason);
    if (arguments.format == "json") {
        print_json(session.terminal, [&](JsonWriter& json) {
            json.field("file", accepted_gaps_file);
            json.objects("methods", chosen, [&](const Method* method) { write_unit(json, method->location); });
        });
        return 0;
    }
    std::vector<std::vector<Span>> rows;
    rows.reserve(chosen.size());
    for (const Method* method : chosen)
        rows.push_back({format_unit_name(method->location), {format_location(method->location), Style::dim}});
    session.terminal.line({chosen.empty() ? "There is no gap to accept."
                                          : std::format("Accepted {}. Commit {} with the change.",
                                                        format_count(chosen.size(), "gap"), accepted_gaps_file)});
    session.terminal.table(rows);
    return 0;
}

Command describe_gaps_accept() {
    return {.name = "gaps accept",
            .position = 41,
            .summary = "Record that gaps are left on purpose, until their methods change again",
            .operands = "[METHOD|FILE:LINE|FILE]...",
            .options = with_gap_options({{"--reason", "TEXT", "Why no test is needed; reviewers will read it"},
                                         {"--all", "", "Accept every gap of the change"}}),
            .run = run_gaps_accept};
}

const Registered<Command> gaps_accept_registration(describe_gaps_accept);

} // namespace
} // namespace whichtests
