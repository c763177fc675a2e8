#pragma once

#include "model/outline.h"

#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

enum class Role : std::uint8_t { production, test, generated, vendored };

/// Says what a file is for: by the user's path patterns first, then by each ecosystem's conventions.
struct RoleClassifier {
    std::vector<std::string> production;
    std::vector<std::string> test;
    std::vector<std::string> generated;
    std::vector<std::string> vendored;

    /// `outline` may be null, to decide by the path alone.
    Role classify(std::string_view path, const Outline* outline) const;
};

inline bool is_test_code(Role role, const Unit& unit) {
    return role == Role::test || unit.has(UnitFlag::test_only);
}

inline bool is_test_case(Role role, const Unit& unit) {
    return unit.has(UnitFlag::test_case) && is_test_code(role, unit);
}

} // namespace whichtests
