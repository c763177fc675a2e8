#include "impact/scheduling/order.h"

#include <algorithm>
#include <queue>
#include <unordered_map>
#include <unordered_set>

namespace whichtests {
namespace {

/// For each change, the probability that it has a fault which the tests so far have not revealed.
class ResidualRisk {
public:
    explicit ResidualRisk(Order order) : m_order(order) {}

    double get_gain_per_second(const TestCase& test) const {
        double gain = 0;
        for (const FaultProbability& fault : test.faults) {
            const auto risk = m_risks.find(fault.change);
            gain += get_probability(fault) * (risk == m_risks.end() ? 1 : risk->second);
        }
        return gain / get_cost(test.seconds);
    }

    void add_test(const TestCase& test) {
        for (const FaultProbability& fault : test.faults)
            m_risks.try_emplace(fault.change, 1).first->second *= 1 - get_probability(fault);
    }

private:
    /// The paper's greedy order is the case in which one execution reveals every fault.
    double get_probability(const FaultProbability& fault) const {
        return m_order == Order::greedy ? static_cast<double>(fault.executes) : fault.probability;
    }

    Order m_order;
    std::unordered_map<Hash, double> m_risks;
};

/// Among equal gains, the earlier test comes first.
std::vector<TestCase> order_by_gain(std::vector<TestCase> tests, Order order) {
    struct Entry {
        bool is_failing;
        double gain;
        std::size_t index;
        bool operator<(const Entry& other) const {
            return std::tie(is_failing, gain, other.index) < std::tie(other.is_failing, other.gain, index);
        }
    };
    ResidualRisk risk(order);
    std::priority_queue<Entry> queue;
    for (std::size_t index = 0; index < tests.size(); ++index)
        queue.push({order == Order::likely && tests[index].status == TestStatus::failing,
                    risk.get_gain_per_second(tests[index]), index});

    // Gains only fall, so an entry is updated only when it is on top. Tests of the same changes lose gain together,
    // which would make each step quadratic; so the number of updates is capped.
    std::size_t updates_left = 200'000 + 8 * tests.size();
    std::vector<TestCase> ordered;
    ordered.reserve(tests.size());
    while (!queue.empty()) {
        Entry best = queue.top();
        queue.pop();
        if (updates_left > 0) {
            --updates_left;
            best.gain = risk.get_gain_per_second(tests[best.index]);
            if (!queue.empty() && best < queue.top()) {
                queue.push(best);
                continue;
            }
        }
        risk.add_test(tests[best.index]);
        ordered.push_back(std::move(tests[best.index]));
    }
    return ordered;
}

void set_covered_shares(std::vector<TestCase>& tests) {
    std::unordered_set<Hash> executed;
    for (TestCase& test : tests) {
        for (const FaultProbability& fault : test.faults)
            if (fault.executes)
                executed.insert(fault.change);
        test.covered = static_cast<double>(executed.size());
    }
    for (TestCase& test : tests)
        test.covered /= static_cast<double>(std::max<std::size_t>(executed.size(), 1));
}

} // namespace

void order_tests(std::vector<TestCase>& tests, Order order) {
    std::ranges::sort(tests, {}, [](const TestCase& test) { return std::tie(test.seconds, test.id); });
    if (order != Order::shortest)
        tests = order_by_gain(std::move(tests), order);
    set_covered_shares(tests);
}

void apply_budget(Selection& selection, const Budget& budget) {
    const double suite_seconds = get_total_seconds(selection.tests) + get_total_seconds(selection.skipped) +
                                 get_total_seconds(selection.deferred);
    double seconds_left = budget.is_percentage ? suite_seconds * budget.amount / 100 : budget.amount;
    for (const TestCase& test : selection.tests)
        seconds_left -= test.is_required ? test.seconds : 0;
    constexpr double rounding_error = 1e-9;
    for (TestCase& test : std::exchange(selection.tests, {})) {
        const bool fits = test.is_required || selection.tests.empty() || test.seconds <= seconds_left + rounding_error;
        seconds_left -= fits && !test.is_required ? test.seconds : 0;
        (fits ? selection.tests : selection.deferred).push_back(std::move(test));
    }
}

void schedule_state_writers(Selection& selection) {
    if (std::ranges::all_of(selection.tests, [](const TestCase& test) { return test.state_writers.empty(); }))
        return;
    std::vector<TestCase> readers = std::exchange(selection.tests, {});
    std::unordered_map<std::string, TestCase*> unvisited;
    for (auto* tests : {&readers, &selection.deferred})
        for (TestCase& test : *tests)
            unvisited.emplace(test.id, &test);

    // Depth first, without recursion: each test of a suite may read the state of the one before it.
    std::vector<std::pair<TestCase*, std::size_t>> stack;
    const auto visit = [&](const std::string& id) {
        if (const auto node = unvisited.extract(id))
            stack.emplace_back(node.mapped(), 0);
    };
    for (const TestCase& reader : readers) {
        for (visit(reader.id); !stack.empty();) {
            if (auto& [test, next_writer] = stack.back(); next_writer < test->state_writers.size()) {
                visit(test->state_writers[next_writer++]);
            } else {
                selection.tests.push_back(*test);
                stack.pop_back();
            }
        }
    }
    std::erase_if(selection.deferred, [&](const TestCase& test) { return !unvisited.contains(test.id); });
    set_covered_shares(selection.tests);
}

} // namespace whichtests
