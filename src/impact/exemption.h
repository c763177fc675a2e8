#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace whichtests {

/// A reason not to select a test. Each has a row in docs/impact.md and a counter-example in tests/test_exemptions.py.
enum class Exemption : std::uint8_t {
    // Of a test; see selection/decide_test.cpp.
    passed_unaffected,
    change_reverted,
    failure_reverted,
    skipped_by_runner,
    // Of a change, which then adds fewer impact rules or none.
    refactoring,
    new_file_declaration,
    type_checking_only,
    loading_verified,
    unread_documentation,
    unread_build_artifact,
    unread_data,
};

/// The name that `--explain` prints: "passed-unaffected".
std::string_view get_name(Exemption exemption);

struct ExemptedChange {
    std::string subject{}; ///< A unit's name or a path.
    Exemption exemption = Exemption::refactoring;
    auto operator<=>(const ExemptedChange&) const = default;
};

} // namespace whichtests
