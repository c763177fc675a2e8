#include "recording/file_locator.h"

#include "command/options.h"
#include "git/disk_blob.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Tool caches and installed packages.
constexpr std::string_view tool_directories = ".git node_modules site-packages __pycache__ .pytest_cache .hypothesis";
/// Recorders of compiled languages report source paths, but these files run under the path of the build output.
constexpr std::string_view script_extensions = ".py .js .cjs .mjs .jsx .ts .cts .mts .tsx";

bool is_in_tool_directory(std::string_view path) {
    const auto segments = split(path, '/');
    return std::ranges::any_of(segments, [](auto name) { return is_one_of(name, tool_directories); });
}

} // namespace

FileLocator::FileLocator(const Snapshot& snapshot, const std::string& root)
    : m_snapshot(snapshot), m_root(root), m_matcher(snapshot, root) {}

const CodeOrigin& FileLocator::locate_code(const std::string& path, const std::string& hint) {
    const auto [entry, is_new] = m_code.try_emplace(path + '\n' + hint);
    if (is_new)
        entry->second = resolve_code_path(path, hint);
    return entry->second;
}

const std::vector<std::string>& FileLocator::locate_read(const std::string& path) {
    const auto [entry, is_new] = m_reads.try_emplace(path);
    if (is_new)
        entry->second = resolve_read_path(path);
    return entry->second;
}

std::vector<std::string> FileLocator::locate_existence_check(const std::string& path) {
    auto paths = locate_read(path);
    for (auto& located : paths)
        if (m_snapshot.find(located))
            located += '/';
    return paths;
}

std::vector<std::string> FileLocator::locate_listing(const std::string& path) const {
    const auto directory = get_relative_path(get_real_path(join_path(m_root, path)));
    if (!directory || is_in_tool_directory(*directory))
        return {};
    return {*directory};
}

std::vector<FileEntry> FileLocator::get_ignored_inputs() const {
    std::vector<FileEntry> entries;
    entries.reserve(m_ignored.size());
    for (const auto& [path, blob] : m_ignored)
        entries.push_back({.path = path, .blob = blob});
    return entries;
}

std::optional<std::string> FileLocator::get_relative_path(const std::string& path) const {
    const auto normal = normalize_path(path);
    if (!is_within(normal, m_root))
        return std::nullopt;
    return normal.substr(std::min(normal.size(), m_root.size() + 1));
}

CodeOrigin FileLocator::resolve_code_path(const std::string& path, const std::string& hint) {
    if (!path.starts_with('/'))
        return {.files = m_matcher.find(path, hint)};
    const auto inside = get_relative_path(get_real_path(path));
    if (const auto file = inside ? m_snapshot.find(*inside) : std::nullopt)
        return {.files = {*file}};
    if (!is_one_of(get_extension(path), script_extensions))
        return {.files = m_matcher.find(path, hint)};
    if (auto originals = find_originals(path); !originals.empty())
        return {.files = std::move(originals)};
    if (!contains(path, "/site-packages/"))
        return {.is_untraceable = inside && !is_in_tool_directory(*inside) && path_exists(path)};
    auto sources = m_matcher.find(path);
    std::erase_if(sources, [&](FileId file) { return m_snapshot.version(file)->role != Role::production; });
    m_stale_files.insert(m_stale_files.end(), sources.begin(), sources.end());
    return {.files = std::move(sources)};
}

std::vector<std::string> FileLocator::resolve_read_path(const std::string& path) {
    const auto absolute = join_path(m_root, path);
    const auto real = get_real_path(absolute);
    const auto inside = get_relative_path(real);
    std::vector<std::string> paths;
    if (const auto link = get_relative_path(absolute); link && link != inside && m_snapshot.find(*link))
        paths.push_back(*link);
    if (inside && m_snapshot.find(*inside)) {
        paths.push_back(*inside);
        return paths;
    }
    const bool installed = contains(real, "/site-packages/");
    if (!installed && (!inside || is_in_tool_directory(*inside)))
        return paths;
    if (is_directory(real)) {
        if (!installed && !inside->empty())
            paths.push_back(*inside + '/');
        return paths;
    }
    for (const auto original : find_originals(real))
        paths.push_back(m_snapshot.files()[original].path);
    if (!installed) {
        paths.push_back(*inside);
        m_ignored[*inside] = hash_file_blob(real);
    }
    return paths;
}

std::vector<FileId> FileLocator::find_originals(const std::string& copy) const {
    auto files = m_matcher.find_candidates(copy);
    const auto blob = files.empty() ? ObjectId{} : hash_file_blob(copy);
    std::erase_if(files, [&](FileId file) {
        return blob.is_none() || hash_file_blob(join_path(m_root, m_snapshot.files()[file].path)) != blob;
    });
    return files;
}

} // namespace whichtests
