#include "recommend/call_graph.h"

#include "history/file_names.h"
#include "symbols/overloads.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace whichtests {
namespace {

constexpr float min_confidence = 0.02F;

/// Turns the grade of each reference to a target into a confidence.
class UsageScorer {
public:
    UsageScorer(const TestIndex& index, const UnitRef& target)
        : m_index(index), m_target(target), m_unit(*target.unit()),
          m_name(m_unit.is_function() ? get_call_name(m_unit) : m_unit.symbol),
          m_name_key(get_file_name_key(target.path())) {
        for (const UnitId id : index.get_resolver().index.find_declarations(m_name))
            if (const Unit& unit = index.get_unit(id); index.get_file(id).path != target.path() &&
                                                       unit.kind != UnitKind::import &&
                                                       unit.kind != UnitKind::prototype)
                ++m_homonym_count;
    }

    Symbol get_name() const { return m_name; }

    float compute_confidence(UnitId user) {
        if (m_unit.has(UnitFlag::is_private) && m_index.get_file(user).path != m_target.path())
            return 0;
        const Grade grade = m_index.get_resolver().grade_referrer(user, m_target, m_name);
        const float weight =
            grade == Grade::exact ? 1 : (grade == Grade::possible ? 1 : 0.15F) * estimate_visibility(user);
        if (!m_unit.is_function())
            return weight;
        float best = -1;
        for (const Call& call : m_index.get_unit(user).calls)
            if (call.name == m_name)
                best = std::max(best, score_arguments(call));
        // Mentioned but not called: a property, a callback, or for a constructor merely its type.
        return weight * (best >= 0 ? best : m_unit.kind == UnitKind::constructor ? 0.15F : 0.6F);
    }

private:
    float score_arguments(const Call& call) const {
        const std::vector<std::uint32_t> callees = select_overloads(call, *m_target.file->outline);
        if (std::ranges::contains(callees, static_cast<std::uint32_t>(m_target.index)))
            return 1 / std::sqrt(static_cast<float>(callees.size()));
        return callees.empty() ? 0.3F : 0.05F;
    }

    /// The probability that an unresolved name means the target, by what else `user` mentions and imports.
    float estimate_visibility(UnitId user) {
        const FileVersion& file = m_index.get_file(user);
        if (file.path == m_target.path())
            return m_unit.owner == 0 || m_index.get_unit(user).parent == m_unit.parent ? 1 : 0.6F;
        if (m_unit.owner != 0 && has_mention(m_index.get_unit(user), m_unit.owner))
            return 0.9F;
        if (std::exchange(m_last_file, &file) != &file)
            m_last_visibility = estimate_file_visibility(file);
        return m_last_visibility;
    }

    float estimate_file_visibility(const FileVersion& file) const {
        if (match_name_keys(get_file_name_key(file.path), m_name_key) == NameMatch::exact)
            return 0.9F;
        const Symbol module = get_module_symbol(m_target.path());
        for (const Unit& unit : file.outline->units)
            if (!unit.imports.empty() &&
                (contains_symbol(unit, module) ||
                 std::ranges::contains(unit.imports, m_unit.owner != 0 ? m_unit.owner : m_name, &Import::name)))
                return m_homonym_count == 0 ? 0.9F : 0.6F;
        return (file.outline->language == m_target.file->outline->language ? 0.7F : 0.2F) / (1 + 2 * m_homonym_count);
    }

    const TestIndex& m_index;
    const UnitRef& m_target;
    const Unit& m_unit;
    Symbol m_name;
    std::string m_name_key;
    float m_homonym_count = 0; ///< Declarations of the same name in other files.
    const FileVersion* m_last_file = nullptr;
    float m_last_visibility = 0;
};

} // namespace

const std::vector<Usage>& CallGraph::find_usages(const UnitRef& target) {
    const auto [entry, is_new] = m_uses.try_emplace(target.unit());
    if (is_new)
        entry->second = find_uses(target);
    return entry->second;
}

std::vector<Usage> CallGraph::find_uses(const UnitRef& target) {
    std::vector<Usage> uses;
    UsageScorer scorer(m_index, target);
    for (const UnitId user : m_index.find_users(scorer.get_name()))
        if (const float confidence = scorer.compute_confidence(user); confidence >= min_confidence)
            uses.push_back({user, confidence});
    if (target.unit()->has(UnitFlag::implicit) || target.unit()->has(UnitFlag::overrides))
        add_users_of_type(*target.unit(), uses);
    const bool is_set_up = target.unit()->has(UnitFlag::fixture) || target.unit()->kind == UnitKind::constructor;
    if (uses.empty() && is_set_up && is_test_code(target.file->role, *target.unit()))
        add_tests_in_scope(target, uses);
    return uses;
}

/// The language, a framework or a supertype calls such a method, so that users of its type reach it unnamed.
void CallGraph::add_users_of_type(const Unit& method, std::vector<Usage>& uses) const {
    if (method.owner == 0 || method.kind != UnitKind::function || method.has(UnitFlag::fixture))
        return;
    const auto named = static_cast<std::ptrdiff_t>(uses.size());
    for (const UnitId user : m_index.find_users(method.owner))
        if (!std::binary_search(uses.begin(), uses.begin() + named, Usage{user},
                                [](const Usage& one, const Usage& other) { return one.user < other.user; }))
            uses.push_back({user, 0.2F});
}

void CallGraph::add_tests_in_scope(const UnitRef& fixture, std::vector<Usage>& uses) const {
    const TestFile* file = m_index.find_test_file(fixture.path());
    if (file == nullptr)
        return;
    const std::string_view scope = get_scope_name(*fixture.unit());
    for (TestNumber test = file->first; test < file->end; ++test)
        if (const UnitId node = m_index.tests()[test].id; m_index.get_unit(node).name.starts_with(scope))
            uses.push_back({node, 0.5F});
}

} // namespace whichtests
