#include "cli/command.h"
#include "recommend/fitting.h"
#include "util/encoding.h"
#include "util/error.h"
#include "util/files.h"
#include "util/text.h"

#include <format>

namespace whichtests {
namespace {

int run_fit(Session& session) {
    const std::vector<std::string>& files = session.arguments.operands;
    if (files.empty())
        throw Error("there is nothing to fit on", "Name files that `whichtests evaluate --signals FILE` wrote.");
    std::vector<ExampleCommit> commits;
    for (const std::string& file : files)
        for (ExampleCommit& commit : parse_examples(decode_text(read_file(file)), file))
            commits.push_back(std::move(commit));
    session.terminal.write(std::format("# Written by `whichtests fit`, from {} in {}.\n{}",
                                       format_count(commits.size(), "commit"), format_count(files.size(), "file"),
                                       fit_weights(commits).text()));
    return 0;
}

Command describe_fit() {
    return {.name = "fit",
            .position = 83,
            .summary = "Print weights for `recommend`, fitted on what `evaluate --signals` wrote",
            .operands = "FILE...",
            .formats = {"text"},
            .run = run_fit};
}

const Registered<Command> fit_registration(describe_fit);

} // namespace
} // namespace whichtests
