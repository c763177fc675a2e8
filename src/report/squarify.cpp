#include "report/squarify.h"

#include <algorithm>
#include <numeric>

namespace whichtests {
namespace {

/// How far from square the worst box is, in a row of `side` whose areas sum to `total`.
double get_worst_ratio(double side, double total, double largest, double smallest) {
    const double scale = side * side / (total * total);
    return std::max(scale * largest, 1 / (scale * smallest));
}

} // namespace

std::vector<Box> squarify(Box space, const std::vector<double>& weights) {
    if (space.width <= 0 || space.height <= 0)
        return std::vector<Box>(weights.size(), {space.x, space.y, 0, 0});
    const double area_per_weight = space.width * space.height / std::accumulate(weights.begin(), weights.end(), 0.0);
    const auto area = [&](std::size_t index) { return weights[index] * area_per_weight; };
    std::vector<Box> boxes;
    while (boxes.size() < weights.size()) {
        const bool is_column = space.width >= space.height;
        const double side = is_column ? space.height : space.width;
        const std::size_t first = boxes.size();
        std::size_t end = first + 1;
        double total = area(first);
        while (end < weights.size() && get_worst_ratio(side, total + area(end), area(first), area(end)) <=
                                           get_worst_ratio(side, total, area(first), area(end - 1)))
            total += area(end++);

        const double thickness = total / side;
        double offset = 0;
        for (std::size_t index = first; index < end; ++index) {
            const double length = area(index) / thickness;
            boxes.push_back(is_column ? Box{space.x, space.y + offset, thickness, length}
                                      : Box{space.x + offset, space.y, length, thickness});
            offset += length;
        }
        (is_column ? space.x : space.y) += thickness;
        (is_column ? space.width : space.height) -= thickness;
    }
    return boxes;
}

} // namespace whichtests
