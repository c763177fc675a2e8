#include "formats/path_matcher.h"

#include "formats/select_best.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <cctype>
#include <tuple>

namespace whichtests {
namespace {

bool has_drive_letter(std::string_view path) {
    return path.size() > 2 && std::isalpha(static_cast<unsigned char>(path[0])) != 0 && path.substr(1, 2) == ":/";
}

/// The argument of the first line that starts with `keyword`, as in `package shop;` or `module "example.org/shop"`.
std::string find_clause_argument(std::string_view text, std::string_view keyword) {
    for (std::string_view line : split_lines(text)) {
        line = trim(line);
        if (!line.starts_with(keyword) || line.find_first_of(" \t") != keyword.size())
            continue;
        line = trim(line.substr(keyword.size()));
        std::string argument(line.substr(0, line.find_first_of("; \t")));
        std::erase_if(argument, [](char character) { return character == '"' || character == '`'; });
        return argument;
    }
    return {};
}

/// What follows the last directory that packages are installed into; nothing for a path without one.
std::optional<std::string_view> get_installed_path(std::string_view path) {
    for (const std::string_view directory : {"site-packages/", "dist-packages/", "node_modules/"})
        if (const auto at = path.rfind(directory); at != std::string_view::npos)
            return path.substr(directory == "node_modules/" ? at : at + directory.size());
    return std::nullopt;
}

std::vector<std::string> tokenize_path(std::string_view path) {
    std::string spaced = to_lower_case(path);
    std::ranges::replace_if(spaced, [](unsigned char character) { return std::isalnum(character) == 0; }, ' ');
    std::vector<std::string> tokens;
    for (const std::string_view token : split(spaced, ' '))
        if (!token.empty())
            tokens.emplace_back(token);
    return tokens;
}

/// Higher for a directory that starts like the hint, then for one that has its segments, then for one that has its
/// tokens.
std::tuple<long, long, long> score_proximity(std::string_view directory, std::string_view hint) {
    const auto segments = split(directory, '/');
    const auto hint_segments = split(hint, '/');
    const long leading = std::ranges::mismatch(segments, hint_segments).in1 - segments.begin();
    const long shared = std::ranges::count_if(
        segments, [&](std::string_view segment) { return std::ranges::count(hint_segments, segment) > 0; });
    const auto hint_tokens = tokenize_path(hint);
    long tokens = 0;
    for (const std::string& token : tokenize_path(directory)) {
        if (std::ranges::count(hint_tokens, token) > 0)
            ++tokens;
        else if (token == "test") // Maven says "test-classes" for tests, but only "classes" for the rest.
            --tokens;
    }
    return {leading, shared, tokens};
}

} // namespace

bool is_jvm_source(std::string_view path) {
    return get_combined_traits().class_extensions.has(get_extension(path));
}

bool is_absolute_anywhere(std::string_view path) {
    return path.starts_with('/') || has_drive_letter(path);
}

PathMatcher::PathMatcher(const Snapshot& snapshot, std::string root) : m_snapshot(snapshot), m_root(std::move(root)) {
    for (const FileId file : snapshot.file_ids()) {
        const std::string& path = snapshot.files()[file].path;
        m_by_name[to_lower_case(get_file_name(path))].push_back(file);
        if (get_file_name(path) != "go.mod")
            continue;
        if (std::string name = find_clause_argument(snapshot.text(file).value_or(""), "module"); !name.empty())
            m_go_modules.emplace_back(std::move(name), get_parent_directory(path));
    }
    std::ranges::stable_sort(m_go_modules, std::greater{}, [](const auto& module) { return module.first.size(); });
}

std::vector<FileId> PathMatcher::find(std::string_view path, std::string_view hint) const {
    const std::string normal = normalize_path(path);
    return select_best(select_closest(find_candidates(normal), hint),
                       [&](FileId file) { return m_snapshot.files()[file].path == normal; });
}

std::vector<FileId> PathMatcher::find_candidates(std::string_view written) const {
    const std::string path = normalize_path(written.starts_with("file://") ? written.substr(7) : written);
    const std::string_view inside = make_relative(path);
    const auto imported =
        get_file_traits(path).import_style == ImportStyle::directory ? resolve_import_path(path) : std::nullopt;
    const bool is_exact = imported || inside.size() != path.size();
    if (const auto file = is_exact ? m_snapshot.find(imported ? *imported : inside) : std::nullopt)
        return {*file};

    if (const auto installed = get_installed_path(path)) {
        std::vector<FileId> files = find_by_file_name(path);
        std::erase_if(files, [&](auto file) { return !ends_with_segments(m_snapshot.files()[file].path, *installed); });
        return files;
    }
    if (is_exact)
        return {};
    std::vector<FileId> files = find_by_trailing_segments(path);
    return files.empty() ? find_by_package_clause(path) : files;
}

std::vector<FileId> PathMatcher::select_closest(const std::vector<FileId>& files, std::string_view hint) const {
    if (hint.empty() || files.size() < 2)
        return files;
    const std::string normal = normalize_path(hint);
    return select_best(files, [&](FileId file) {
        return score_proximity(get_parent_directory(m_snapshot.files()[file].path), make_relative(normal));
    });
}

std::optional<std::string> PathMatcher::resolve_import_path(std::string_view path) const {
    for (const auto& [name, directory] : m_go_modules)
        if (is_within(path, name))
            return path == name ? directory : join_path(directory, path.substr(name.size() + 1));
    return std::nullopt;
}

std::vector<FileId> PathMatcher::find_by_file_name(std::string_view path) const {
    const auto found = m_by_name.find(to_lower_case(get_file_name(path)));
    return found == m_by_name.end() ? std::vector<FileId>{} : found->second;
}

std::vector<FileId> PathMatcher::find_by_trailing_segments(std::string_view path) const {
    while (path.starts_with("../"))
        path.remove_prefix(3);
    const bool ignores_case = has_drive_letter(path);
    const std::string expected = ignores_case ? to_lower_case(path) : std::string(path);
    const auto overlap = [&](std::string_view own) {
        const bool fits = ends_with_segments(own, expected) || ends_with_segments(expected, own);
        return fits ? std::min(own.size(), expected.size()) : 0;
    };
    const auto shared_length = [&](FileId file) {
        const std::string& own = m_snapshot.files()[file].path;
        return ignores_case ? overlap(to_lower_case(own)) : overlap(own);
    };
    std::vector<FileId> files = find_by_file_name(path);
    std::erase_if(files, [&](FileId file) { return shared_length(file) == 0; });
    return select_best(files, shared_length);
}

/// The JVM names a source file by its package, in whose directory the file need not lie.
std::vector<FileId> PathMatcher::find_by_package_clause(std::string_view path) const {
    if (!is_jvm_source(path))
        return {};
    const std::string package = replace_all(get_parent_directory(path), "/", ".");
    std::vector<FileId> files = find_by_file_name(path);
    std::erase_if(files, [&](auto file) {
        return find_clause_argument(m_snapshot.text(file).value_or(""), "package") != package;
    });
    return files;
}

std::string_view PathMatcher::make_relative(std::string_view path) const {
    if (m_root.empty() || !is_within(path, m_root))
        return path;
    return path.substr(std::min(path.size(), m_root.size() + 1));
}

} // namespace whichtests
