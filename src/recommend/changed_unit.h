#pragma once

#include "changes/compare.h"
#include "model/run.h"
#include "recommend/terms.h"
#include "recommend/test_index.h"
#include "recommend/tokens.h"

#include <span>
#include <vector>

namespace whichtests {

/// The parts of an edit that are compared with tests. All are empty for a new unit, which old tests hardly resemble.
struct EditTerms {
    Terms removed;
    Terms added;
    Terms edited; ///< The old code within a few tokens of the edit.
    Terms nearby; ///< The old code within a few lines of it.
};

/// A changed unit of production code that tests are sought for.
struct ChangedUnit {
    const Change* change = nullptr;
    EditTerms terms{};
    std::vector<TestNumber> executors{}; ///< Tests that a recorded run saw executing it.

    /// The old unit, which existing tests refer to; the new one if it was added.
    const UnitRef& get_ref() const { return change->before ? change->before : change->after; }
    const Unit& unit() const { return *get_ref().unit(); }
    bool is_added() const { return !change->before; }
};

using ChangedUnits = std::span<const ChangedUnit>;

/// Whether a change may require the edit of a test. A pure refactoring does not.
bool needs_tests(const Change& change);

/// One for each change that needs_tests() accepts. They point into `changes` and into the readers.
std::vector<ChangedUnit> collect_changed_units(std::span<const Change> changes, SourceReader& before,
                                               SourceReader& after);
/// The terms of all changed units together, without repeats.
EditTerms merge_terms(ChangedUnits changed_units);

/// Fills in ChangedUnit::executors from the latest recorded runs. Methods and tests are matched by path and name, since
/// a run may be older or newer than the index's snapshot.
void add_recorded_executors(RunRepository& repository, const TestIndex& index, std::span<ChangedUnit> changed_units);

} // namespace whichtests
