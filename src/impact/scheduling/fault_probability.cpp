#include "impact/scheduling/fault_probability.h"

#include "util/paths.h"
#include "util/sorted.h"
#include "util/text.h"

#include <algorithm>
#include <cmath>

namespace whichtests {
namespace {

/// Matches other than execution say little about the order, and a wide change gives each test thousands.
constexpr std::size_t max_indirect_matches = 16;
constexpr std::size_t max_shared_words = 16;
/// With more triggers than this, a reference to one of them is no signal.
constexpr std::size_t max_specific_triggers = 30;

/// The odds that a test fails on a fault in a change, by ImpactKind, and their factors. They are fitted to seeded
/// faults, as docs/impact.md describes.
constexpr std::array<double, 5> base_odds{1.0, 0.025, 0.02, 0.001, 0.001};
constexpr double shared_work_factor = 0.1;
constexpr double reference_factor = 3;
constexpr double test_name_factor = 3;
constexpr double file_name_factor = 2;
constexpr double shared_word_factor = 5;
constexpr double earlier_failure_factor = 3;
/// A test that executes fewer functions than this checks each more closely.
constexpr double typical_function_count = 20;

Hash get_change_key(const std::string& file, const Unit* unit) {
    return hash_bytes(file, unit == nullptr ? 0 : hash_bytes(unit->name, hash_bytes(unit->signature)));
}

bool is_named_after(std::string_view name, std::string_view subject) {
    const auto normalize = [](std::string_view text) { return replace_all(to_lower_case(text), "_", ""); };
    const std::string part = normalize(subject);
    return part.size() > 2 && normalize(name).contains(part);
}

double to_probability(double odds) {
    return odds / (1 + odds);
}

/// Whether the test refers to the changed unit, or to one of the few functions that use it.
bool refers_to_change(const Snapshot& tree, const Unit& test, const ImpactRule& rule) {
    const auto refers_to = [&](const Unit& unit) { return std::ranges::contains(test.mentions, get_call_name(unit)); };
    const std::vector<UnitId>& triggers = rule.triggers.units;
    return refers_to(*rule.subject.unit()) ||
           (triggers.size() < max_specific_triggers && std::ranges::any_of(triggers, [&](UnitId id) {
                return refers_to(tree.version(id.file)->outline->units[id.unit]);
            }));
}

double get_match_odds(const Snapshot& tree, const RuleMatch& match, const TestCase& test) {
    double odds = base_odds.at(std::to_underlying(match.rule->kind));
    odds *= match.shared_work != nullptr ? shared_work_factor : 1;
    odds *= is_named_after(get_file_name(test.file), get_stem(match.rule->file)) ? file_name_factor : 1;
    if (const Unit *subject = match.rule->subject.unit(), *own = test.unit.unit();
        subject != nullptr && own != nullptr) {
        odds *= refers_to_change(tree, *own, *match.rule) ? reference_factor : 1;
        odds *= is_named_after(own->name, subject->own_name()) ? test_name_factor : 1;
    }
    return odds;
}

/// The factor of a test's odds that is the same for every change.
double get_test_factor(RunRepository& repository, const TestEvaluation& evaluation) {
    const double factor = evaluation.has_failed_before ? earlier_failure_factor : 1;
    if (evaluation.result == nullptr || !evaluation.result->dependency_set)
        return factor;
    const auto& executed = repository.run(*evaluation.run).dependency_sets[*evaluation.result->dependency_set].executed;
    return factor * std::sqrt(typical_function_count / static_cast<double>(executed.size() + 1));
}

/// The words in the changed unit's strings, old or new, that the test has too. Each suggests that the test takes a
/// branch or checks a message that others do not.
std::vector<Symbol> find_shared_words(const ImpactRule& rule, const Unit& test) {
    std::vector<Symbol> words;
    for (const Unit* unit : {rule.subject.unit(), rule.old_subject.unit()})
        if (unit != nullptr && !unit->string_words.empty() && rule.kind != ImpactKind::edited_test)
            for (const std::vector<Symbol>* own : {&test.mentions, &test.string_words})
                std::ranges::copy_if(*own, std::back_inserter(words),
                                     [&](Symbol word) { return std::ranges::binary_search(unit->string_words, word); });
    sort_distinct(words);
    return words;
}

} // namespace

std::vector<FaultProbability> estimate_faults(const RunDiffs& diffs, const TestEvaluation& evaluation) {
    const double test_factor = get_test_factor(diffs.repository(), evaluation);
    const Unit* test_unit = evaluation.test.unit.unit();
    std::vector<FaultProbability> faults;
    std::size_t indirect_count = 0;
    std::size_t word_count = 0;
    for (const RuleMatch& match : evaluation.matches) {
        const ImpactRule& rule = *match.rule;
        const bool is_direct = match.shared_work == nullptr;
        if ((!is_direct || rule.kind > ImpactKind::execution) && indirect_count++ >= max_indirect_matches)
            continue;
        const Hash change = get_change_key(rule.file, rule.subject.unit());
        const double odds = test_factor * get_match_odds(diffs.tree(), match, evaluation.test);
        faults.push_back({change, to_probability(odds), is_direct && rule.kind <= ImpactKind::use});
        if (test_unit != nullptr && word_count < max_shared_words)
            for (const Symbol word : find_shared_words(rule, *test_unit))
                if (word_count++ < max_shared_words)
                    faults.push_back({change + word, to_probability(odds * shared_word_factor)});
    }
    std::ranges::sort(faults, {},
                      [](const auto& fault) { return std::tuple(fault.change, !fault.executes, -fault.probability); });
    faults.erase(std::ranges::unique(faults, {}, &FaultProbability::change).begin(), faults.end());
    return faults;
}

FaultProbability estimate_new_test_fault(const TestCase& test) {
    return {get_change_key(test.file, test.unit.unit()), to_probability(base_odds.front()), true};
}

} // namespace whichtests
