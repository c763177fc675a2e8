#pragma once

#include "recommend/test_index.h"

#include <unordered_map>
#include <vector>

namespace whichtests {

/// A unit that calls or names another, with a confidence of up to 1.
struct Usage {
    UnitId user{};
    float confidence = 0;
};

/// The users of each unit, computed on demand. The confidence of an edge follows from the grade of its reference.
class CallGraph {
public:
    explicit CallGraph(const TestIndex& index) : m_index(index) {}

    /// The target may be one that the index lacks, such as an added override. Its outline must outlive the graph.
    const std::vector<Usage>& find_usages(const UnitRef& target);

private:
    std::vector<Usage> find_uses(const UnitRef& target);
    void add_users_of_type(const Unit& method, std::vector<Usage>& uses) const;
    void add_tests_in_scope(const UnitRef& fixture, std::vector<Usage>& uses) const;

    const TestIndex& m_index;
    std::unordered_map<const Unit*, std::vector<Usage>> m_uses;
};

} // namespace whichtests
