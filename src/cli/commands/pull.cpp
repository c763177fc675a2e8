#include "cli/output.h"
#include "cli/share_location.h"
#include "util/error.h"
#include "util/files.h"
#include "util/text.h"

namespace whichtests {
namespace {

int run_pull(Session& session) {
    // A CI cache is empty the first time. That is no fault, and without runs every test is selected.
    if (const auto file = session.arguments.value("--file"); file && !path_exists(*file))
        session.terminal.note("There is no file " + *file + " yet.");
    const PullResult pulled = pull_runs(session.workspace(), *get_share_location(session));
    if (session.arguments.format == "json")
        print_json(session.terminal, [&](JsonWriter& json) {
            json.field("pulled", pulled.added);
            json.field("damaged", pulled.causes);
        });
    else
        session.terminal.line(
            {pulled.added == 0 ? "No new runs." : "Added " + format_count(pulled.added, "run") + "."});
    if (!pulled.damaged.empty())
        throw Error("left out " + format_count(pulled.damaged.size(), "shared run") + ": " + pulled.causes.front(),
                    "The intact runs were added. `whichtests gc --drop-damaged`, with the remote or --file, deletes "
                    "the damaged ones there.");
    return 0;
}

Command describe_pull() {
    return {.name = "pull",
            .position = 201,
            .summary = "Add the runs that others shared",
            .operands = "[REMOTE]",
            .options = {make_file_option()},
            .run = run_pull};
}

const Registered<Command> pull_registration(describe_pull);

} // namespace
} // namespace whichtests
