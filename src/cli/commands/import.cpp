#include "formats/import.h"

#include "cli/command.h"
#include "cli/output.h"
#include "formats/report_format.h"
#include "util/error.h"
#include "util/file_time.h"
#include "util/files.h"
#include "util/parallel.h"
#include "util/paths.h"
#include "util/text.h"
#include "workspace/workspace.h"

#include <algorithm>
#include <format>

namespace whichtests {
namespace {

std::vector<ToolReport> read_named_reports(const Arguments& arguments) {
    if (arguments.operands.empty())
        throw Error("import needs a report", "Name one or more, as in `whichtests import coverage.xml junit.xml`.");
    std::vector<ToolReport> reports(arguments.operands.size());
    parallel_for(reports.size(), [&](std::size_t at, unsigned) { reports[at] = read_report(arguments.operands[at]); });
    if (const auto roots = arguments.values("--source-root"); !roots.empty()) {
        for (const std::string& root : roots)
            if (!is_directory(root))
                throw Error(std::format("--source-root {} is not a directory", root),
                            "Name a directory of the work tree.");
        for (ToolReport& report : reports) {
            report.source_roots.clear();
            std::ranges::transform(roots, std::back_inserter(report.source_roots), get_real_path);
        }
    }
    return reports;
}

/// An edit that preserves the line numbers can be detected only by the file's modification time. In a checkout that
/// is newer than the report every file is, so there only uncommitted edits count.
void refuse_edits_since(const ToolReport& report, const std::vector<FileId>& measured, const Snapshot& head,
                        Workspace& workspace) {
    const Repository& repository = workspace.repository();
    const Snapshot& tree = workspace.working_tree();
    const auto report_time = get_modification_time(report.origin);
    const auto is_newer = [&](std::string_view path) {
        return report_time && get_modification_time(join_path(repository.root(), path)) > report_time;
    };
    const bool is_new_checkout =
        is_newer(repository.common_directory() + "/config") &&
        std::ranges::all_of(measured, [&](FileId file) { return is_newer(tree.files()[file].path); });
    for (const FileId file : report.tests.empty() ? measured : std::ranges::to<std::vector>(tree.file_ids())) {
        const FileEntry& entry = tree.files()[file];
        const auto committed = head.find(entry.path);
        if (!is_newer(entry.path) || (is_new_checkout && committed && head.files()[*committed].blob == entry.blob))
            continue;
        if (report.tests.empty() || (tree.version(file)->outline && tree.version(file)->role <= Role::test))
            throw Error(std::format("{} belongs to another revision: {} was edited after it was written", report.origin,
                                    entry.path),
                        "Name the commit that was tested with --at, or run the tests again.");
    }
}

RunInfo store_reports(Session& session, const std::vector<ToolReport>& reports) {
    Workspace& workspace = session.workspace();
    const Repository& repository = workspace.repository();
    const auto revision = session.arguments.value("--at");
    const ObjectId commit = revision ? repository.resolve(*revision) : repository.head().value_or(ObjectId{});
    const Snapshot& snapshot = revision ? workspace.snapshot(commit) : workspace.working_tree();

    ImportedRun imported = import_reports(reports, snapshot, workspace.get_run_repository(),
                                          {repository.root(), session.arguments.values("--exclude")});
    for (std::size_t index = 0; index < reports.size() && !revision && !repository.root().empty(); ++index)
        refuse_edits_since(reports[index], imported.files_by_report[index], workspace.snapshot(commit), workspace);

    RunInfo& info = imported.run.info;
    info.stage = session.arguments.value("--stage").value_or("unit");
    info.commit = commit;
    info.edited = snapshot.digest() != workspace.snapshot(commit).digest();
    RunInfo stored = workspace.add_run(std::move(imported.run), snapshot);
    for (const std::string& note : imported.notes)
        session.terminal.note(note);
    return stored;
}

std::string format_report_counts(const ReportCounts& counts) {
    std::vector<std::string> parts;
    if (counts.files > 0)
        parts.push_back(std::format("{}, {} of {} covered", format_count(counts.files, "file"), counts.covered_lines,
                                    format_count(counts.lines, "line")));
    if (counts.tests > 0 || counts.files == 0)
        parts.push_back(std::format("{}, {} failed, {} skipped", format_count(counts.tests, "test"), counts.failed,
                                    counts.skipped));
    return join(parts, "; ");
}

void write_report_counts(JsonWriter& json, const ToolReport& report) {
    const ReportCounts counts = report.counts();
    json.field("path", report.origin);
    json.field("format", report.format);
    json.field("files", counts.files);
    json.field("lines", counts.lines);
    json.field("covered_lines", counts.covered_lines);
    json.field("tests", counts.tests);
    json.field("failed", counts.failed);
    json.field("skipped", counts.skipped);
}

int run_import(Session& session) {
    const std::vector<ToolReport> reports = read_named_reports(session.arguments);
    const auto stored =
        session.arguments.has("--dry-run") ? std::nullopt : std::optional(store_reports(session, reports));
    if (session.arguments.format == "json") {
        print_json(session.terminal, [&](JsonWriter& json) {
            json.objects("reports", reports, [&](const ToolReport& report) { write_report_counts(json, report); });
            if (stored)
                json.field("run", stored->id);
        });
        return 0;
    }
    if (stored)
        session.terminal.line({{std::format("Imported {} for {}", format_count(reports.size(), "report"),
                                            stored->edited ? "the working tree" : stored->commit.short_hex()),
                                Style::bold}});
    std::vector<std::vector<Span>> rows;
    rows.reserve(reports.size());
    for (const ToolReport& report : reports)
        rows.push_back({report.origin, {report.format, Style::dim}, format_report_counts(report.counts())});
    session.terminal.table(rows);
    return 0;
}

Command describe_import() {
    return {.name = "import",
            .position = 65,
            .summary = "Read coverage and test results that other tools wrote",
            .operands = "FILE...",
            .options = {{"--at", "REV", "The commit that was tested (default: the working tree)"},
                        {"--stage", "NAME", "The kind of testing, for `gaps --stage` (default: unit)"},
                        {"--source-root", "DIR", "A directory that the reports' relative paths start from"},
                        {"--exclude", "GLOB", "Leave out the coverage of these files"},
                        {"--dry-run", "", "Read and count, without matching paths or storing"}},
            .run = run_import};
}

const Registered<Command> import_registration(describe_import);

} // namespace
} // namespace whichtests
