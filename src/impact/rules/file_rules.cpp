#include "impact/rules/rule_context.h"
#include "util/paths.h"

#include <algorithm>
#include <format>

namespace whichtests {
namespace {

/// Selects the build module of `path` and its dependents.
void add_module_rule(const RuleContext& context, const std::string& path, Family family, std::string reason,
                     RuleSet& rules) {
    std::vector<FileSet> file_sets = context.modules.list_dependents(path, family);
    const bool has_code_of_run = std::ranges::any_of(
        file_sets, [&](const FileSet& files) { return context.scope.contains_file_below(files.directory); });
    // A module without code of the run may serve the others: a parent pom, build logic, a native extension.
    if (!has_code_of_run && (context.files.classify(path).is_build_input() || get_file_traits(path).is_native ||
                             !context.scope.observes(Observation::reads)))
        file_sets = {{"", family}};
    rules.add({ImpactKind::widening, std::move(reason), path, {.file_sets = std::move(file_sets)}});
}

/// The units whose strings have the stem and the extension of `path`.
std::vector<UnitId> find_units_naming_file(const SymbolIndex& index, const std::string& path) {
    std::vector<UnitId> units = index.find_string_mentions(get_module_symbol(path));
    if (const std::string_view extension = get_extension(path); extension.size() > 1)
        std::erase_if(
            units, [&](UnitId id) { return !contains_symbol(index.get_unit(id), make_symbol(extension.substr(1))); });
    return units;
}

/// Whether the build may transform the file, so that tests depend on it without reading it.
bool may_be_build_input(const RuleContext& context, const std::string& path) {
    if (const LanguageTraits& traits = get_file_traits(path); traits.family != Family::none)
        return traits.is_native;
    // Without a build step, a shell script matters only to a test that starts a process, which has its own rule.
    if (context.scope.is_scripted() && (get_extension(path) == ".sh" || !get_file_name(path).contains('.')))
        return false;
    return context.files.classify(path).kind == FileKind::other || is_configuration_file(path) ||
           context.modules.is_named_by_manifest(path);
}

/// The directories whose listing differs because the file was added or deleted.
std::vector<std::string> list_changed_directories(const SnapshotDiff& diff, const FileDiff& file) {
    const auto& other_files = (file.new_entry != nullptr ? diff.old_snapshot() : diff.new_snapshot()).files();
    std::vector<std::string> directories;
    for (std::string_view directory = get_parent_directory(file.path());; directory = get_parent_directory(directory)) {
        directories.emplace_back(directory);
        const auto next = std::ranges::lower_bound(other_files, directories.back() + '/', {}, &FileEntry::path);
        if (directory.empty() || (next != other_files.end() && is_within(next->path, directory)))
            return directories;
    }
}

/// For tests that checked only the existence of the added or deleted file, or of a directory that goes with it.
void add_existence_rule(const RuleContext& context, const FileDiff& file, const std::string& subject, RuleSet& rules) {
    std::vector<std::string> paths = list_changed_directories(context.diff, file);
    paths.back() = file.path(); // The last directory exists in both snapshots.
    for (std::string& path : paths)
        path += '/';
    std::erase_if(paths, [&](const std::string& path) { return !context.scope.was_read(path); });
    rules.add({ImpactKind::use, "checks for " + subject, file.path(), {.reads = std::move(paths)}});
}

bool have_all_units_moved(const Comparison& comparison, const std::string& path) {
    const auto* mapping = comparison.find_unit_mapping(path);
    return mapping != nullptr &&
           std::ranges::all_of(mapping->units, [](const UnitRef& unit) { return static_cast<bool>(unit); });
}

/// For a source file that was added or deleted: an unchanged import may now mean another file.
void add_import_target_rule(const RuleContext& context, const FileDiff& file, const std::string& subject,
                            RuleSet& rules) {
    const std::string& path = file.path();
    const LanguageTraits& traits = get_file_traits(path);
    if (!traits.is_scripted && !traits.is_preprocessed)
        return;
    ChangePropagator propagator = context.propagate();
    for (const UnitId import : context.symbols.modules.find_importers(path, traits.family)) {
        const auto old_id = context.diff.map_to_old(import);
        const Unit* old_import = old_id ? context.diff.old_snapshot().get_unit(*old_id).unit() : nullptr;
        if (old_import != nullptr && old_import->fingerprint == context.symbols.index.get_unit(import).fingerprint)
            propagator.add_importer(import);
    }
    if (traits.directory_scoped_files.matches(get_file_name(path)) ||
        (file.new_entry == nullptr && !have_all_units_moved(context.diff.comparison(), path)))
        propagator.add_file(path);
    DependencySet triggers = propagator.finish();
    if (traits.package_markers.has(get_file_name(path)))
        triggers.file_sets.push_back({std::string(get_parent_directory(path)), traits.family});
    rules.add({ImpactKind::widening, "may load " + subject, path, std::move(triggers)});
}

bool has_relevant_change(const Comparison& comparison, const std::string& path) {
    const auto get_path = [](const Change& change) -> const std::string& { return change.get_ref().path(); };
    return std::ranges::any_of(std::ranges::equal_range(comparison.changes, path, {}, get_path), &Change::relevant);
}

void add_file_diff_rules(const RuleContext& context, const FileDiff& file, RuleSet& rules) {
    const std::string& path = file.path();
    const std::string_view event = !file.is_added_or_deleted() ? "changed"
                                   : file.new_entry != nullptr ? "was added"
                                                               : "was deleted";
    const std::string subject = std::format("{}, which {}", path, event);
    const FileClass file_class = context.files.classify(path);
    if (file.is_added_or_deleted() && file_class.kind != FileKind::build_artifact) {
        // A test that checked for a directory of the file has read that directory's path.
        const std::vector<std::string> directories = list_changed_directories(context.diff, file);
        rules.add({ImpactKind::use,
                   "lists the directory of " + subject,
                   path,
                   {.reads = {directories.begin(), directories.end() - 1}, .listings = directories}});
    }
    if (file.is_added_or_deleted())
        add_existence_rule(context, file, subject, rules);
    const FileMode mode = file.entry().mode;
    if (mode == FileMode::submodule || (mode == FileMode::link && file_class.kind != FileKind::documentation))
        add_module_rule(context, path, Family::none, "may depend on " + subject, rules);

    const bool is_source = get_file_traits(path).family != Family::none;
    const bool is_code = context.is_code(path) && !file_class.is_build_input();
    if (!is_code && (!is_source || file.is_added_or_deleted() || has_relevant_change(context.diff.comparison(), path)))
        return add_data_rules(context, path, subject, rules);
    if (context.scope.was_read(path))
        rules.add({ImpactKind::use, "reads " + subject, path, {.reads = {path}}});
    if (is_code && file.is_added_or_deleted())
        add_import_target_rule(context, file, subject, rules);
    if (is_code && is_test_data(path) && !context.scope.observes(Observation::reads))
        add_data_rules(context, path, subject, rules);
}

} // namespace

void add_data_rules(const RuleContext& context, const std::string& path, const std::string& subject, RuleSet& rules) {
    const FileClass file_class = context.files.classify(path);
    const bool is_inert = file_class.kind == FileKind::build_artifact || file_class.kind == FileKind::documentation;
    const bool observes_reads = context.scope.observes(Observation::reads);
    const bool was_read = context.scope.was_read(path);

    ChangePropagator propagator = context.propagate();
    if (!observes_reads)
        propagator.add_units(find_units_naming_file(context.symbols.index, path));
    DependencySet readers = propagator.finish();
    const bool has_readers = was_read || !readers.units.empty() || context.scope.contains_file(path);
    readers.loaded.push_back(path);
    readers.reads.push_back(path);
    if (has_readers || !is_inert)
        rules.add({ImpactKind::use, "reads " + subject, path, std::move(readers)});

    if (file_class.is_build_input() &&
        (file_class.family == Family::none || context.scope.has_family(file_class.family))) {
        add_module_rule(context, path, file_class.family, "is built with " + subject, rules);
    } else if (is_inert) {
        if (!has_readers)
            rules.exempt(path, file_class.kind == FileKind::documentation ? Exemption::unread_documentation
                                                                          : Exemption::unread_build_artifact);
    } else if (!file_class.is_build_input() && !observes_reads) {
        const std::string_view verb = get_file_traits(path).family != Family::none ? "run" : "read";
        add_module_rule(context, path, Family::none, std::format("may {} {}", verb, subject), rules);
    } else if (!file_class.is_build_input() && !was_read && may_be_build_input(context, path)) {
        add_module_rule(context, path, Family::none, "may be built from " + subject, rules);
    } else if (!has_readers) {
        rules.exempt(path, Exemption::unread_data);
    }
}

void add_file_rules(const RuleContext& context, RuleSet& rules) {
    for (const FileDiff& file : context.diff.file_diffs())
        add_file_diff_rules(context, file, rules);
}

} // namespace whichtests
