#include "cli/output.h"
#include "cli/share_location.h"
#include "util/text.h"

namespace whichtests {
namespace {

int run_push(Session& session) {
    const std::size_t pushed = push_runs(session.workspace(), *get_share_location(session));
    if (session.arguments.format == "json")
        print_json(session.terminal, [&](JsonWriter& json) { json.field("pushed", pushed); });
    else
        session.terminal.line({pushed == 0 ? "No new runs to share." : "Shared " + format_count(pushed, "run") + "."});
    return 0;
}

Command describe_push() {
    return {.name = "push",
            .position = 200,
            .summary = "Share recorded runs through a git remote or a file",
            .operands = "[REMOTE]",
            .options = {make_file_option()},
            .run = run_push};
}

const Registered<Command> push_registration(describe_push);

} // namespace
} // namespace whichtests
