#include "recommend/outline_signals.h"

#include "history/file_names.h"
#include "recommend/stemming.h"
#include "util/paths.h"

#include <algorithm>
#include <map>
#include <set>

namespace whichtests {
namespace {

/// A name or a word that more tests have than this does not discriminate between them.
constexpr std::size_t max_tests_per_term = 400;

void distribute_signal(const std::vector<TestNumber>& tests, Signal signal, FeatureMatrix& matrix) {
    if (tests.size() <= max_tests_per_term)
        for (const TestNumber test : tests)
            matrix.add(test, signal, 1 / static_cast<float>(tests.size()));
}

std::vector<Symbol> get_name_stems(const ChangedUnit& changed) {
    const Unit& unit = changed.unit();
    return compute_name_stems(unit.kind == UnitKind::constructor ? get_scope_name(unit) : unit.own_name());
}

void add_name_matches(const TestIndex& index, const ChangedUnit& changed, FeatureMatrix& matrix) {
    const std::vector<Symbol> stems = get_name_stems(changed);
    for (const Symbol stem : stems) {
        const std::vector<TestNumber> tests = index.find_tests_named_with(stem);
        if (changed.is_added()) {
            distribute_signal(tests, "name_words_added", matrix);
            continue;
        }
        distribute_signal(tests, "name_words", matrix);
        if (stem != stems.front())
            continue;
        for (const TestNumber test : tests)
            if (const std::vector<Symbol>& own = index.tests()[test].name_stems; contains_sequence(own, stems))
                matrix.set_at_least(test, "named_after",
                                    static_cast<float>(stems.size()) / static_cast<float>(own.size()),
                                    {changed.unit().name});
    }
}

/// `share` is the part of all changed units that the production file holds.
void add_file_name_matches(const TestIndex& index, std::string_view path, float share, FeatureMatrix& matrix) {
    const std::string name_key = get_file_name_key(path);
    const std::vector<Symbol> directory = compute_name_stems(get_parent_directory(path));
    for (const TestFile& file : index.test_files()) {
        if (file.version->path != path && match_name_keys(file.name_key, name_key) == NameMatch::none)
            continue;
        const float directory_similarity =
            compute_stem_similarity(directory, compute_name_stems(get_parent_directory(file.version->path)));
        for (TestNumber test = file.first; test < file.end; ++test) {
            matrix.add(test, "file_name", share / static_cast<float>(file.end - file.first), {get_file_name(path)});
            matrix.set_at_least(test, "file_folder", directory_similarity);
        }
    }
}

std::set<Symbol> find_removed_symbols(const UnitRef& from, const UnitRef& to, std::vector<Symbol> Unit::* list) {
    if (!from)
        return {};
    std::multiset<Symbol> lost((from.unit()->*list).begin(), (from.unit()->*list).end());
    if (to)
        for (const Symbol symbol : to.unit()->*list)
            if (const auto found = lost.find(symbol); found != lost.end())
                lost.erase(found);
    return {lost.begin(), lost.end()};
}

void add_rare_terms(const TestIndex& index, ChangedUnits changed_units, FeatureMatrix& matrix) {
    std::set<Symbol> removed_names;
    std::set<Symbol> added_names;
    std::set<Symbol> removed_string_words;
    std::set<Symbol> edited_stems;
    for (const ChangedUnit& changed : changed_units) {
        const Change& change = *changed.change;
        removed_names.merge(find_removed_symbols(change.before, change.after, &Unit::mentions));
        added_names.merge(find_removed_symbols(change.after, change.before, &Unit::mentions));
        removed_string_words.merge(find_removed_symbols(change.before, change.after, &Unit::string_words));
        for (const Terms* terms : {&changed.terms.removed, &changed.terms.added})
            for (const Term& term : terms->of(TermKind::word))
                edited_stems.insert(term.symbol);
    }
    for (const Symbol name : removed_names)
        distribute_signal(index.find_tests_mentioning(name), "rare_removed_name", matrix);
    for (const Symbol name : added_names)
        distribute_signal(index.find_tests_mentioning(name), "rare_added_name", matrix);
    for (const Symbol word : removed_string_words)
        distribute_signal(index.find_tests_with_string_word(word), "rare_removed_text", matrix);
    for (const Symbol stem : edited_stems)
        distribute_signal(index.find_tests_named_with(stem), "name_words_edited", matrix);
}

} // namespace

void add_name_signals(const TestIndex& index, ChangedUnits changed_units, FeatureMatrix& matrix) {
    std::map<std::string_view, float> share_by_file;
    for (const ChangedUnit& changed : changed_units) {
        add_name_matches(index, changed, matrix);
        share_by_file[changed.get_ref().path()] += 1 / static_cast<float>(changed_units.size());
    }
    for (const auto& [path, share] : share_by_file)
        add_file_name_matches(index, path, share, matrix);
    add_rare_terms(index, changed_units, matrix);
}

void add_size_signals(const TestIndex& index, FeatureMatrix& matrix) {
    for (const CandidateRow& row : matrix.get_candidates()) {
        const IndexedTest& test = index.tests()[row.test];
        const TestFile& file = index.test_files()[test.file];
        matrix.add(row.test, "name_size", static_cast<float>(test.name_stems.size()));
        matrix.add(row.test, "file_size", static_cast<float>(file.end - file.first));
    }
}

} // namespace whichtests
