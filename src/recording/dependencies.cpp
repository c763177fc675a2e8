#include "recording/dependencies.h"

#include "util/sorted.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Resolves scopes against a snapshot, and each location only once.
class DependencyResolver {
public:
    DependencyResolver(const Recording& recording, const Snapshot& snapshot, FileLocator& files, UnitLocator& units)
        : m_recording(recording), m_snapshot(snapshot), m_files(files), m_units(units),
          m_resolved(recording.locations.size()) {}

    TestDependencies resolve_scope(const RecordedScope& scope) {
        TestDependencies dependencies{
            .label = scope.label, .uses = scope.uses, .has_untraced_process = scope.has_untraced_process};
        for (const auto* locations : {&scope.loads, &scope.types, &scope.hits}) {
            for (const LocationIndex location : *locations) {
                dependencies.loaded.append_range(resolve_location(location).files);
                dependencies.reads.append_range(resolve_location(location).reads);
            }
        }
        for (const LocationIndex location : scope.types)
            dependencies.used_types.append_range(resolve_location(location).types);
        add_hits(dependencies, scope.hits);
        for (const auto& path : scope.reads)
            dependencies.reads.append_range(m_files.locate_read(path));
        for (const auto& path : scope.existence_checks)
            dependencies.reads.append_range(m_files.locate_existence_check(path));
        for (const auto& path : scope.listings)
            dependencies.listings.append_range(m_files.locate_listing(path));
        sort_distinct(dependencies.used_types);
        sort_distinct(dependencies.loaded);
        sort_distinct(dependencies.reads);
        sort_distinct(dependencies.listings);
        sort_distinct(dependencies.uses);
        return dependencies;
    }

private:
    struct ResolvedLocation {
        std::vector<UnitId> units{};
        std::vector<UnitId> types{};
        std::vector<FileId> files{};
        std::vector<std::string> reads{}; ///< Files without an outline, in which any edit counts.
        bool is_ambiguous = false;        ///< Any of `units` may have run, and none is known to have.
        bool is_untraceable = false;
    };

    /// An ambiguous hit gives no coverage, so the scope depends on the whole file of each candidate.
    void add_hits(TestDependencies& dependencies, const std::vector<LocationIndex>& hits) {
        std::vector<UnitId> candidates;
        for (const LocationIndex location : hits) {
            const ResolvedLocation& resolved = resolve_location(location);
            (resolved.is_ambiguous ? candidates : dependencies.executed).append_range(resolved.units);
            dependencies.has_untraced_process |= resolved.is_untraceable;
        }
        sort_distinct(dependencies.executed);
        for (const UnitId unit : candidates)
            if (!std::ranges::binary_search(dependencies.executed, unit))
                dependencies.reads.push_back(m_snapshot.files()[unit.file].path);
    }

    const ResolvedLocation& resolve_location(LocationIndex index) {
        if (auto& cached = m_resolved[index])
            return *cached;
        const CodeLocation& location = m_recording.locations[index];
        const CodeOrigin& origin = m_files.locate_code(location.path, location.hint);
        ResolvedLocation& resolved =
            m_resolved[index].emplace(ResolvedLocation{.is_untraceable = origin.is_untraceable});
        if (origin.is_untraceable)
            resolved.reads = m_files.locate_read(location.path);
        for (const FileId file : origin.files) {
            if (!m_snapshot.version(file)->outline) {
                resolved.reads.push_back(m_snapshot.files()[file].path);
                continue;
            }
            resolved.files.push_back(file);
            const LocatedUnits located = m_units.locate_units(file, location);
            resolved.is_ambiguous |= located.is_ambiguous || (!located.units.empty() && !resolved.units.empty());
            for (const auto unit : located.units)
                resolved.units.push_back({file, unit});
            for (const auto unit : m_units.locate_types(file, location))
                resolved.types.push_back({file, unit});
        }
        return resolved;
    }

    const Recording& m_recording;
    const Snapshot& m_snapshot;
    FileLocator& m_files;
    UnitLocator& m_units;
    std::vector<std::optional<ResolvedLocation>> m_resolved;
};

} // namespace

std::vector<TestDependencies> resolve_dependencies(const Recording& recording, const Snapshot& snapshot,
                                                   FileLocator& files, UnitLocator& units) {
    DependencyResolver resolver(recording, snapshot, files, units);
    std::vector<TestDependencies> dependency_sets;
    dependency_sets.reserve(recording.scopes.size());
    for (const auto& scope : recording.scopes)
        dependency_sets.push_back(resolver.resolve_scope(scope));
    return dependency_sets;
}

void propagate_to_users(const Run& run, std::vector<bool>& marked) {
    std::vector<std::vector<std::uint32_t>> users(run.dependency_sets.size());
    std::vector<std::uint32_t> pending;
    for (std::uint32_t index = 0; index < run.dependency_sets.size(); ++index) {
        for (const auto used : run.dependency_sets[index].uses)
            users[used].push_back(index);
        if (marked[index])
            pending.push_back(index);
    }
    while (!pending.empty()) {
        const auto used = pending.back();
        pending.pop_back();
        for (const auto user : users[used]) {
            if (!marked[user])
                pending.push_back(user);
            marked[user] = true;
        }
    }
}

} // namespace whichtests
