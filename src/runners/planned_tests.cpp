#include "runners/planned_tests.h"

namespace whichtests {

std::vector<PlannedTest> make_planned_tests(const std::vector<TestCase>& tests) {
    std::vector<PlannedTest> planned;
    planned.reserve(tests.size());
    for (const auto& test : tests) {
        const auto* unit = test.unit ? test.unit.unit() : nullptr;
        planned.push_back({.id = test.id,
                           .file = test.file,
                           .name = unit != nullptr ? unit->name : "",
                           .is_guessed = !test.is_recorded()});
    }
    return planned;
}

} // namespace whichtests
