#include "cli/command.h"
#include "formats/testwise_export.h"
#include "util/error.h"
#include "util/files.h"
#include "util/text.h"
#include "workspace/workspace.h"

#include <format>

namespace whichtests {
namespace {

int run_export(Session& session) {
    Workspace& workspace = session.workspace();
    const auto revision = session.arguments.value("--at");
    const TestwiseExport result = export_testwise(
        workspace.get_run_repository(),
        revision ? workspace.snapshot(workspace.repository().resolve(*revision)) : workspace.working_tree());
    if (result.tests == 0)
        throw Error("no test has coverage of this revision",
                    "Record the tests with `whichtests run -- COMMAND`, or name the commit that was tested with --at.");
    if (const auto path = session.arguments.value("--output")) {
        write_file(*path, result.json);
        session.terminal.note(std::format("Wrote {} to {}.", format_count(result.tests, "test"), *path));
    } else {
        session.terminal.write(result.json);
    }
    if (result.outdated > 0)
        session.terminal.note(std::format("Left out {} whose code has changed since the last run.",
                                          format_count(result.outdated, "test")));
    return 0;
}

Command describe_export() {
    return {.name = "export",
            .position = 66,
            .summary = "Write each test's coverage in Teamscale's test-wise format",
            .options = {{"-o,--output", "FILE", "Write to a file rather than to standard output"},
                        {"--at", "REV", "The commit that the line numbers refer to (default: the working tree)"}},
            .formats = {"text", "json", "teamscale"},
            .run = run_export};
}

const Registered<Command> export_registration(describe_export);

} // namespace
} // namespace whichtests
