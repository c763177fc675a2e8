#pragma once

#include "gaps/method.h"
#include "model/run.h"

namespace whichtests {

/// Tracks the changed closures of one method that no run has executed.
class ClosureCoverage {
public:
    explicit ClosureCoverage(const Method& method);

    /// Adds a run that executed the method, which is `unit` with the id `id` in the run's snapshot.
    void add_run(const Run& run, UnitId id, const Unit& unit);
    /// Indexes into Unit::closures.
    const std::vector<std::uint32_t>& get_unexecuted() const { return m_unexecuted; }

private:
    std::vector<std::uint32_t> m_unexecuted;
};

} // namespace whichtests
