#include "cli/output.h"
#include "cli/share_location.h"
#include "share/retention.h"
#include "util/error.h"
#include "util/text.h"
#include "workspace/repository_contents.h"

#include <format>

#include <ctime>

namespace whichtests {
namespace {

/// The stored runs in two lists. Unless --drop-damaged allows it, a damaged run is an Error.
std::pair<std::vector<Hash>, std::vector<Hash>> partition_runs_by_damage(Session& session) {
    RunStore& store = session.workspace().run_store();
    const auto repository = session.workspace().open_run_repository(store.get_object_source(), {});
    std::pair<std::vector<Hash>, std::vector<Hash>> runs;
    for (const Hash run : store.list_run_ids()) {
        const bool damaged = repository->find_damage(run).has_value();
        if (damaged && !session.arguments.has("--drop-damaged"))
            repository->check(run);
        (damaged ? runs.second : runs.first).push_back(run);
    }
    return runs;
}

/// Pulls the shared runs, so that retention considers them too. Returns the damaged ones.
std::vector<Hash> pull_for_gc(Session& session, SharedStorage& storage) {
    PullResult pulled = pull_runs(session.workspace(), storage);
    if (!pulled.damaged.empty() && !session.arguments.has("--drop-damaged"))
        throw Error("among the shared runs, " + pulled.causes.front(), "Add --drop-damaged to delete such runs.");
    return std::move(pulled.damaged);
}

int run_gc(Session& session) {
    const Arguments& arguments = session.arguments;
    Workspace& workspace = session.workspace();
    RunStore& store = workspace.run_store();
    const auto storage = arguments.has("--file") || !arguments.operands.empty() ? get_share_location(session) : nullptr;
    std::vector<Hash> withdrawn = storage ? pull_for_gc(session, *storage) : std::vector<Hash>();

    const auto [sound, damaged] = partition_runs_by_damage(session);
    const LiveBranches branches = find_live_branches(workspace);
    std::vector<Hash> dropped = find_unused_runs(*workspace.open_run_repository(store.get_object_source(), sound),
                                                 branches, std::time(nullptr));
    const std::size_t kept = sound.size() - dropped.size();
    dropped.insert(dropped.end(), damaged.begin(), damaged.end());

    std::size_t dropped_shared = 0;
    if (!arguments.has("--dry-run")) {
        store.drop_runs(dropped);
        evict_outlines_except(workspace.cache(), branches.blobs);
        if (storage) {
            // What replaced the dropped runs must be there before they go.
            push_runs(workspace, *storage);
            for (const Hash run : store.list_dropped_ids())
                withdrawn.push_back(run);
            dropped_shared = remove_shared_runs(*storage, withdrawn);
        }
    }
    if (arguments.format == "json")
        print_json(session.terminal, [&](JsonWriter& json) {
            json.field("kept", kept);
            json.field("dropped", dropped.size());
            json.field("dropped_shared", dropped_shared);
        });
    else
        session.terminal.line(
            {std::format("{} {} and {} {}{}.", arguments.has("--dry-run") ? "Would drop" : "Dropped",
                         format_count(dropped.size(), "run"), arguments.has("--dry-run") ? "keep" : "kept", kept,
                         storage ? std::format("; {} left the shared runs", dropped_shared) : "")});
    return 0;
}

Command describe_gc() {
    return {.name = "gc",
            .position = 202,
            .summary = "Drop the runs that no answer rests on, here and, if one is named, on a remote",
            .operands = "[REMOTE]",
            .options = {make_file_option(),
                        {"--dry-run", "", "Count, and drop nothing"},
                        {"--drop-damaged", "", "Also delete runs that cannot be read"}},
            .run = run_gc};
}

const Registered<Command> gc_registration(describe_gc);

} // namespace
} // namespace whichtests
