#include "formats/tool_report.h"

#include "formats/report_limits.h"
#include "util/error.h"

#include <algorithm>
#include <format>

namespace whichtests {
namespace {

std::string make_file_key(std::string_view path, std::string_view module) {
    std::string key(path);
    std::ranges::replace(key, '\\', '/');
    return key.append(1, '\0').append(module);
}

} // namespace

void ExecutedCode::add(const ExecutedCode& other) {
    lines.add(other.lines);
    functions.add(other.functions);
}

void ReportedFile::add_lines(std::uint32_t first, std::uint32_t last, double count) {
    first = std::max(first, 1U);
    if (first > last)
        return;
    instrumented.add(first, last);
    if (count > 0)
        executed.lines.add(first, last);
}

std::uint32_t ReportedFile::add_function(std::uint32_t line, std::string_view name, double count) {
    const auto [entry, is_new] = function_indexes.try_emplace(hash_bytes(name, line), functions.size());
    if (is_new)
        functions.push_back({line, std::string(name)});
    if (count > 0)
        executed.functions.add(entry->second);
    return entry->second;
}

void ReportedFile::add(const ReportedFile& other) {
    instrumented.add(other.instrumented);
    executed.lines.add(other.executed.lines);
    for (std::uint32_t index = 0; index < other.functions.size(); ++index)
        add_function(other.functions[index].line, other.functions[index].name,
                     other.executed.functions.contains(index) ? 1 : 0);
}

ReportedFile* ToolReport::find_file(std::string_view path) {
    const auto entry = m_file_indexes.find(make_file_key(path, {}));
    return entry == m_file_indexes.end() ? nullptr : &files[entry->second];
}

ReportedFile& ToolReport::file(std::string_view path, std::string_view module) {
    if (path.empty())
        throw Error("a source file has no name");
    if (path.size() + module.size() > report_limits::path_bytes)
        throw Error(std::format("a path is longer than the limit of {} bytes", report_limits::path_bytes));
    const std::string key = make_file_key(path, module);
    const auto [entry, is_new] = m_file_indexes.try_emplace(key, files.size());
    if (is_new)
        files.push_back({.number = entry->second, .path = key.substr(0, path.size()), .module = std::string(module)});
    return files[entry->second];
}

ReportedTest& ToolReport::test(std::string_view name) {
    const auto [entry, is_new] = m_test_indexes.try_emplace(std::string(name), tests.size());
    if (is_new)
        tests.push_back({.name = entry->first});
    return tests[entry->second];
}

ReportCounts ToolReport::counts() const {
    std::unordered_map<std::string_view, std::vector<const ReportedFile*>> by_path;
    for (const ReportedFile& entry : files)
        by_path[entry.path].push_back(&entry);

    ReportCounts total{.files = by_path.size(), .tests = tests.size()};
    for (const auto& [path, entries] : by_path) {
        LineSet instrumented;
        LineSet covered;
        for (const ReportedFile* entry : entries) {
            instrumented.add(entry->instrumented);
            covered.add(entry->executed.lines);
            covered.add(entry->nominally_covered);
        }
        total.lines += instrumented.size();
        total.covered_lines += covered.size();
    }
    for (const ReportedTest& entry : tests) {
        total.failed += entry.outcome == Outcome::failed ? 1 : 0;
        total.skipped += entry.outcome == Outcome::skipped ? 1 : 0;
    }
    return total;
}

Outcome combine_outcomes(std::optional<Outcome> one, Outcome other) {
    for (const Outcome worst : {Outcome::failed, Outcome::unfinished, Outcome::passed})
        if (one == worst || other == worst)
            return worst;
    return Outcome::skipped;
}

} // namespace whichtests
