#include "formats/report_format.h"

#include "util/error.h"
#include "util/text.h"

#include <algorithm>
#include <format>

namespace whichtests {
namespace {

/// By name, so that a file which two formats claim is read alike by every build.
std::vector<ReportFormat> list_formats_by_name() {
    std::vector<ReportFormat> formats = Registered<ReportFormat>::all();
    std::ranges::sort(formats, {}, &ReportFormat::name);
    return formats;
}

[[noreturn]] void throw_unknown_format(std::string_view head, const std::vector<ReportFormat>& formats) {
    if (trim(head).empty())
        throw Error("it is empty", "Check that the tests ran with coverage switched on.");
    if (head.starts_with("\x01\xC0\xC0"))
        throw Error("it is JaCoCo's binary data", "Import the XML report, which `mvn jacoco:report` writes.");
    if (head.starts_with("SQLite format 3"))
        throw Error("it is a database", "For coverage.py, import what `coverage json --show-contexts` writes.");
    std::vector<std::string> names;
    names.reserve(formats.size());
    for (const ReportFormat& format : formats)
        names.push_back(format.name);
    throw Error("it is not a coverage or test report in a known format",
                std::format("Have the tool write one of these: {}.", join(names, ", ")));
}

ToolReport recognise_and_read(const std::string& path) {
    static const std::vector<ReportFormat> formats = list_formats_by_name();
    ReportInput input(path);
    const auto format = std::ranges::find_if(formats, [&](const auto& one) { return one.recognises(input.head()); });
    if (format == formats.end())
        throw_unknown_format(input.head(), formats);
    ToolReport report;
    report.origin = path;
    report.format = format->name;
    format->read(input, report);
    return report;
}

} // namespace

ToolReport read_report(const std::string& path) {
    try {
        return recognise_and_read(path);
    } catch (const Error& error) {
        throw Error(std::format("cannot read {}: {}", path, error.what()),
                    error.hint().empty() ? "Generate the report again, and check that the tool finished."
                                         : error.hint());
    }
}

} // namespace whichtests
