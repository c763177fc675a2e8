#pragma once

#include "runners/runner.h"

#include <unordered_set>

namespace whichtests {

/// The tests that a plan runs, for adapters that apply the selection themselves. The plan must outlive it.
class PlannedIds {
public:
    explicit PlannedIds(const Plan& plan) : m_runs_unknown(plan.runs_unknown) {
        for (const PlannedTest& test : m_runs_unknown ? plan.skip : plan.first)
            m_exceptions.insert(test.id);
    }

    bool runs_test(std::string_view id) const { return m_exceptions.contains(id) != m_runs_unknown; }

private:
    bool m_runs_unknown;
    std::unordered_set<std::string_view> m_exceptions;
};

} // namespace whichtests
