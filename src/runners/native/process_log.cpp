#include "runners/native/process_log.h"

#include "util/error.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <utility>

namespace whichtests {
namespace {

std::int64_t parse_log_number(std::string_view digits, std::int64_t limit) {
    const auto number = parse_integer(digits);
    if (!number || *number < 0 || *number >= limit)
        throw Error("the gcov recorder wrote a malformed log",
                    "Nothing was stored. Check that the temporary directory has free space, and run again.");
    return *number;
}

void add_logged_hits(std::string_view text, const ProcessLog& log, ProcessStep& step) {
    const std::vector<std::string_view> numbers = split(text, ' ');
    const auto binary = static_cast<std::uint32_t>(parse_log_number(numbers.front(), std::ssize(log.binaries)));
    for (std::size_t index = 1; index < numbers.size(); ++index)
        step.hits.push_back({binary, static_cast<std::uint32_t>(parse_log_number(numbers[index], UINT32_MAX))});
}

} // namespace

ProcessLog decode_process_log(std::string_view bytes) {
    ProcessLog log;
    ProcessStep step;
    for (const std::string_view record : split(bytes.substr(0, bytes.rfind('\0') + 1), '\0')) {
        const std::string_view kind = record.substr(0, record.find(' '));
        const std::string_view text = record.substr(std::min(kind.size() + 1, record.size()));
        if (kind == "hit") {
            add_logged_hits(text, log, step);
        } else if (kind == "time") {
            step.seconds = static_cast<double>(parse_log_number(text, INT64_MAX)) / 1e6;
        } else if (kind == "googletest" || kind == "end") {
            step.event = trim(text);
            log.steps.push_back(std::exchange(step, {}));
            log.has_ended = kind == "end";
        } else if (kind == "resumed") {
            log.has_ended = false;
        } else if (kind == "blind") {
            step.has_untraced_process = true;
        } else if (kind == "binary" || kind == "argument") {
            (kind == "binary" ? log.binaries : log.arguments).emplace_back(text);
        } else if (kind == "directory" || kind == "parent") {
            (kind == "directory" ? log.working_directory : log.parent) = text;
        }
    }
    return log;
}

std::vector<ProcessLog> read_process_logs(const Plan& plan) {
    std::vector<ProcessLog> logs;
    for (const std::string& name : list_directory(plan.events_directory))
        if (name.ends_with(".gcov-log"))
            logs.emplace_back(decode_process_log(read_file(join_path(plan.events_directory, name)))).name = name;
    return logs;
}

} // namespace whichtests
