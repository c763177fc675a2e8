#include "recommend/outline_signals.h"

#include "symbols/overloads.h"

#include <algorithm>
#include <map>
#include <set>

namespace whichtests {
namespace {

constexpr int max_call_depth = 4;
constexpr std::size_t max_callers_per_level = 24;
constexpr float production_step_decay = 0.7F;
constexpr float min_closeness = 0.01F;
/// A less certain use still counts a little, but is not given as a reason.
constexpr float min_reason_confidence = 0.25F;

/// The best call path from a unit to the changed unit.
struct CallPath {
    float closeness = 1;    ///< The product of its confidences, less for each step through production code.
    float share = 1;        ///< The probability that a random walk from the changed unit to its callers visits it.
    bool only_tests = true; ///< Every step is in test code.
};

float sum_confidences(const std::vector<Usage>& uses) {
    float total = 0;
    for (const Usage& use : uses)
        total += use.confidence;
    return std::max(total, 1.0F);
}

/// Whether a user's call fits the old version of the changed unit and not the new one.
bool breaks_use(const Change& change, const Unit& user) {
    if (!change.after || change.before.unit()->symbol != change.after.unit()->symbol)
        return true;
    const Unit& before = *change.before.unit();
    if (!before.is_function() || before.header == change.after.unit()->header)
        return false;
    const Symbol name = get_call_name(before);
    return std::ranges::any_of(user.calls, [&](const Call& call) {
        return call.name == name && !select_overloads(call, *change.before.file->outline).empty() &&
               select_overloads(call, *change.after.file->outline).empty();
    });
}

class CallerSearch {
public:
    CallerSearch(const TestIndex& index, CallGraph& graph, const ChangedUnit& changed, FeatureMatrix& matrix)
        : m_index(index), m_graph(graph), m_changed_unit(changed), m_name(changed.unit().name), m_matrix(matrix) {}

    void run() {
        add_direct_users();
        add_type_users();
        add_executors();
        if (m_changed_unit.unit().kind == UnitKind::type)
            return;
        Level level = find_callers(m_changed_unit.get_ref(), {});
        std::erase_if(level, [&](const auto& entry) { return m_index.find_test(entry.first).has_value(); });
        for (int depth = 0; depth < max_call_depth && !level.empty(); ++depth)
            level = expand_level(level);
    }

private:
    using Level = std::map<UnitId, CallPath>;

    void add_direct_users() {
        std::vector<Usage> uses = m_graph.find_usages(m_changed_unit.get_ref());
        std::erase_if(uses, [&](const Usage& use) { return !m_index.find_test(use.user); });
        const float total = sum_confidences(uses);
        for (const Usage& use : uses) {
            const TestNumber test = *m_index.find_test(use.user);
            const float share = use.confidence / total;
            const ReasonArguments arguments =
                use.confidence >= min_reason_confidence ? ReasonArguments{m_name} : ReasonArguments{};
            if (m_changed_unit.is_added()) {
                m_matrix.add(test, "reaches_added", share, arguments);
                continue;
            }
            if (m_changed_unit.unit().is_function())
                add_caller(test, use, share, arguments);
            else
                m_matrix.add(test, "uses_declaration", share, arguments);
            if (breaks_use(*m_changed_unit.change, m_index.get_unit(use.user)))
                m_matrix.set_at_least(test, "broken_call", use.confidence, arguments);
        }
    }

    void add_caller(TestNumber test, const Usage& use, float share, const ReasonArguments& arguments) {
        const Unit& user = m_index.get_unit(use.user);
        const Unit& before = m_changed_unit.unit();
        const Symbol name = get_call_name(before);
        const auto times = static_cast<float>(std::ranges::count(user.mentions, name));
        m_matrix.set_at_least(test, "calls", use.confidence, arguments);
        m_matrix.add(test, "calls_share", share);
        m_matrix.add(test, "calls_focus", use.confidence * times / static_cast<float>(user.mentions.size()));
        if (const UnitRef& after = m_changed_unit.change->after; after && after.unit()->header != before.header)
            m_matrix.set_at_least(test, "changed_header", use.confidence, arguments);
    }

    void add_type_users() {
        const Symbol owner = m_changed_unit.unit().owner;
        if (owner == 0)
            return;
        for (const TestNumber test : m_index.find_tests_mentioning(owner))
            m_matrix.set_at_least(test, "uses_type", 1, {get_scope_name(m_changed_unit.unit())});
    }

    /// A recorded execution is a call path that is certain, so it needs no weight of its own.
    void add_executors() {
        for (const TestNumber test : m_changed_unit.executors) {
            m_matrix.set_at_least(test, "reaches", 1);
            m_matrix.add(test, "reaches_share", 1 / static_cast<float>(m_changed_unit.executors.size()), {m_name});
        }
    }

    Level find_callers(const UnitRef& unit_ref, const CallPath& path) {
        Level users;
        const std::vector<Usage>& uses = m_graph.find_usages(unit_ref);
        const float total = sum_confidences(uses);
        for (const Usage& use : uses) {
            const bool in_tests = is_test_code(m_index.get_file(use.user).role, m_index.get_unit(use.user));
            users[use.user] = {path.closeness * use.confidence * (in_tests ? 1 : production_step_decay),
                               path.share * use.confidence / total, path.only_tests && in_tests};
        }
        return users;
    }

    /// Credits the tests that use the likeliest units of a level, and returns the other users.
    Level expand_level(const Level& level) {
        std::vector<std::pair<UnitId, CallPath>> likeliest;
        for (const auto& entry : level)
            if (!m_visited.contains(entry.first) && &m_index.get_unit(entry.first) != &m_changed_unit.unit())
                likeliest.emplace_back(entry);
        std::ranges::stable_sort(
            likeliest, [](const auto& one, const auto& other) { return one.second.share > other.second.share; });
        likeliest.resize(std::min(likeliest.size(), max_callers_per_level));

        Level next;
        for (const auto& [node, path] : likeliest) {
            m_visited.insert(node);
            const UnitRef through = m_index.get_ref(node);
            for (const auto& [user, extended] : find_callers(through, path)) {
                if (const auto test = m_index.find_test(user)) {
                    add_reaching_test(*test, extended, *through.unit());
                } else if (const auto [known, is_new] = next.try_emplace(user, extended); !is_new) {
                    known->second = {std::max(known->second.closeness, extended.closeness),
                                     known->second.share + extended.share,
                                     known->second.only_tests || extended.only_tests};
                }
            }
        }
        return next;
    }

    void add_reaching_test(TestNumber test, const CallPath& path, const Unit& through) {
        if (path.closeness < min_closeness)
            return;
        const ReasonArguments arguments =
            path.closeness >= min_reason_confidence ? ReasonArguments{m_name, through.name} : ReasonArguments{};
        if (m_changed_unit.is_added()) {
            m_matrix.add(test, "reaches_added", path.share);
        } else if (path.only_tests) {
            m_matrix.add(test, "helper_share", path.share, arguments);
        } else {
            m_matrix.set_at_least(test, "reaches", path.closeness, arguments);
            m_matrix.add(test, "reaches_share", path.share);
        }
    }

    const TestIndex& m_index;
    CallGraph& m_graph;
    const ChangedUnit& m_changed_unit;
    std::string_view m_name;
    FeatureMatrix& m_matrix;
    std::set<UnitId> m_visited;
};

} // namespace

void add_structure_signals(const TestIndex& index, CallGraph& graph, ChangedUnits changed_units,
                           FeatureMatrix& matrix) {
    for (const ChangedUnit& changed : changed_units)
        CallerSearch(index, graph, changed, matrix).run();
}

} // namespace whichtests
