#include "changes/pairing.h"

#include "util/sorted.h"

#include <tuple>
#include <unordered_map>

namespace whichtests {
namespace {

/// A key in more sets than this finds no candidates, though it counts for those that other keys find.
constexpr std::size_t max_sets_per_key = 40;

} // namespace

void sort_pairs(std::vector<ScoredPair>& candidates) {
    std::ranges::sort(candidates, [](const ScoredPair& left, const ScoredPair& right) {
        return std::tie(right.score, left.before, left.after) < std::tie(left.score, right.before, right.after);
    });
}

std::vector<ScoredPair> find_overlapping_sets(std::vector<KeySet> before, std::vector<KeySet> after) {
    std::ranges::for_each(before, sort_distinct<Hash>);
    std::ranges::for_each(after, sort_distinct<Hash>);
    std::unordered_map<Hash, std::vector<std::uint32_t>> sets_by_key;
    for (std::uint32_t index = 0; index < after.size(); ++index)
        for (const Hash key : after[index])
            sets_by_key[key].push_back(index);

    std::vector<ScoredPair> candidates;
    std::vector<std::size_t> last_compared(after.size(), before.size());
    for (std::uint32_t index = 0; index < before.size(); ++index) {
        for (const Hash key : before[index]) {
            const auto found = sets_by_key.find(key);
            if (found == sets_by_key.end() || found->second.size() > max_sets_per_key)
                continue;
            for (const std::uint32_t other : found->second) {
                if (last_compared[other] != index)
                    candidates.push_back({compute_dice_coefficient(before[index], after[other]), index, other});
                last_compared[other] = index;
            }
        }
    }
    return candidates;
}

} // namespace whichtests
