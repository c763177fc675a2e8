#include "cli/checkup.h"
#include "cli/command.h"
#include "cli/output.h"

#include <algorithm>

namespace whichtests {
namespace {

Span make_level_span(Verdict level) {
    if (level == Verdict::fine)
        return {"ok", Style::good};
    return level == Verdict::advice ? Span("note", Style::warning) : Span("problem", Style::bad);
}

int run_doctor(Session& session) {
    const std::vector<Check> checks = check_set_up(session.workspace());
    if (session.arguments.format == "json") {
        print_json(session.terminal, [&](JsonWriter& json) {
            json.objects("checks", checks, [&](const Check& check) {
                json.field("topic", check.topic);
                json.field("level", make_level_span(check.level).text);
                json.field("text", check.text);
                json.field("next_step", check.next_step);
            });
        });
    } else {
        std::vector<std::vector<Span>> rows;
        for (const Check& check : checks) {
            rows.push_back({make_level_span(check.level), {check.topic, Style::bold}, check.text});
            if (!check.next_step.empty())
                rows.push_back({"", "", {check.next_step, Style::dim}});
        }
        session.terminal.line({{"whichtests " WHICHTESTS_VERSION, Style::bold}});
        session.terminal.table(rows);
    }
    const auto is_problem = [](const Check& check) { return check.level == Verdict::problem; };
    return std::ranges::any_of(checks, is_problem) ? 1 : 0;
}

Command describe_doctor() {
    return {.name = "doctor",
            .position = 210,
            .summary = "Check the set-up and the recorded runs, and say what to do next",
            .run = run_doctor};
}

const Registered<Command> doctor_registration(describe_doctor);

} // namespace
} // namespace whichtests
