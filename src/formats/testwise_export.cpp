#include "formats/testwise_export.h"

#include "formats/line_set.h"
#include "util/json_writer.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>

namespace whichtests {
namespace {

using LinesByFile = std::map<std::string_view, LineSet>;
using LinesByDirectory = std::map<std::string_view, LinesByFile>;

/// Finds a run's units, as they were, in the target.
class UnchangedUnits {
public:
    UnchangedUnits(const Snapshot& old_snapshot, const Snapshot& target)
        : m_old_snapshot(old_snapshot), m_target(target) {}

    /// Null if the unit was changed or deleted.
    const UnitRef& find(UnitId unit_id) {
        const auto [entry, is_new] = m_units.try_emplace(unit_id);
        const auto file = is_new ? m_target.find(m_old_snapshot.files()[unit_id.file].path) : std::nullopt;
        if (!file || !m_target.version(*file)->outline)
            return entry->second;
        const Unit& old = m_old_snapshot.version(unit_id.file)->outline->units[unit_id.unit];
        const std::vector<Unit>& units = m_target.version(*file)->outline->units;
        const auto is_same = [&](const Unit& unit) {
            return unit.fingerprint == old.fingerprint && unit.name == old.name;
        };
        const auto same = unit_id.unit < units.size() && is_same(units[unit_id.unit])
                              ? units.begin() + unit_id.unit
                              : std::ranges::find_if(units, is_same);
        if (same != units.end())
            entry->second = {m_target.version(*file), static_cast<std::int32_t>(same - units.begin())};
        return entry->second;
    }

private:
    const Snapshot& m_old_snapshot;
    const Snapshot& m_target;
    std::map<UnitId, UnitRef> m_units;
};

/// With those of the shared work that it uses. Nothing if any of it has changed.
std::optional<LinesByDirectory> collect_test_lines(const Run& run, const TestResult& test, UnchangedUnits& units) {
    if (test.unit && !units.find(*test.unit))
        return std::nullopt;
    LinesByDirectory lines;
    std::set<std::uint32_t> seen = {*test.dependency_set};
    for (std::vector pending = {*test.dependency_set}; !pending.empty();) {
        const TestDependencies& dependencies = run.dependency_sets[pending.back()];
        pending.pop_back();
        std::ranges::copy_if(dependencies.uses, std::back_inserter(pending),
                             [&](auto used) { return seen.insert(used).second; });
        for (const UnitId unit_id : dependencies.executed) {
            const UnitRef& location = units.find(unit_id);
            if (!location)
                return std::nullopt;
            const Unit& unit = *location.unit();
            if (unit.is_function())
                lines[get_parent_directory(location.path())][get_file_name(location.path())].add(
                    std::clamp(unit.body_line, unit.line, unit.end_line), unit.end_line);
        }
    }
    return lines;
}

std::string format_line_ranges(const LineSet& lines) {
    std::vector<std::string> ranges;
    for (const auto& [first, last] : lines.intervals())
        ranges.push_back(first == last ? std::to_string(first) : std::format("{}-{}", first, last));
    return join(ranges, ",");
}

/// "shop/CartTest/total()" for a JVM method, as Teamscale's own agent writes it. Other ids stay as they are.
std::string make_uniform_path(const std::string& id) {
    const std::size_t marker = id.find('#');
    if (marker == std::string::npos || id.find_first_of(":/ ") < marker)
        return id;
    return std::format("{}/{}()", replace_all(id.substr(0, marker), ".", "/"), id.substr(marker + 1));
}

void write_testwise_test(JsonWriter& json, const TestResult& test, const LinesByDirectory& lines,
                         const Snapshot& old_snapshot) {
    json.field("uniformPath", make_uniform_path(test.id));
    if (test.file)
        json.field("sourcePath", old_snapshot.files()[*test.file].path);
    json.field("duration", test.seconds);
    json.field("result", test.outcome == Outcome::passed   ? "PASSED"
                         : test.outcome == Outcome::failed ? "FAILURE"
                                                           : "SKIPPED");
    json.objects("paths", lines, [&](const auto& directory) {
        json.field("path", directory.first);
        json.objects("files", directory.second, [&](const auto& file) {
            json.field("fileName", file.first);
            json.field("coveredLines", format_line_ranges(file.second));
        });
    });
}

void write_testwise_tests(JsonWriter& json, RunRepository& repository, const Snapshot& target, TestwiseExport& result) {
    std::set<std::string_view> known;
    std::set<std::string_view> written;
    for (const RunInfo& info : repository.runs()) {
        if (info.test_count == 0)
            continue;
        const Run& run = repository.run(info);
        std::optional<UnchangedUnits> units;
        for (const TestResult& test : run.tests) {
            if (!test.dependency_set || test.outcome == Outcome::unfinished || written.contains(test.id))
                continue;
            known.insert(test.id);
            if (!units)
                units.emplace(repository.snapshot(info), target);
            if (const auto lines = collect_test_lines(run, test, *units)) {
                written.insert(test.id);
                json.object([&] { write_testwise_test(json, test, *lines, repository.snapshot(info)); });
            }
        }
    }
    result.tests = written.size();
    result.outdated = known.size() - written.size();
}

} // namespace

TestwiseExport export_testwise(RunRepository& repository, const Snapshot& target) {
    TestwiseExport result;
    JsonWriter json;
    json.object([&] {
        json.field("partial", true); // Otherwise Teamscale would forget the tests that are left out.
        json.key("tests").array([&] { write_testwise_tests(json, repository, target, result); });
    });
    result.json = std::string(json.text()) + '\n';
    return result;
}

} // namespace whichtests
