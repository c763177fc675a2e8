#pragma once

#include <optional>
#include <vector>

namespace whichtests {

/// The items that share the highest `score(item)`, in their order.
template <class Item, class Score>
std::vector<Item> select_best(const std::vector<Item>& items, const Score& score) {
    if (items.size() < 2)
        return items;
    std::vector<Item> best;
    std::optional<decltype(score(items.front()))> highest;
    for (const Item& item : items) {
        const auto value = score(item);
        if (!highest || *highest < value) {
            highest = value;
            best.clear();
        }
        if (*highest == value)
            best.push_back(item);
    }
    return best;
}

} // namespace whichtests
