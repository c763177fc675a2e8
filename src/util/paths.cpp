#include "util/paths.h"

#include "util/text.h"

#include <span>

namespace whichtests {
namespace {

/// Matches with backtracking to the last `any` only, which is enough and takes quadratic time at worst.
template <class Items, class IsAny, class Matches>
bool matches_sequence(const Items& pattern, const Items& items, IsAny is_any, Matches matches) {
    std::size_t in_pattern = 0;
    std::size_t in_items = 0;
    std::size_t after_any = 0;
    std::size_t resume_at = 0;
    while (in_items < items.size()) {
        if (in_pattern < pattern.size() && is_any(pattern[in_pattern])) {
            after_any = ++in_pattern;
            resume_at = in_items;
        } else if (in_pattern < pattern.size() && matches(pattern[in_pattern], items[in_items])) {
            ++in_pattern;
            ++in_items;
        } else if (after_any > 0) {
            in_pattern = after_any;
            in_items = ++resume_at;
        } else {
            return false;
        }
    }
    while (in_pattern < pattern.size() && is_any(pattern[in_pattern]))
        ++in_pattern;
    return in_pattern == pattern.size();
}

} // namespace

std::string_view get_file_name(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string_view get_parent_directory(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view get_extension(std::string_view path) {
    const std::string_view name = get_file_name(path);
    const std::size_t dot = name.rfind('.');
    return name.substr(dot == std::string_view::npos || dot == 0 ? name.size() : dot);
}

std::string_view get_stem(std::string_view path) {
    const std::string_view name = get_file_name(path);
    return name.substr(0, name.size() - get_extension(name).size());
}

std::string join_path(std::string_view directory, std::string_view name) {
    if (directory.empty() || name.starts_with('/'))
        return std::string(name);
    std::string path(directory);
    if (!name.empty() && !path.ends_with('/'))
        path += '/';
    path += name;
    return path;
}

std::string normalize_path(std::string_view path) {
    const std::string slashed = replace_all(path, "\\", "/");
    const bool absolute = slashed.starts_with('/');
    std::vector<std::string> segments;
    for (const std::string_view segment : split(slashed, '/')) {
        if (segment == ".." && !segments.empty() && segments.back() != "..")
            segments.pop_back();
        else if (!segment.empty() && segment != "." && !(absolute && segment == ".."))
            segments.emplace_back(segment);
    }
    return (absolute ? "/" : "") + join(segments, "/");
}

bool is_within(std::string_view path, std::string_view directory) {
    return directory.empty() ||
           (path.starts_with(directory) && (path.size() == directory.size() || path[directory.size()] == '/'));
}

bool ends_with_segments(std::string_view path, std::string_view tail) {
    return path.ends_with(tail) && (path.size() == tail.size() || path[path.size() - tail.size() - 1] == '/');
}

bool matches_wildcard(std::string_view pattern, std::string_view text) {
    return matches_sequence(
        pattern, text, [](char actual) { return actual == '*'; },
        [](char expected, char actual) { return expected == '?' || expected == actual; });
}

bool matches_path_pattern(std::string_view pattern, std::string_view path) {
    if (pattern.ends_with('/'))
        pattern.remove_suffix(1);
    std::vector<std::string_view> segments = split(pattern, '/');
    if (segments.size() == 1)
        segments.insert(segments.begin(), "**");
    else if (segments.front().empty() || segments.front() == ".")
        segments.erase(segments.begin());
    segments.emplace_back("**");
    return matches_sequence(
        segments, split(path, '/'), [](std::string_view segment) { return segment == "**"; }, matches_wildcard);
}

} // namespace whichtests
