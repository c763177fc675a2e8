#pragma once

#include "changes/sides.h"

#include <algorithm>
#include <vector>

namespace whichtests {

/// The units, or the files, of both sides that have no match yet.
template <class Item>
struct UnmatchedItems {
    std::vector<Item*> before;
    std::vector<Item*> after;

    bool can_pair() const { return !before.empty() && !after.empty(); }

    void remove_matched() {
        for (auto* items : {&before, &after})
            std::erase_if(*items, [](const Item* item) { return item->match != nullptr; });
    }

    template <class Test>
    UnmatchedItems filter(const Test& test) const {
        UnmatchedItems chosen = *this;
        for (auto* items : {&chosen.before, &chosen.after})
            std::erase_if(*items, [&](const Item* item) { return item->match != nullptr || !test(*item); });
        return chosen;
    }

    /// Pairs the items with equal keys, in their order. A key of 0 pairs with nothing.
    template <class Key>
    void pair_by(const Key& get_key) {
        if (!can_pair())
            return;
        const auto keyed = [&](const std::vector<Item*>& items) {
            std::vector<std::pair<Hash, std::size_t>> keys;
            for (std::size_t index = 0; index < items.size(); ++index)
                if (const Hash key = get_key(*items[index]))
                    keys.emplace_back(key, index);
            std::ranges::sort(keys);
            return keys;
        };
        const auto old_keys = keyed(before);
        const auto new_keys = keyed(after);
        auto next = new_keys.begin();
        for (const auto& [key, index] : old_keys) {
            while (next != new_keys.end() && next->first < key)
                ++next;
            if (next != new_keys.end() && next->first == key)
                set_match(*before[index], *after[(next++)->second]);
        }
        remove_matched();
    }
};

/// Indexes into the two lists of UnmatchedItems, and the similarity of those items.
struct ScoredPair {
    float score = 0;
    std::uint32_t before = 0;
    std::uint32_t after = 0;
};

/// Best first; ties by position, so that the result never varies.
void sort_pairs(std::vector<ScoredPair>& candidates);

/// Pairs the best candidates first.
template <class Item>
void pair_best(UnmatchedItems<Item>& items, std::vector<ScoredPair> candidates) {
    sort_pairs(candidates);
    for (const ScoredPair& candidate : candidates)
        if (items.before[candidate.before]->match == nullptr && items.after[candidate.after]->match == nullptr)
            set_match(*items.before[candidate.before], *items.after[candidate.after]);
    items.remove_matched();
}

/// What a file or a type contains, as keys that survive small edits.
using KeySet = std::vector<Hash>;

/// The pairs of sets that share keys, scored by Dice's coefficient, in time linear in the number of keys.
std::vector<ScoredPair> find_overlapping_sets(std::vector<KeySet> before, std::vector<KeySet> after);

/// From 0 to 1, for two sorted sets.
template <class Key>
float compute_dice_coefficient(const std::vector<Key>& left, const std::vector<Key>& right) {
    std::size_t shared = 0;
    for (auto one = left.begin(), other = right.begin(); one != left.end() && other != right.end();) {
        const auto order = *one <=> *other;
        shared += order == 0 ? 1 : 0;
        one += order <= 0 ? 1 : 0;
        other += order >= 0 ? 1 : 0;
    }
    return left.empty() && right.empty()
               ? 1
               : 2 * static_cast<float>(shared) / static_cast<float>(left.size() + right.size());
}

KeySet compute_key_set(const SideFile& file);
KeySet compute_key_set(const SideUnit& type);

template <class Item>
std::vector<KeySet> compute_key_sets(const std::vector<Item*>& items) {
    return items | std::views::transform([](const Item* item) { return compute_key_set(*item); }) |
           std::ranges::to<std::vector>();
}

} // namespace whichtests
