#pragma once

#include "changes/side_symbols.h"

#include <string>

/// Why a rename or a move may alter behaviour although only names changed. Each function takes the old unit or file,
/// which has a match, and returns the reason, or "" if there is none.
namespace whichtests {

/// The new name was in use, or changes what overrides what, so the updated references may resolve differently.
std::string find_capture_hazard(const SideUnit& before, const ChangeContext& context);
/// Something still uses the old name, or finds the unit by it.
std::string find_rename_hazard(const SideUnit& before, const ChangeContext& context);
std::string find_move_hazard(const SideUnit& before, const ChangeContext& context);
std::string find_file_move_hazard(const SideFile& before, const ChangeContext& context);

inline bool needs_instance(const Unit& unit) {
    return unit.owner != 0 && unit.kind != UnitKind::type && !unit.has(UnitFlag::is_static);
}

/// Whether a runner that finds tests by the names of files and types accepts both names or neither.
bool have_same_test_naming(std::string_view old_name, std::string_view new_name);

} // namespace whichtests
