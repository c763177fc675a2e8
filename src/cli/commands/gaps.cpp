#include "cli/gap_options.h"
#include "cli/gap_text.h"
#include "cli/output.h"
#include "cli/range_options.h"
#include "report/pull_request.h"
#include "util/error.h"
#include "util/text.h"

#include <expected>
#include <format>

namespace whichtests {
namespace {

void write_gap_method(JsonWriter& json, const GapAnalysis& analysis, const Method& method) {
    write_unit(json, method.location);
    json.field("kind", get_name(method.status));
    json.field("tested", method.tested());
    json.field("author", method.author);
    json.field("tickets", method.tickets);
    json.field("uncommitted", method.uncommitted);
    json.key("commits").array([&] {
        for (const Contribution& contribution : method.contributions)
            json.value(analysis.commits[contribution.commit].id.hex());
    });
    json.key("stages").array([&] {
        for (const std::uint32_t stage : method.stages)
            json.value(analysis.stages[stage]);
    });
    json.key("unexecuted_lines").array([&] {
        for (const std::uint32_t line : method.unexecuted_lines)
            json.value(line);
    });
    if (!method.tested()) {
        json.field("cause", get_name(method.cause));
        json.field("reason", get_explanation(method.cause));
    }
    if (method.accepted)
        json.field("accepted", *method.accepted);
}

void write_gaps(JsonWriter& json, const GapResult& answer) {
    const GapAnalysis& analysis = answer.analysis;
    write_range(json, answer.range);
    write_gap_counts(json, analysis.counts());
    json.field("accessors_left_out", analysis.accessors_left_out);
    json.objects("methods", analysis.methods, [&](const Method& method) { write_gap_method(json, analysis, method); });
    json.objects("unanalyzed", analysis.unanalyzed, [&](const UnanalyzedCode& code) {
        json.field("path", code.path);
        json.field("line", code.line);
        json.field("reason", code.reason);
    });
    json.field("notes", analysis.notes);
}

void print_gap_answer(const Terminal& terminal, std::string_view format, const GapResult& answer) {
    const GapAnalysis& analysis = answer.analysis;
    if (format == "json") {
        print_json(terminal, [&](JsonWriter& json) { write_gaps(json, answer); });
    } else if (format == "markdown") {
        terminal.write(format_markdown(analysis, answer.subject));
    } else if (format == "github") {
        terminal.write(format_github_annotations(analysis));
    } else if (format == "sarif") {
        terminal.write(format_sarif(analysis));
    } else if (format == "gitlab") {
        terminal.write(format_code_quality(analysis));
        for (const std::string& note : analysis.notes)
            terminal.note(note);
    } else {
        terminal.line({{answer.subject, Style::dim}});
        terminal.line();
        print_gaps(terminal, analysis, SIZE_MAX);
        print_partial_gaps(terminal, analysis);
    }
}

std::expected<double, std::string> parse_percentage(const std::string& text) {
    const auto number = text.ends_with('%') ? parse_number(text.substr(0, text.size() - 1)) : std::nullopt;
    if (!number || *number < 0 || *number > 100)
        return std::unexpected("expected a percentage with its sign, from 0% to 100%");
    return *number;
}

/// The highest percentage of gaps that passes; nothing without a gate.
std::optional<double> get_max_gap_percentage(const Arguments& arguments) {
    if (arguments.has("--fail-on-gaps"))
        return 0;
    return arguments.value("--max-gap-share").transform([](const auto& text) {
        return parse_percentage(text).value();
    });
}

int run_gaps(Session& session) {
    const auto allowed = get_max_gap_percentage(session.arguments);
    const GapResult answer = find_gaps(session, GapScope::changes);
    if (allowed && answer.analysis.ticket_is_unknown)
        throw Error("no commit names the ticket " + session.arguments.value("--ticket").value_or(""),
                    "Check the id, the base and the setting tickets.pattern.");
    print_gap_answer(session.terminal, session.arguments.format, answer);

    if (allowed && !answer.analysis.unanalyzed.empty()) {
        const std::string& path = answer.analysis.unanalyzed.front().path;
        if (session.arguments.has("--fail-on-gaps")) {
            session.terminal.note(
                std::format("The gate failed: {} does not parse, and may hide a gap. To check only the "
                            "methods that were found, use --max-gap-share 0%.",
                            path));
            return 1;
        }
        session.terminal.note(std::format("The gate does not cover changed code that does not parse, as in {}.", path));
    }
    const GapCounts counts = answer.analysis.counts();
    const double gaps = 100 * static_cast<double>(counts.gaps);
    if (!allowed || gaps <= *allowed * static_cast<double>(counts.changed))
        return 0;
    session.terminal.note(std::format("The gate failed: {:.3g}% of the changed methods are gaps, and {:g}% may be.",
                                      gaps / static_cast<double>(counts.changed), *allowed));
    return 1;
}

Command describe_gaps() {
    return {.name = "gaps",
            .position = 40,
            .summary = "Which changed methods no test has executed since they changed",
            .options =
                with_gap_options({{"--fail-on-gaps", "", "End with status 1 if there is a gap"},
                                  {"--max-gap-share", "N%", "End with status 1 if more of the changed methods are gaps",
                                   check_parses<parse_percentage>}}),
            .formats = {"text", "json", "markdown", "github", "sarif", "gitlab"},
            .run = run_gaps};
}

const Registered<Command> gaps_registration(describe_gaps);

} // namespace
} // namespace whichtests
