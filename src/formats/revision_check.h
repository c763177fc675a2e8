#pragma once

#include "formats/tool_report.h"

#include <span>

namespace whichtests {

/// Returns why `reported` cannot describe `lines`, such as "line 80 is past its end"; nothing if it can.
std::optional<std::string> find_mismatch(const ReportedFile& reported, const FileVersion& file,
                                         std::span<const std::string_view> lines);

} // namespace whichtests
