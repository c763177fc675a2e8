#include "gaps/closure_coverage.h"

#include <algorithm>
#include <unordered_set>

namespace whichtests {

ClosureCoverage::ClosureCoverage(const Method& method) {
    if (!method.before && method.status != ChangeStatus::added)
        return;
    std::unordered_set<std::uint32_t> old_fingerprints;
    if (method.before)
        for (const Closure& closure : method.before.unit()->closures)
            old_fingerprints.insert(closure.fingerprint);
    for (std::uint32_t index = 0; index < method.unit().closures.size(); ++index)
        if (!old_fingerprints.contains(method.unit().closures[index].fingerprint))
            m_unexecuted.push_back(index);
}

void ClosureCoverage::add_run(const Run& run, UnitId id, const Unit& unit) {
    const auto lines = std::ranges::find(run.lines, id.file, &LineCoverage::file);
    std::erase_if(m_unexecuted, [&](std::uint32_t index) {
        const bool is_missed = lines != run.lines.end() && index < unit.closures.size() &&
                               std::ranges::binary_search(lines->missed, unit.line + unit.closures[index].body_line);
        return !is_missed && !std::ranges::binary_search(run.unexecuted_closures, ClosureId{id, index});
    });
}

} // namespace whichtests
