#include "formats/numbers.h"
#include "formats/report_format.h"
#include "util/error.h"
#include "util/text.h"

#include <array>

namespace whichtests {
namespace {

/// The fields of "startLine.column,endLine.column statements count".
std::array<std::string_view, 6> split_go_block(std::string_view text) {
    constexpr std::string_view separators = ".,.  ";
    std::array<std::string_view, 6> fields;
    for (std::size_t index = 0; index < separators.size(); ++index) {
        const std::size_t end = text.find(separators[index]);
        if (end == std::string_view::npos)
            throw Error("expected a block such as \"cart.go:3.20,5.2 1 1\"");
        fields[index] = text.substr(0, end);
        text.remove_prefix(end + 1);
    }
    fields.back() = text;
    return fields;
}

bool recognises_go_profile(std::string_view head) {
    head = trim(head);
    return head.starts_with("mode: set") || head.starts_with("mode: count") || head.starts_with("mode: atomic");
}

void read_go_profile(ReportInput& input, ToolReport& report) {
    report.has_remapped_files = true; // By a //line directive.
    ReportedFile* file = nullptr;
    input.for_each_line([&](std::string_view line) {
        line = trim(line);
        if (line.empty() || line.starts_with("mode: "))
            return;
        const std::size_t colon = line.rfind(':');
        const auto fields = split_go_block(colon == std::string_view::npos ? "" : line.substr(colon + 1));
        if (file == nullptr || file->path != line.substr(0, colon))
            file = &report.file(line.substr(0, colon));
        if (to_count(fields[4]) > 0)
            file->add_lines(to_line(fields[0]), to_line(fields[2]), to_count(fields[5]));
        else // An empty block has no lines to count, but it can be all of a function.
            file->add_function(to_line(fields[0]), "", to_count(fields[5]));
    });
}

const Registered<ReportFormat> go_profile_registration([] {
    return ReportFormat{"go", recognises_go_profile, read_go_profile};
});

} // namespace
} // namespace whichtests
