#include "impact/scheduling/shards.h"

#include "impact/scheduling/order.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace whichtests {

ShardAssignment assign_shards(const Selection& selection, std::size_t shard_count) {
    std::vector<const TestCase*> longest_first;
    for (const TestCase& test : selection.tests)
        if (test.status != TestStatus::unfinished)
            longest_first.push_back(&test);
    std::ranges::sort(longest_first, {},
                      [](const TestCase* test) { return std::pair(-test->seconds, std::string_view(test->id)); });

    using ShardLoad = std::pair<double, std::size_t>;
    std::priority_queue<ShardLoad, std::vector<ShardLoad>, std::greater<>> loads;
    for (std::size_t shard = 0; shard < std::min(shard_count, longest_first.size()); ++shard)
        loads.emplace(0, shard);
    ShardAssignment assignment;
    for (const TestCase* test : longest_first) {
        const auto [load, shard] = loads.top();
        loads.pop();
        assignment.emplace(test->id, shard);
        loads.emplace(load + get_cost(test->seconds), shard);
    }
    for (const TestCase& test : selection.skipped)
        assignment.emplace(test.id, hash_bytes(test.id) % shard_count);
    return assignment;
}

void apply_shard(Selection& selection, const ShardAssignment& assignment, const Shard& shard) {
    selection.runs_unknown = shard.number == 1;
    for (TestCase& test : std::exchange(selection.tests, {})) {
        const auto assigned = assignment.find(test.id);
        const bool is_own = (assigned == assignment.end() ? 0 : assigned->second) + 1 == shard.number;
        (is_own ? selection.tests : selection.deferred).push_back(std::move(test));
    }
}

} // namespace whichtests
