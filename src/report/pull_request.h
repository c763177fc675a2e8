#pragma once

#include "gaps/analysis.h"

#include <string>

/// The gaps in the formats that code review tools read.
namespace whichtests {

/// A summary that fits a comment on GitHub or GitLab. `subject` says what was compared.
std::string format_markdown(const GapAnalysis& analysis, std::string_view subject);
/// Workflow commands that GitHub Actions turns into annotations.
std::string format_github_annotations(const GapAnalysis& analysis);
/// SARIF 2.1.0.
std::string format_sarif(const GapAnalysis& analysis);
/// GitLab's code quality report.
std::string format_code_quality(const GapAnalysis& analysis);

} // namespace whichtests
