#include "syntax/unchanged_runs.h"

#include "syntax/trivia.h"
#include "syntax/words.h"
#include "util/text.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace whichtests {
namespace {

class RunFinder {
public:
    RunFinder(const LanguageTraits& language, const Outline& old_outline, std::string_view old_text,
              std::string_view text)
        : m_language(language), m_is_context_free(has_context_free_members(language)), m_units(old_outline.units),
          m_old(old_text), m_new(text), m_search_budget(text.size() * 128) {}

    std::vector<UnchangedRun> find() {
        std::vector<std::uint32_t> open; // The units around the present one.
        for (std::uint32_t index = 0; index <= m_units.size();) {
            const bool may_extend =
                index < m_units.size() && (open.empty() || m_units[index].begin < m_units[open.back()].end);
            if (m_is_in_run && may_extend && extend(index)) {
                index = m_runs.back().members.back().stop;
                continue;
            }
            if (std::exchange(m_is_in_run, false) && has_only_large_types(m_runs.back())) {
                index = m_runs.back().members.front().unit;
                m_runs.pop_back();
            } else if (index < m_units.size()) {
                while (!open.empty() && m_units[open.back()].end <= m_units[index].begin)
                    open.pop_back();
                m_is_in_run = start(index);
            }
            if (!m_is_in_run)
                open.push_back(index);
            index = m_is_in_run ? m_runs.back().members.back().stop : index + 1;
        }
        return std::move(m_runs);
    }

private:
    std::string_view get_text(const Unit& unit) const { return m_old.substr(unit.begin, unit.end - unit.begin); }
    TextPosition cursor() const { return m_runs.empty() ? TextPosition{} : m_runs.back().end; }
    std::uint32_t old_cursor() const { return m_runs.empty() ? 0 : m_units[m_runs.back().members.back().unit].end; }
    static bool can_be_cut(const Unit& unit) { return unit.has(UnitFlag::detached) && !unit.has(UnitFlag::package); }

    /// One member of each run is parsed, so it is cheaper to look for runs within these.
    bool has_only_large_types(const UnchangedRun& run) const {
        constexpr std::size_t large = 512;
        return std::ranges::all_of(run.members, [&](const UnchangedMember& member) {
            return member.stop > member.unit + 1 && get_text(m_units[member.unit]).size() > large;
        });
    }

    bool extend(std::uint32_t index) {
        const Unit& previous = m_units[m_runs.back().members.back().unit];
        const Unit& unit = m_units[index];
        if (!can_be_cut(unit) || skip_trivia(m_language, m_old, previous.end) != unit.begin)
            return false;
        const TextPosition from = cursor();
        const std::string_view with_gap = m_old.substr(previous.end, unit.end - previous.end);
        TextPosition begin{from.offset + unit.begin - previous.end, from.line + unit.line - previous.end_line};
        if (!m_new.substr(from.offset).starts_with(with_gap)) {
            begin = advance_position(m_new, from, skip_trivia(m_language, m_new, from.offset));
            if (!m_is_context_free || !m_new.substr(begin.offset).starts_with(get_text(unit)))
                return false;
        }
        if (!has_same_continuation(unit, begin.offset))
            return false;
        add(index, begin);
        return true;
    }

    bool start(std::uint32_t index) {
        const Unit& unit = m_units[index];
        const std::optional<std::uint32_t> offset = search(unit);
        if (!offset || !has_same_continuation(unit, *offset))
            return false;
        const TextPosition begin = advance_position(m_new, cursor(), *offset);
        m_runs.emplace_back();
        add(index, begin);
        return true;
    }

    void add(std::uint32_t index, TextPosition begin) {
        const Unit& unit = m_units[index];
        std::uint32_t stop = index + 1;
        while (stop < m_units.size() && m_units[stop].begin < unit.end)
            ++stop;
        m_runs.back().members.push_back({index, stop, begin});
        m_runs.back().end = {begin.offset + unit.end - unit.begin, begin.line + unit.end_line - unit.line};
    }

    /// Finds a unit with the whitespace before it and the byte before those, which shows that it has kept its
    /// indentation and gained no annotation. It does not look far ahead, lest one member that moved make it pass over
    /// many.
    std::optional<std::uint32_t> search(const Unit& unit) {
        if (!can_be_cut(unit) || (!m_is_context_free && may_continue_another(unit)))
            return std::nullopt;
        std::uint32_t lead = unit.begin;
        while (lead > 0 && is_whitespace(m_old[lead - 1]))
            --lead;
        const std::string_view before = m_old.substr(0, unit.begin).substr(lead > 0 ? lead - 1 : 0);
        constexpr std::size_t search_margin = 2048;
        const std::size_t from = cursor().offset;
        const std::size_t old_rest = m_old.size() - old_cursor();
        const std::size_t growth = std::max(m_new.size() - from, old_rest) - old_rest;
        const std::string_view window =
            m_new.substr(0, from + 2 * std::size_t{unit.end - old_cursor()} + growth + search_margin);
        for (std::size_t at = from; m_search_budget > 0; ++at) {
            const std::size_t found = window.find(get_text(unit), at);
            m_search_budget -= std::min(m_search_budget, std::min(found, window.size()) - at + unit.end - unit.begin);
            if (found == std::string_view::npos)
                break;
            if (window.substr(0, found).ends_with(before) && (lead > 0 || found == before.size()))
                return static_cast<std::uint32_t>(found);
            at = found;
        }
        return std::nullopt;
    }

    /// Where line breaks end statements, `(x)` on a line of its own may call what the line before it holds.
    bool may_continue_another(const Unit& unit) const {
        const char first = m_old[unit.begin];
        return unit.kind == UnitKind::statement || unit.kind == UnitKind::constructor ||
               !(is_word_byte(first) || first == '@' || first == '#');
    }

    /// What follows a unit can continue it, unless it starts as it did: with the same whitespace, comments and word.
    bool has_same_continuation(const Unit& unit, std::uint32_t begin) const {
        if (m_is_context_free)
            return true;
        const std::string_view rest = m_new.substr(begin + unit.end - unit.begin);
        const std::uint32_t next = skip_trivia(m_language, m_old, unit.end);
        if (next == m_old.size())
            return rest == m_old.substr(unit.end);
        // Other punctuation depends on the member before it: a `;` ends some kinds, and `(one)` is no group of members.
        return (is_word_byte(m_old[next]) || contains("}@#\"", m_old.substr(next, 1))) &&
               rest.starts_with(
                   m_old.substr(unit.end, next - unit.end + get_leading_word(m_old.substr(next)).size() + 1));
    }

    const LanguageTraits& m_language;
    const bool m_is_context_free;
    const std::vector<Unit>& m_units;
    std::string_view m_old;
    std::string_view m_new;
    std::size_t m_search_budget; ///< Keeps the work linear where nearly all members changed.
    bool m_is_in_run = false;    ///< The last run ends just before the present unit.
    std::vector<UnchangedRun> m_runs;
};

} // namespace

TextPosition advance_position(std::string_view text, TextPosition from, std::uint32_t offset) {
    const std::string_view between = text.substr(from.offset, offset - from.offset);
    return {offset, from.line + static_cast<std::uint32_t>(std::ranges::count(between, '\n'))};
}

std::vector<UnchangedRun> find_unchanged_runs(const LanguageTraits& language, const Outline& old_outline,
                                              std::string_view old_text, std::string_view text) {
    return RunFinder(language, old_outline, old_text, text).find();
}

} // namespace whichtests
