#include "recommend/text_signals.h"

#include "recommend/stemming.h"

#include <algorithm>
#include <cmath>

namespace whichtests {
namespace {

/// A signal that measures how similar one part of the edits is to a test, in terms of one kind.
struct Overlap {
    Signal signal;
    Terms EditTerms::* part;
    TermKind kind;
    Terms TestText::* field = &TestText::body;
};

constexpr auto overlaps = std::to_array<Overlap>({
    {"removed_names", &EditTerms::removed, TermKind::name},
    {"removed_literals", &EditTerms::removed, TermKind::literal},
    {"removed_phrases", &EditTerms::removed, TermKind::phrase},
    {"removed_expressions", &EditTerms::removed, TermKind::expression},
    {"removed_words", &EditTerms::removed, TermKind::word},
    {"added_words", &EditTerms::added, TermKind::word},
    {"added_words_in_name", &EditTerms::added, TermKind::word, &TestText::name},
    {"edited_phrases", &EditTerms::edited, TermKind::phrase},
    {"edited_words", &EditTerms::edited, TermKind::word},
    {"nearby_text", &EditTerms::nearby, TermKind::text_word},
    {"nearby_words", &EditTerms::nearby, TermKind::word},
});

struct SharedTerm {
    std::size_t position;  ///< Among the edit's terms.
    std::string_view text; ///< In the test.
};

std::vector<SharedTerm> find_shared_terms(const std::vector<Term>& edit_terms, const std::vector<Term>& test_terms) {
    std::vector<SharedTerm> shared;
    auto term = test_terms.begin();
    for (std::size_t position = 0; position < edit_terms.size() && term != test_terms.end(); ++position) {
        while (term != test_terms.end() && *term < edit_terms[position])
            ++term;
        if (term != test_terms.end() && *term == edit_terms[position])
            shared.push_back({position, term->text});
    }
    return shared;
}

/// The longest span that overlapping pieces of one text make.
std::string_view find_longest_span(std::vector<std::string_view> pieces) {
    std::ranges::sort(pieces, [](auto one, auto other) { return one.data() < other.data(); });
    std::string_view longest;
    std::string_view span;
    for (const std::string_view piece : pieces) {
        const bool continues = !span.empty() && piece.data() < span.data() + span.size();
        span = continues ? get_text_span(span, piece) : piece;
        longest = span.size() > longest.size() ? span : longest;
    }
    return longest;
}

/// A cosine in which a term weighs more the fewer candidates have it. Only rare terms are given as a reason.
void add_overlap(const Overlap& overlap, const EditTerms& edit, const std::vector<const TestText*>& texts,
                 FeatureMatrix& matrix) {
    // These keep a match of one term between two tiny texts from looking perfect.
    constexpr float edit_padding = 4;
    constexpr float test_padding = 3;
    constexpr std::size_t min_reason_term_length = 4;
    const std::vector<Term>& requested = (edit.*overlap.part).of(overlap.kind);
    std::vector<std::vector<SharedTerm>> shared;
    std::vector<std::size_t> test_counts(requested.size());
    for (const TestText* text : texts)
        for (const SharedTerm& term :
             shared.emplace_back(find_shared_terms(requested, (text->*overlap.field).of(overlap.kind))))
            ++test_counts[term.position];
    const auto compute_weight = [&](std::size_t count) {
        const float rarity =
            count == 0 ? 0 : std::log(static_cast<float>(texts.size() + 1) / static_cast<float>(count));
        return rarity * rarity;
    };
    float edit_size = edit_padding;
    for (const std::size_t count : test_counts)
        edit_size += compute_weight(count);

    for (std::size_t row = 0; row < texts.size(); ++row) {
        float sum = 0;
        std::vector<std::string_view> rare;
        for (const SharedTerm& term : shared[row]) {
            sum += compute_weight(test_counts[term.position]);
            const bool is_short = overlap.kind != TermKind::literal && term.text.size() < min_reason_term_length;
            if (!is_short && test_counts[term.position] <= 1 + texts.size() / 4)
                rare.push_back(term.text);
        }
        const auto test_size = static_cast<float>((texts[row]->*overlap.field).of(overlap.kind).size()) + test_padding;
        matrix.add(matrix.get_candidates()[row].test, overlap.signal, sum / std::sqrt(edit_size * test_size),
                   {.detail = find_longest_span(std::move(rare))});
    }
}

bool has_any_word(const Terms& terms, const std::vector<Word>& words) {
    const std::vector<Term>& present = terms.of(TermKind::word);
    return std::ranges::any_of(words,
                               [&](const Word& word) { return std::ranges::binary_search(present, Term{word.stem}); });
}

} // namespace

const TestText& TextSignals::get_text(TestNumber test) {
    const auto [entry, is_new] = m_texts.try_emplace(test);
    TestText& text = entry->second;
    if (is_new) {
        const UnitRef unit_ref = m_index.get_test_ref(test);
        const LexicalToken name{LexicalToken::Kind::name, unit_ref.unit()->own_name()};
        text = {Terms(m_reader.read_tokens(unit_ref)), Terms({&name, 1})};
        text.body.remove_duplicates();
        text.name.remove_duplicates();
    }
    return text;
}

void TextSignals::add(ChangedUnits changed_units, FeatureMatrix& matrix) {
    static const std::vector<Word> raising = split_words("throw raise exception error panic");
    static const std::vector<Word> expecting = split_words("throw thrown raise exception error panic fail catch");
    const EditTerms edit = merge_terms(changed_units);
    std::vector<const TestText*> texts;
    for (const CandidateRow& row : matrix.get_candidates())
        texts.push_back(&get_text(row.test));
    for (const Overlap& overlap : overlaps)
        add_overlap(overlap, edit, texts, matrix);

    const bool edits_error = has_any_word(edit.edited, raising);
    for (std::size_t row = 0; row < texts.size(); ++row) {
        const TestNumber test = matrix.get_candidates()[row].test;
        matrix.add(test, "literals", static_cast<float>(texts[row]->body.of(TermKind::literal).size()));
        if (edits_error && has_any_word(texts[row]->body, expecting))
            matrix.add(test, "edited_error", 1);
    }
}

} // namespace whichtests
