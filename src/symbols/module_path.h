#pragma once

#include "model/snapshot.h"

#include <string>

/// How each ImportStyle names files.
namespace whichtests {

/// Whether the file is `__init__.py`, `index.js` or `mod.rs`, which imports name by its directory.
bool is_directory_module(std::string_view path);
/// The identifier by which imports and strings name a file: the first word of its stem or, for a directory module, of
/// its directory's name.
Symbol get_module_symbol(std::string_view path);

/// The module of `import` with `/` between its segments. That of a relative import starts with `/`, for the root.
std::string get_module_path(const FileVersion& importer, const Import& import);
/// The path from the root by which imports name a source file, unless they name its package clause.
std::string_view get_module_location(const FileVersion& file);
/// The last segment of get_module_location(), without an extension.
std::string_view get_module_name(const FileVersion& file);
/// Whether a result of get_module_path() can mean `file`.
bool is_module_of(std::string_view module, const FileVersion& file);
/// Whether two source files see each other's declarations without an import.
bool share_namespace(const FileVersion& left, const FileVersion& right);

} // namespace whichtests
