#pragma once

#include "formats/report_input.h"
#include "formats/tool_report.h"
#include "util/registry.h"

namespace whichtests {

/// A format of coverage or test results. Each is a file under formats/readers/ that holds a Registered<ReportFormat>.
struct ReportFormat {
    std::string name;
    /// `head` is the start of the file, and may end anywhere.
    bool (*recognises)(std::string_view head) = nullptr;
    /// Throws an Error if the report is truncated.
    void (*read)(ReportInput& input, ToolReport& report) = nullptr;
};

/// Reads a report of any format. An Error names the file and the offset or line.
ToolReport read_report(const std::string& path);

} // namespace whichtests
