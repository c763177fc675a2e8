#pragma once

#include "impact/selection.h"

#include <unordered_map>

namespace whichtests {

/// The shard, from 0, of each test id.
using ShardAssignment = std::unordered_map<std::string, std::size_t>;

/// Balances the durations of the selected tests that have a result. Skipped tests are assigned by their ids.
ShardAssignment assign_shards(const Selection& selection, std::size_t shard_count);
/// Defers the tests of other shards. Unassigned tests belong to the first, like those that only the runner finds.
void apply_shard(Selection& selection, const ShardAssignment& assignment, const Shard& shard);

} // namespace whichtests
