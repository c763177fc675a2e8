#pragma once

#include "model/commit.h"
#include "model/snapshot.h"

#include <optional>
#include <string>
#include <vector>

namespace whichtests {

enum class ChangeStatus : std::uint8_t { unchanged, added, modified };

/// Why no run counts for a method. Where several hold, the later one is more specific.
enum class GapCause : std::uint8_t {
    no_run,              ///< No run saw it as it is now.
    unmeasured,          ///< Runs saw it, but none could have noticed anything in its file executing.
    not_executed,        ///< Runs measured it, and none executed it.
    shallow,             ///< A run executed it, and this clone lacks the commits that would tell what happened since.
    restored,            ///< A run executed it, and it was changed and changed back since.
    nested_not_executed, ///< Runs executed it, but not a changed closure in it; see Method::unexecuted_lines.
};

/// A commit that changed methods.
struct ChangingCommit : Commit {
    std::vector<std::string> tickets;
};

/// One commit's relevant edit of one method.
struct Contribution {
    std::uint32_t commit = 0; ///< An index into GapAnalysis::commits.
    ChangeStatus status = ChangeStatus::modified;
};

/// A production function at the head of a range, with all that is known of its testing.
struct Method {
    UnitRef location;
    UnitRef before{}; ///< Its location at the base, if it was modified.
    ChangeStatus status = ChangeStatus::unchanged;

    std::vector<Contribution> contributions{}; ///< Oldest first.
    bool uncommitted = false;                  ///< Its last change is in the working tree alone.
    std::string author{};                      ///< Of its last change.
    std::vector<std::string> tickets{};

    std::vector<std::uint32_t> stages{}; ///< Those that executed it since its last change; see GapAnalysis::stages.
    GapCause cause = GapCause::no_run;   ///< Undefined if it is tested.
    std::vector<std::uint32_t> unexecuted_lines{}; ///< Changed lines that line or closure coverage shows as missed.
    std::optional<std::string> accepted{};         ///< The reason for which its gap was accepted.

    std::vector<std::uint32_t> tests{}; ///< Some that executed it; see GapAnalysis::test_names.
    std::uint32_t test_count = 0;       ///< The most tests that executed it in one run.

    const Unit& unit() const { return *location.unit(); }
    bool changed() const { return status != ChangeStatus::unchanged; }
    bool tested() const { return !stages.empty(); }
    bool is_gap() const { return changed() && !tested() && !accepted; }
};

std::string_view get_name(ChangeStatus status);
std::string_view get_name(GapCause cause);
/// For display: "no run since it changed".
std::string_view get_explanation(GapCause cause);

} // namespace whichtests
