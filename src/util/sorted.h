#pragma once

#include <algorithm>
#include <vector>

namespace whichtests {

/// Sorts a list and drops its repeats.
template <class Item>
void sort_distinct(std::vector<Item>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

} // namespace whichtests
