#include "cli/history_text.h"
#include "cli/output.h"
#include "cli/range_options.h"
#include "history/lookup.h"
#include "history/trec.h"
#include "util/error.h"
#include "util/text.h"

#include <format>

#include <algorithm>

namespace whichtests {
namespace {

/// How many links the text shows when no name narrows them, and how many commits for each link.
constexpr std::size_t links_in_overview = 20;
constexpr std::size_t commits_for_each_link = 5;

struct LinkScope {
    History history;
    const Snapshot& at_head;
};

/// Unlike for other commands, the default is all of history.
LinkScope get_link_scope(Session& session) {
    Workspace& workspace = session.workspace();
    const RangeRequest request = get_range_request(session.arguments);
    if (request.base || request.commit) {
        const Range range = get_range(session);
        return {History::mine(workspace, range.base, range.head), workspace.snapshot(range.head)};
    }
    const Repository& repository = workspace.repository();
    const ObjectId head = request.head ? repository.resolve(*request.head) : repository.head().value_or(ObjectId{});
    return {History::mine(workspace, std::nullopt, head), workspace.snapshot(head)};
}

std::vector<Link> find_links_by_name(const LinkScope& scope, const std::string& name) {
    const std::vector<UnitRef> functions = find_functions(scope.at_head, name);
    if (functions.empty())
        throw Error(std::format("no committed method or test is named {}", name),
                    "Give a name such as total or Cart.total, a file, or FILE:LINE. `whichtests links` shows some.");
    std::vector<Link> links;
    for (const UnitRef& function : functions)
        if (const std::optional<Lineage> lineage = scope.history.find_lineage(function))
            std::ranges::copy(scope.history.find_links(*lineage), std::back_inserter(links));
    return links;
}

void print_links_json(const Terminal& terminal, const History& history, const std::vector<CountedLink>& links) {
    print_json(terminal, [&](JsonWriter& json) {
        const auto write_function = [&](std::string_view key, const UnitRef& ref) {
            json.key(key).object([&] {
                write_unit(json, ref);
                json.field("signature", ref.unit()->signature);
            });
        };
        json.objects("links", links, [&](const CountedLink& link) {
            write_function("method", link.method);
            write_function("test", link.test);
            json.field("count", link.commits.size());
            json.key("commits").array([&] {
                for (const std::uint32_t commit : link.commits)
                    json.value(history.commits()[commit].hex());
            });
        });
    });
}

std::string format_linked_method(const UnitRef& method) {
    const std::string& signature = method.unit()->signature;
    return signature.empty() ? format_unit_name(method) : std::format("{}({})", format_unit_name(method), signature);
}

void print_link_overview(const Terminal& terminal, const std::vector<CountedLink>& links) {
    std::vector<std::vector<Span>> rows;
    for (const CountedLink& link : std::span(links).first(std::min(links.size(), links_in_overview)))
        rows.push_back({format_count(link.commits.size(), "commit"),
                        {format_linked_method(link.method), Style::bold},
                        format_unit_name(link.test)});
    terminal.table(rows);
    if (links.size() > rows.size())
        terminal.line({{std::format("  and {} more. Name a method or a test to see its links, or use --format json.",
                                    links.size() - rows.size()),
                        Style::dim}});
}

void print_link_with_commits(Session& session, const History& history, const CountedLink& link) {
    const Terminal& terminal = session.terminal;
    terminal.line();
    terminal.line({{format_linked_method(link.method), Style::bold}, "  ", {format_location(link.method), Style::dim}});
    terminal.line({{format_unit_name(link.test), Style::bold}, "  ", {format_location(link.test), Style::dim}});
    terminal.line({"  changed together in " + format_count(link.commits.size(), "commit")});
    std::vector<std::vector<Span>> rows;
    for (const std::uint32_t number :
         std::span(link.commits).first(std::min(link.commits.size(), commits_for_each_link))) {
        const Commit commit = session.workspace().repository().commit(history.commits()[number]);
        rows.push_back({{commit.id.short_hex(), Style::dim},
                        {format_date(commit.time), Style::dim},
                        std::string(trim(std::string_view(commit.message).substr(0, commit.message.find('\n'))))});
    }
    terminal.table(rows);
    if (link.commits.size() > rows.size())
        terminal.line({{std::format("  and {} earlier", link.commits.size() - rows.size()), Style::dim}});
}

int run_links(Session& session) {
    const LinkScope scope = get_link_scope(session);
    const std::vector<std::string>& names = session.arguments.operands;
    const std::vector<CountedLink> links = count_links(
        scope.history, names.empty() ? scope.history.links() : find_links_by_name(scope, names.front()), scope.at_head);
    note_missing_history(session.terminal, scope.history);
    if (session.arguments.format == "json") {
        print_links_json(session.terminal, scope.history, links);
        return 0;
    }
    const std::string subject = names.empty() ? "" : " for " + names.front();
    session.terminal.line({std::format("{}{} in {}", links.empty() ? "No links" : format_count(links.size(), "link"),
                                       subject, format_count(scope.history.commits().size(), "commit"))});
    if (links.empty())
        session.terminal.line(
            {{"A commit makes a link when it changes a method and a test that calls it.", Style::dim}});
    else if (names.empty())
        print_link_overview(session.terminal, links);
    else
        for (const CountedLink& link : links)
            print_link_with_commits(session, scope.history, link);
    return 0;
}

Command describe_links() {
    return {.name = "links",
            .position = 71,
            .summary = "Which tests changed together with a method, or which methods with a test",
            .operands = "[NAME]",
            .options = {{"--base", "REV", "Count only the commits since this one (default: all of history)"},
                        {"--head", "REV", "Count up to this commit, and name functions as it has them (default: HEAD)"},
                        {"--commit", "REV", "Count only this commit"}},
            .run = run_links};
}

const Registered<Command> links_registration(describe_links);

} // namespace
} // namespace whichtests
