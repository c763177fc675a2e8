#include "report/escaping.h"
#include "report/findings.h"
#include "report/pull_request.h"
#include "util/text.h"

#include <format>

namespace whichtests {
namespace {

std::string escape_command_data(std::string_view text) {
    return to_single_line(replace_all(replace_all(replace_all(text, "%", "%25"), "\r", "%0D"), "\n", "%0A"));
}

std::string escape_command_property(std::string_view text) {
    return replace_all(replace_all(escape_command_data(text), ":", "%3A"), ",", "%2C");
}

} // namespace

std::string format_github_annotations(const GapAnalysis& analysis) {
    // GitHub shows only the first ten of each level, so the total comes first.
    std::string commands = std::format("::notice title=whichtests::{}\n", escape_command_data(analysis.headline()));
    for (const std::string& note : analysis.notes)
        commands += std::format("::notice title=whichtests::{}\n", escape_command_data(note));
    for (const Finding& finding : list_findings(analysis)) {
        commands +=
            std::format("::{} file={},line={},endLine={},title={}::{}\n", finding.is_warning() ? "warning" : "notice",
                        escape_command_property(finding.path), finding.line, finding.end_line,
                        escape_command_property(finding.rule->title), escape_command_data(finding.message));
    }
    return commands;
}

} // namespace whichtests
