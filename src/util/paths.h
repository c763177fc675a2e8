#pragma once

#include <string>
#include <string_view>

/// Paths as text, with `/` between segments. Nothing here touches the disk.
namespace whichtests {

std::string_view get_file_name(std::string_view path);
/// "" for a path without a directory.
std::string_view get_parent_directory(std::string_view path);
/// With its dot; "" if there is none.
std::string_view get_extension(std::string_view path);
/// The file's name without its extension.
std::string_view get_stem(std::string_view path);
/// `name` alone if `directory` is empty or `name` is absolute.
std::string join_path(std::string_view directory, std::string_view name);
/// Turns `\` into `/`, and resolves `.`, `..` and doubled separators.
std::string normalize_path(std::string_view path);
/// Whether `path` is `directory` or lies below it. Everything lies below "".
bool is_within(std::string_view path, std::string_view directory);
/// Whether `tail` is whole trailing segments of `path`.
bool ends_with_segments(std::string_view path, std::string_view tail);

/// `*` matches any text and `?` one byte; everything else is literal. For test ids.
bool matches_wildcard(std::string_view pattern, std::string_view text);
/// As in .gitignore: `*` stays within a segment, `**` crosses them, a pattern without `/` matches at any depth,
/// and a pattern that matches a directory matches all below it.
bool matches_path_pattern(std::string_view pattern, std::string_view path);

} // namespace whichtests
