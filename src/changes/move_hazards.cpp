#include "changes/hazards.h"
#include "util/paths.h"
#include "util/text.h"

#include <format>

#include <algorithm>

namespace whichtests {
namespace {

/// Tools and the languages themselves treat these files by their names and directories.
constexpr std::string_view special_stems = " __init__ __main__ conftest setup main lib build package-info module-info ";

std::string describe_stale_use(const ChangeContext& context, UnitId user, std::string_view subject) {
    return std::format("{}:{} still uses the old {}", context.after->index.get_path(user.file),
                       context.after->index.get_unit(user).line, subject);
}

std::string_view get_container_name(const SideUnit& unit) {
    return unit.parent != nullptr ? unit.parent->unit->own_name() : get_module_name(*unit.file->version);
}

/// The number of mentions of `name` in `user` that do not resolve to `declaration`.
std::ptrdiff_t count_other_mentions(const SideSymbols& symbols, UnitId user, Symbol name, UnitId declaration) {
    auto mentions = find_mention_indexes(symbols->index.get_unit(user), name);
    return std::ranges::count_if(std::ranges::to<std::vector>(mentions), [&](std::size_t mention) {
        return !std::ranges::contains(symbols->resolve_reference(user, mention).units, declaration);
    });
}

/// A unit of the new tree in which a mention of `before` no longer resolves to it, or that has its name and
/// `old_container` in a string.
std::optional<UnitId> find_broken_reference(const SideUnit& before, std::string_view old_container,
                                            const ChangeContext& context) {
    const SideSymbols& symbols = context.after;
    const UnitId old_id = context.before.get_id(before);
    const UnitId new_id = symbols.get_id(*before.match);
    for (const UnitId user : symbols->index.find_mentions(before->symbol)) {
        const std::ptrdiff_t count = count_other_mentions(symbols, user, before->symbol, new_id);
        if (const auto old_user = count > 0 ? symbols.find_match(user, context.before) : std::nullopt)
            if (!context.before->index.get_unit(*old_user).qualifiers ||
                count > count_other_mentions(context.before, *old_user, before->symbol, old_id))
                return user;
    }
    for (const UnitId user : symbols->index.find_string_mentions(before->symbol))
        if (const Unit& unit = symbols->index.get_unit(user);
            unit.kind != UnitKind::import && has_string_mention(unit, make_symbol(old_container)))
            return user;
    return std::nullopt;
}

/// A unit with an import that means `file` and not `other`, which is the same file at another path.
std::optional<UnitId> find_importer(const SideSymbols& symbols, const FileVersion& file, const FileVersion& other) {
    for (const UnitId user : symbols->modules.find_importers(file.path, file.outline->family()))
        for (const Import& import : symbols->index.get_unit(user).imports) {
            const std::string module = get_module_path(symbols->index.get_file(user.file), import);
            for (const std::string& path : {module, join_path(module, import.member)})
                if (is_module_of(path, file) && !is_module_of(path, other))
                    return user;
        }
    return std::nullopt;
}

bool uses_own_path(const Outline& outline) {
    return std::ranges::any_of(std::array{"__file__", "__dirname", "__filename", "__FILE__", "getResource",
                                          "getResourceAsStream", "include_str", "include_bytes", "embed"},
                               [&](const char* name) { return has_mention(outline, make_symbol(name)); });
}

std::string find_path_hazard(const SideFile& before) {
    const SideFile& after = *before.match;
    const bool same_directory = get_parent_directory(before.path()) == get_parent_directory(after.path());
    const auto is_special = [](const SideFile& file) {
        const std::string_view stem = get_stem(file.path());
        return contains(special_stems, " " + std::string(stem) + " ") || contains(stem, ".config");
    };
    const auto get_platform_suffix = [](const SideFile& file) {
        const std::string_view stem = get_stem(file.path());
        const std::string suffix = std::string(stem.substr(std::min(stem.rfind('_'), stem.size()))) + " ";
        return suffix != " " && contains("_linux _windows _darwin _freebsd _js _wasm _amd64 _arm64 _arm _386 ", suffix)
                   ? suffix
                   : "";
    };
    if (before.version->role != after.version->role || before.version->mode != after.version->mode ||
        get_extension(before.path()) != get_extension(after.path()) ||
        get_platform_suffix(before) != get_platform_suffix(after) ||
        !have_same_test_naming(get_stem(before.path()), get_stem(after.path())))
        return "its new path gives it another role";
    const bool is_empty_marker = before.units.empty() && get_file_name(before.path()) == get_file_name(after.path());
    if ((is_special(before) || is_special(after)) && !is_empty_marker)
        return "tools find such a file by its name and directory";
    if (!same_directory && uses_own_path(after.outline()))
        return "it reads files relative to its own path";
    if (!same_directory && share_namespace(*before.version, *after.version) &&
        after.outline().traits().name_scope == NameScope::package)
        return "it may now be built with another module";
    return "";
}

/// A name that a file takes from its package, without an import, means something else in another package.
bool rebinds_names(const SideFile& before, const ChangeContext& context) {
    return std::ranges::any_of(before.units, [&](const SideUnit& unit) {
        if (unit.match == nullptr || unit->kind == UnitKind::import)
            return false;
        const UnitId old_id = context.before.get_id(unit);
        const UnitId new_id = context.after.get_id(*unit.match);
        return std::ranges::any_of(std::views::iota(0UZ, (*unit.match)->mentions.size()), [&](std::size_t mention) {
            const Symbol name = (*unit.match)->mentions[mention];
            if (find_qualifier(*unit.match->unit, mention) || context.after->index.find_declarations(name).empty() ||
                !has_mention(*unit.unit, name))
                return false;
            const Resolution old_target = context.before->resolve_name(old_id, name);
            const Resolution new_target = context.after->resolve_name(new_id, name);
            return (old_target.has_candidates() || new_target.has_candidates()) &&
                   !context.before.corresponds(old_target, context.after, new_target);
        });
    });
}

std::string find_package_hazard(const SideFile& before, const ChangeContext& context) {
    if (share_namespace(*before.version, *before.match->version))
        return "";
    if (rebinds_names(before, context))
        return "its names mean something else in the new package";
    const std::string_view package = before.outline().package;
    for (const SideUnit& unit : before.units) {
        if (unit->owner != 0 || unit->kind == UnitKind::import || unit.match == nullptr)
            continue;
        if (const auto user = find_broken_reference(unit, package.substr(package.rfind('.') + 1), context))
            return describe_stale_use(context, *user, "package");
        if (const auto path = context.configuration.find_file({std::string(package) + "." + unit->name}))
            return std::format("{} still uses the old package", *path);
    }
    return "";
}

std::string find_module_hazard(const SideFile& before, const ChangeContext& context) {
    const FileVersion& after = *before.match->version;
    if (const auto user = find_importer(context.before, after, *before.version))
        return std::format("it shadows a module that {} imports", context.before->index.get_path(user->file));
    if (const auto user = find_importer(context.after, *before.version, after))
        return describe_stale_use(context, *user, "path");
    const std::string_view name = get_module_name(*before.version);
    const std::string_view directory = get_file_name(get_parent_directory(before.path()));
    const bool is_name_sufficient = name != get_module_name(after) || directory.empty();
    for (const UnitId id : context.after->index.find_string_mentions(get_module_symbol(before.path())))
        if (const Unit& user = context.after->index.get_unit(id);
            user.imports.empty() && has_string_mention(user, make_symbol(name.substr(name.find_last_of("-.") + 1))) &&
            (is_name_sufficient || has_string_mention(user, make_symbol(directory))))
            return describe_stale_use(context, id, "path");
    const auto path = context.configuration.find_file({name, is_name_sufficient ? name : directory});
    return path ? std::format("{} may still use the old path", *path) : "";
}

} // namespace

std::string find_move_hazard(const SideUnit& before, const ChangeContext& context) {
    const SideUnit& after = *before.match;
    if (before->owner != after->owner && (needs_instance(*before.unit) || needs_instance(*after.unit)))
        return std::format("instance member moved from {} to {}", get_container_name(before),
                           get_container_name(after));
    if (before.file->version->role != after.file->version->role)
        return "it moved between production code and other code";
    if (before->has(UnitFlag::implicit) || before->has(UnitFlag::ordered) || before->has(UnitFlag::test_case) ||
        before->has(UnitFlag::fixture))
        return "its location decides when it runs";
    if (const auto user = find_broken_reference(before, get_container_name(before), context))
        return describe_stale_use(context, *user, "location");
    const auto path = context.configuration.find_file({before->own_name(), get_container_name(before)});
    return path ? std::format("{} may still use the old location", *path) : "";
}

std::string find_file_move_hazard(const SideFile& before, const ChangeContext& context) {
    if (std::string reason = find_path_hazard(before); !reason.empty())
        return reason;
    return before.outline().traits().name_scope == NameScope::package ? find_package_hazard(before, context)
                                                                      : find_module_hazard(before, context);
}

} // namespace whichtests
