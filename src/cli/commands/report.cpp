#include "report/report.h"
#include "cli/gap_options.h"
#include "cli/output.h"
#include "cli/range_options.h"
#include "cli/selection.h"
#include "util/error.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <format>

#include <algorithm>

namespace whichtests {
namespace {

View get_requested_view(const Arguments& arguments) {
    const std::string name = arguments.value("--view").value_or("gaps");
    return static_cast<View>(std::ranges::find(view_names, name) - view_names.begin());
}

std::string get_project_name(const Repository& repository) {
    const std::string directory =
        normalize_path(repository.root().empty() ? repository.common_directory() : repository.root());
    return std::string(get_file_name(directory));
}

PageExtras collect_page_extras(Session& session, const Range& range, const GapAnalysis& analysis) {
    return {.tickets = fetch_ticket_details(session, analysis),
            .selection = select_range_tests(session, range),
            .recommendations = recommend_tests(session.workspace(), range, compare(*range.before, *range.after)),
            .source = session.arguments.has("--no-source") ? PageSource::left_out : PageSource::included};
}

int run_report(Session& session) {
    const Arguments& arguments = session.arguments;
    const std::string output = arguments.value("--output").value_or("");
    const std::string extension = to_lower_case(get_extension(output));
    if (extension != ".html" && extension != ".htm" && extension != ".svg")
        throw Error("report writes a file whose name ends in .html or .svg", "Add -o report.html, or -o report.svg.");
    const View view = get_requested_view(arguments);

    GapResult answer = find_gaps(session, GapScope::system);
    const Treemap treemap{.project = get_project_name(session.workspace().repository()),
                          .subject = answer.subject,
                          .analysis = std::move(answer.analysis),
                          .view = view,
                          .shown = arguments.has("--changed-only") ? Shown::changed_code : Shown::all_code};
    std::vector<std::string> notes = treemap.analysis.notes;
    if (extension == ".svg") {
        write_file(output, format_svg(treemap));
    } else {
        const PageExtras extras = collect_page_extras(session, answer.range, treemap.analysis);
        notes.insert(notes.end(), extras.tickets.notes.begin(), extras.tickets.notes.end());
        write_file(output, format_page(treemap, extras, answer.range));
    }

    for (const std::string& note : notes)
        session.terminal.note(note);
    if (arguments.format == "json") {
        print_json(session.terminal, [&](JsonWriter& json) {
            write_range(json, answer.range);
            json.field("file", output);
            write_gap_counts(json, treemap.analysis.counts());
        });
    } else {
        session.terminal.line({{answer.subject, Style::dim}});
        session.terminal.line({std::format("{}. Wrote {}.", treemap.analysis.headline(), output)});
    }
    return 0;
}

Command describe_report() {
    return {.name = "report",
            .position = 43,
            .summary = "Treemaps of the changes, the coverage and the gaps, as a page or a picture",
            .options = with_gap_options({{"-o,--output", "FILE", "Where to write: NAME.html or NAME.svg"},
                                         {"--view", "VIEW", "gaps (the default), changes, coverage or code",
                                          Choices(view_names.begin(), view_names.end())},
                                         {"--changed-only", "", "Show the changed methods alone"},
                                         {"--no-source", "", "Leave the code out of the page"}}),
            .run = run_report};
}

const Registered<Command> report_registration(describe_report);

} // namespace
} // namespace whichtests
