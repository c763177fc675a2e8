#include "impact/rules/instrumentation_scope.h"

#include "model/language_traits.h"
#include "util/paths.h"
#include "util/sorted.h"

#include <algorithm>

namespace whichtests {

InstrumentationScope::InstrumentationScope(const Run& run, const SnapshotDiff& run_diff)
    : m_run(run), m_run_diff(run_diff), m_files(run.measured) {
    for (const TestResult& test : run.tests)
        if (test.file && (m_files.empty() || m_files.back() != *test.file))
            m_files.push_back(*test.file);
    sort_distinct(m_files);

    std::string_view last_extension;
    for (const FileId file : m_files) {
        const std::string& path = run_diff.old_snapshot().files()[file].path;
        if (last_extension.empty() || !path.ends_with(last_extension)) {
            m_families.insert(get_file_traits(path).family);
            last_extension = get_extension(path);
        }
    }
    m_families.erase(Family::none);
    for (const TestDependencies& dependencies : run.dependency_sets) {
        m_observes_loads |= run.info.kind != RunKind::imported && !dependencies.loaded.empty();
        m_reads.insert(dependencies.reads.begin(), dependencies.reads.end());
    }
}

InstrumentationScope InstrumentationScope::without_observations() const {
    InstrumentationScope scope = *this;
    scope.m_is_trusted = false;
    return scope;
}

bool InstrumentationScope::measures(FileId file) const {
    return m_is_trusted &&
           std::ranges::all_of(m_run_diff.find_old_files(m_run_diff.new_snapshot().files()[file].path),
                               [&](FileId old_file) { return std::ranges::binary_search(m_run.measured, old_file); });
}

bool InstrumentationScope::is_scripted() const {
    return std::ranges::all_of(m_families, [](Family family) { return get_traits(family).is_scripted; });
}

bool InstrumentationScope::contains_file(std::string_view path) const {
    const auto file = m_run_diff.old_snapshot().find(path);
    return file && std::ranges::binary_search(m_files, *file);
}

bool InstrumentationScope::contains_file_below(std::string_view directory) const {
    return std::ranges::any_of(
        m_files, [&](FileId file) { return is_within(m_run_diff.old_snapshot().files()[file].path, directory); });
}

} // namespace whichtests
