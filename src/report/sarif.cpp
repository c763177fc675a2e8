#include "report/escaping.h"
#include "report/findings.h"
#include "report/pull_request.h"
#include "util/json_writer.h"
#include "util/text.h"

namespace whichtests {
namespace {

/// In a message, brackets make links and braces make placeholders.
void write_sarif_message(JsonWriter& json, std::string_view key, std::string_view text) {
    std::string plain;
    for (const char character : text) {
        if (character == '[' || character == ']' || character == '\\')
            plain += '\\';
        else if (character == '{' || character == '}')
            plain += character;
        plain += character;
    }
    json.key(key).object([&] { json.field("text", plain); });
}

void write_sarif_driver(JsonWriter& json) {
    json.field("name", "whichtests");
    json.field("semanticVersion", WHICHTESTS_VERSION);
    json.objects("rules", std::array{gap_rule, lines_rule, unanalyzed_rule}, [&](const FindingRule& rule) {
        json.field("id", rule.id);
        write_sarif_message(json, "shortDescription", rule.title);
        write_sarif_message(json, "fullDescription", rule.help);
        write_sarif_message(json, "help", rule.help);
    });
}

void write_sarif_location(JsonWriter& json, const Finding& finding) {
    json.key("physicalLocation").object([&] {
        json.key("artifactLocation").object([&] {
            json.field("uri", encode_percent(finding.path));
            json.field("uriBaseId", "%SRCROOT%");
        });
        json.key("region").object([&] {
            json.field("startLine", finding.line);
            json.field("endLine", finding.end_line);
        });
    });
}

void write_sarif_run(JsonWriter& json, const GapAnalysis& analysis) {
    json.key("tool").object([&] { json.key("driver").object([&] { write_sarif_driver(json); }); });
    json.objects("invocations", std::array{&analysis.notes}, [&](const std::vector<std::string>* notes) {
        json.field("executionSuccessful", true);
        json.objects("toolExecutionNotifications", *notes,
                     [&](const std::string& note) { write_sarif_message(json, "message", note); });
    });
    json.objects("results", list_findings(analysis), [&](const Finding& finding) {
        json.field("ruleId", finding.rule->id);
        json.field("level", finding.is_warning() ? "warning" : "note");
        write_sarif_message(json, "message", finding.message);
        json.key("locations").array([&] { json.object([&] { write_sarif_location(json, finding); }); });
        json.key("partialFingerprints").object([&] { json.field("method/v1", finding.fingerprint); });
    });
}

} // namespace

std::string format_sarif(const GapAnalysis& analysis) {
    JsonWriter json;
    json.object([&] {
        json.field("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
        json.field("version", "2.1.0");
        json.key("runs").array([&] { json.object([&] { write_sarif_run(json, analysis); }); });
    });
    return std::string(json.text()) + '\n';
}

} // namespace whichtests
