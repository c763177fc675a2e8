#include "cli/command.h"
#include "cli/history_text.h"
#include "cli/output.h"
#include "util/sorted.h"
#include "util/text.h"

#include <format>

namespace whichtests {
namespace {

struct IndexTotals {
    std::size_t edits = 0;
    std::size_t links = 0; ///< Distinct pairs of a method and a test, those that are gone included.
};

IndexTotals count_index_totals(const History& history) {
    IndexTotals totals;
    for (std::uint32_t commit = 0; commit < history.commits().size(); ++commit)
        totals.edits += history.get_commit_edits(commit).size();
    std::vector<std::uint64_t> pairs;
    for (const Link& link : history.links())
        pairs.push_back(std::uint64_t{link.method} << 32U | link.test);
    sort_distinct(pairs);
    totals.links = pairs.size();
    return totals;
}

int run_index(Session& session) {
    Workspace& workspace = session.workspace();
    const History history = History::mine(workspace, std::nullopt, workspace.repository().head().value_or(ObjectId{}));
    const IndexTotals totals = count_index_totals(history);
    const ParseCounts parses = history.get_parse_counts();
    note_missing_history(session.terminal, history);
    if (session.arguments.format == "json") {
        print_json(session.terminal, [&](JsonWriter& json) {
            json.field("commits", history.commits().size());
            json.field("functions", history.get_lineage_count());
            json.field("edits", totals.edits);
            json.field("links", totals.links);
            json.field("file_versions", parses.versions);
            json.field("unclean_versions", parses.unclean);
            json.field("shallow", history.is_truncated());
        });
        return 0;
    }
    session.terminal.line(
        {std::format("Indexed {}: {} of {}, and {} between a method and a test.",
                     format_count(history.commits().size(), "commit"), format_count(totals.edits, "edit"),
                     format_count(history.get_lineage_count(), "function"), format_count(totals.links, "link"))});
    if (parses.unclean > 0)
        session.terminal.line(
            {{std::format("{} of {} of source files ({:.1f}%) did not parse cleanly.", parses.unclean,
                          format_count(parses.versions, "version"), 100.0 * parses.unclean / parses.versions),
              Style::dim}});
    return 0;
}

Command describe_index() {
    return {.name = "index",
            .position = 70,
            .summary = "Mine the history up to HEAD (other commands do so when they need it)",
            .run = run_index};
}

const Registered<Command> index_registration(describe_index);

} // namespace
} // namespace whichtests
