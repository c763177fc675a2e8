#include "report/page_data.h"

#include "util/text.h"

namespace whichtests {
namespace {

void write_numbers(JsonWriter& json, const std::vector<std::uint32_t>& numbers) {
    json.array([&] {
        for (const std::uint32_t number : numbers)
            json.value(number);
    });
}

void write_page_change(JsonWriter& json, const Method& method) {
    json.field("novelty", get_name(method.status));
    json.field("author", method.author);
    json.field("uncommitted", method.uncommitted);
    json.field("tickets", method.tickets);
    json.objects("contributions", method.contributions, [&](const Contribution& contribution) {
        json.field("commit", contribution.commit);
        json.field("novelty", get_name(contribution.status));
    });
    write_numbers(json.key("unexecutedLines"), method.unexecuted_lines);
    if (!method.tested())
        json.field("cause", get_explanation(method.cause));
    if (method.accepted)
        json.field("accepted", *method.accepted);
}

/// An array, since there may be hundreds of thousands.
void write_method_row(JsonWriter& json, const Method& method) {
    json.array([&] {
        json.value(method.unit().name);
        json.value(method.unit().line);
        json.value(method.unit().end_line - method.unit().line + 1);
        write_numbers(json, method.stages);
        if (method.changed())
            json.object([&] { write_page_change(json, method); });
    });
}

void write_page_commit(JsonWriter& json, const ChangingCommit& commit) {
    json.field("id", commit.id.short_hex());
    json.field("author", commit.author);
    json.field("date", format_date(commit.time));
    json.field("subject", trim(std::string_view(commit.message).substr(0, commit.message.find('\n'))));
    json.field("tickets", commit.tickets);
}

void write_page_selection(JsonWriter& json, const Selection& selection) {
    const auto write_test = [&](const TestCase& test) {
        json.field("id", test.id);
        json.field("seconds", test.seconds);
        json.field("covered", test.covered);
        json.field("reason", test.reasons.empty() ? "" : test.reasons.front());
    };
    double skipped_seconds = 0;
    for (const TestCase& test : selection.skipped)
        skipped_seconds += test.seconds;
    json.field("everything", selection.outcome == Extent::all);
    json.objects("tests", selection.tests, write_test);
    json.objects("manual", selection.manual, write_test);
    json.field("skipped", selection.skipped.size());
    json.field("skippedSeconds", skipped_seconds);
    json.field("notes", selection.notes);
}

void write_page_advice(JsonWriter& json, const MethodRecommendations& recommendations) {
    json.field("testFile", recommendations.test_file);
    json.objects("tests", recommendations.tests, [&](const Recommendation& recommendation) {
        json.field("name", recommendation.test.unit()->name);
        json.field("path", recommendation.test.path());
        json.field("line", recommendation.test.unit()->line);
        json.field("weak", recommendation.weak);
        json.field("reason", recommendation.reasons.front());
    });
}

} // namespace

std::vector<std::span<const Method>> group_methods_by_file(const GapAnalysis& analysis) {
    const std::span<const Method> methods = analysis.methods;
    std::vector<std::span<const Method>> files;
    for (std::size_t first = 0, end = 0; first < methods.size(); first = end) {
        while (end < methods.size() && methods[end].location.path() == methods[first].location.path())
            ++end;
        files.push_back(methods.subspan(first, end - first));
    }
    return files;
}

void write_overview(JsonWriter& json, const Treemap& treemap, const PageExtras& extras) {
    const GapAnalysis& analysis = treemap.analysis;
    std::vector<std::string> notes = analysis.notes;
    notes.insert(notes.end(), extras.tickets.notes.begin(), extras.tickets.notes.end());
    json.object([&] {
        json.field("project", treemap.project);
        json.field("subject", treemap.subject);
        json.field("view", view_names.at(static_cast<std::size_t>(treemap.view)));
        json.field("changedOnly", treemap.shown == Shown::changed_code);
        json.field("accessorsLeftOut", analysis.accessors_left_out);
        json.field("notes", notes);
        json.field("stages", analysis.stages);
        json.objects("commits", analysis.commits, [&](const auto& commit) { write_page_commit(json, commit); });
        json.objects("tickets", extras.tickets.details, [&](const auto& ticket) {
            json.field("id", ticket.first);
            write_ticket_details(json, ticket.second);
        });
        json.key("selection").object([&] { write_page_selection(json, extras.selection); });
        json.objects("files", group_methods_by_file(analysis), [&](std::span<const Method> file) {
            json.field("path", file.front().location.path());
            json.key("methods").array([&] {
                for (const Method& method : file)
                    write_method_row(json, method);
            });
        });
    });
}

DetailWriter::DetailWriter(const PageExtras& extras, const Range& range) : m_source(extras.source), m_reader(range) {
    for (const MethodRecommendations& recommendations : extras.recommendations.methods)
        m_advice[{recommendations.method.path(), recommendations.method.index}] = &recommendations;
}

void DetailWriter::write_source(JsonWriter& json, const Method& method) {
    const MethodText text = m_reader.read(method);
    json.field("source", text.source);
    if (text.edits.empty())
        return;
    const std::vector<std::string_view> earlier = split_lines(text.old_source);
    json.objects("edits", text.edits, [&](const LineEdit& edit) {
        json.field("at", edit.new_start);
        json.field("added", edit.new_count);
        json.key("removed").array([&] {
            for (std::uint32_t line = 0; line < edit.old_count; ++line)
                json.value(earlier.at(edit.old_start + line));
        });
    });
}

void DetailWriter::write(JsonWriter& json, std::span<const Method> file) {
    json.array([&] {
        for (const Method& method : file) {
            json.object([&] {
                if (m_source == PageSource::included)
                    write_source(json, method);
                if (method.tested()) {
                    write_numbers(json.key("tests"), method.tests);
                    json.field("testCount", method.test_count);
                }
                if (const auto recommendations = m_advice.find({method.location.path(), method.location.index});
                    recommendations != m_advice.end())
                    json.key("advice").object([&] { write_page_advice(json, *recommendations->second); });
            });
        }
    });
}

} // namespace whichtests
