#include "report/findings.h"
#include "report/pull_request.h"
#include "util/json_writer.h"

namespace whichtests {
namespace {

void write_quality_issue(JsonWriter& json, const Finding& finding) {
    json.field("type", "issue");
    json.field("check_name", finding.rule->id);
    json.field("description", finding.message);
    json.field("categories", std::vector<std::string>{"Bug Risk"});
    json.field("severity", finding.is_warning() ? "major" : "minor");
    json.field("fingerprint", finding.fingerprint);
    json.key("location").object([&] {
        json.field("path", finding.path);
        json.key("lines").object([&] {
            json.field("begin", finding.line);
            json.field("end", finding.end_line);
        });
    });
}

} // namespace

std::string format_code_quality(const GapAnalysis& analysis) {
    JsonWriter json;
    json.array([&] {
        for (const Finding& finding : list_findings(analysis))
            json.object([&] { write_quality_issue(json, finding); });
    });
    return std::string(json.text()) + '\n';
}

} // namespace whichtests
