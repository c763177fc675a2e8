#include "syntax/reparse.h"

#include "syntax/parse.h"
#include "syntax/tree.h"
#include "syntax/unchanged_runs.h"
#include "syntax/words.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

/// How far a range of text has moved. It wraps around for a move towards the start.
struct TextShift {
    std::uint32_t bytes = 0;
    std::uint32_t lines = 0;
};

TextShift compute_shift(TextPosition from, TextPosition to) {
    return {to.offset - from.offset, to.line - from.line};
}

void shift_unit(Unit& unit, TextShift at_begin, TextShift at_end) {
    unit.begin += at_begin.bytes;
    unit.line += at_begin.lines;
    unit.body_line += at_begin.lines;
    unit.end += at_end.bytes;
    unit.end_line += at_end.lines;
}

/// The unit around another, whatever its kind.
std::optional<std::size_t> find_enclosing_unit(const std::vector<Unit>& units, std::size_t inner) {
    for (std::size_t index = inner; index-- > 0;)
        if (units[index].end >= units[inner].end)
            return index;
    return std::nullopt;
}

/// A unit's text up to the first unit within it.
std::string_view get_opening_text(const std::vector<Unit>& units, std::size_t index, std::string_view text) {
    return text.substr(units[index].begin, units[index + 1].begin - units[index].begin);
}

/// Apart from what resolve_variables() sets.
bool is_same_kind(const Unit& one, const Unit& other) {
    const std::uint32_t differing_flags =
        (one.flags ^ other.flags) & ~static_cast<std::uint32_t>(UnitFlag::keeps_state);
    return differing_flags == 0 && one.kind == other.kind && one.name == other.name && one.scope == other.scope;
}

bool is_equal_except_access(const Unit& one, const Unit& other) {
    return one.shape == other.shape && one.mentions == other.mentions;
}

class Splicer {
public:
    Splicer(const LanguageTraits& language, const Outline& old_outline, std::string_view old_text,
            std::string_view text)
        : m_language(language), m_old_outline(old_outline), m_old(old_text), m_new(text),
          m_runs(find_unchanged_runs(language, old_outline, old_text, text)) {
        std::erase_if(m_runs, [](const UnchangedRun& run) { return run.members.size() == 1; });
    }

    std::optional<Outline> splice() {
        if (m_runs.empty())
            return std::nullopt;
        cut_runs();
        m_parsed = parse_outline(m_language.name, m_reduced);
        if (!m_parsed.problem.empty() || !find_representatives())
            return std::nullopt;
        m_parsed.units = join_units();
        // The first namespace gives a file its package, and unless it comes first it may have been cut.
        if (m_parsed.package != m_old_outline.package && !m_parsed.units.front().has(UnitFlag::package))
            return std::nullopt;
        resolve_variables(m_parsed);
        return std::move(m_parsed);
    }

private:
    /// Where a run was cut, and the range of the new text that follows it.
    struct Cut {
        std::uint32_t representative = 0;       ///< In the old outline.
        std::uint32_t representative_begin = 0; ///< In the reduced text.
        std::uint32_t representative_end = 0;
        std::size_t parsed_representative = 0; ///< In the outline of the reduced text.
        TextShift shift{}; ///< From the reduced text to the new one, for what follows the representative.
    };

    void cut_runs() {
        TextPosition from;
        TextPosition end;
        for (const UnchangedRun& run : m_runs) {
            const auto get_size = [&](const UnchangedMember& member) {
                return m_old_outline.units[member.unit].end - m_old_outline.units[member.unit].begin;
            };
            const UnchangedMember& representative = *std::ranges::min_element(run.members, {}, get_size);
            m_reduced += m_new.substr(from.offset, run.members.front().begin.offset - from.offset);
            Cut& cut = m_cuts.emplace_back(Cut{representative.unit, static_cast<std::uint32_t>(m_reduced.size())});
            m_reduced += m_new.substr(representative.begin.offset, get_size(representative));
            end = advance_position(m_reduced, end, static_cast<std::uint32_t>(m_reduced.size()));
            cut.representative_end = end.offset;
            cut.shift = compute_shift(end, run.end);
            from = run.end;
        }
        m_reduced += m_new.substr(from.offset);
    }

    bool find_representatives() {
        const std::vector<Unit>& units = m_parsed.units;
        for (Cut& cut : m_cuts) {
            const auto found = std::ranges::lower_bound(units, cut.representative_begin, {}, &Unit::begin);
            cut.parsed_representative = static_cast<std::size_t>(found - units.begin());
            const Unit& before = m_old_outline.units[cut.representative];
            if (found == units.end() || found->begin != cut.representative_begin ||
                found->end != cut.representative_end || found->fingerprint != before.fingerprint ||
                !is_same_kind(*found, before) || !has_same_headers(cut))
                return false;
        }
        return true;
    }

    /// A header can make tests of some members and not of others, so the representative alone does not verify it.
    bool has_same_headers(const Cut& cut) const {
        auto old_outer = find_enclosing_unit(m_old_outline.units, cut.representative);
        auto new_outer = find_enclosing_unit(m_parsed.units, cut.parsed_representative);
        while (old_outer && new_outer) {
            const Unit& before = m_old_outline.units[*old_outer];
            const Unit& after = m_parsed.units[*new_outer];
            if (!is_same_kind(before, after) ||
                (!is_equal_except_access(before, after) && get_opening_text(m_old_outline.units, *old_outer, m_old) !=
                                                               get_opening_text(m_parsed.units, *new_outer, m_reduced)))
                return false;
            old_outer = find_enclosing_unit(m_old_outline.units, *old_outer);
            new_outer = find_enclosing_unit(m_parsed.units, *new_outer);
        }
        return !old_outer && !new_outer;
    }

    TextShift get_shift(std::uint32_t offset) const {
        const auto next = std::ranges::upper_bound(m_cuts, offset, {}, &Cut::representative_end);
        return next == m_cuts.begin() ? TextShift{} : next[-1].shift;
    }

    std::vector<Unit> join_units() {
        std::vector<Unit> units;
        units.reserve(m_old_outline.units.size() + m_parsed.units.size());
        std::vector<std::int32_t> indexes(m_parsed.units.size());
        std::size_t cut = 0;
        for (std::size_t index = 0; index < m_parsed.units.size(); ++index) {
            Unit& unit = m_parsed.units[index];
            if (cut > 0 && unit.begin < m_cuts[cut - 1].representative_end)
                continue;
            unit.parent = unit.parent < 0 ? -1 : indexes[static_cast<std::size_t>(unit.parent)];
            indexes[index] = static_cast<std::int32_t>(units.size());
            if (cut < m_cuts.size() && index == m_cuts[cut].parsed_representative) {
                for (const UnchangedMember& member : m_runs[cut++].members)
                    copy_member(member, unit.parent, units);
            } else {
                shift_unit(unit, get_shift(unit.begin), get_shift(unit.end));
                units.push_back(std::move(unit));
            }
        }
        return units;
    }

    void copy_member(const UnchangedMember& member, std::int32_t parent, std::vector<Unit>& units) const {
        const Unit& outermost = m_old_outline.units[member.unit];
        const TextShift shift = compute_shift({outermost.begin, outermost.line}, member.begin);
        const auto old_index = static_cast<std::int32_t>(member.unit);
        const auto new_index = static_cast<std::int32_t>(units.size());
        for (std::uint32_t index = member.unit; index < member.stop; ++index) {
            Unit& unit = units.emplace_back(m_old_outline.units[index]);
            shift_unit(unit, shift, shift);
            unit.parent = unit.parent < old_index ? parent : unit.parent - old_index + new_index;
        }
    }

    const LanguageTraits& m_language;
    const Outline& m_old_outline;
    std::string_view m_old;
    std::string_view m_new;
    std::vector<UnchangedRun> m_runs;
    std::string m_reduced;   ///< The new text with each run cut down to its representative.
    std::vector<Cut> m_cuts; ///< One for each run.
    Outline m_parsed;
};

} // namespace

std::optional<Outline> try_reparse(const Outline& old_outline, std::string_view old_text, std::string_view text) {
    const LanguageTraits& language = get_traits(old_outline.language);
    const std::string_view marker = language.whole_file_marker;
    if (!old_outline.problem.empty() || text.size() > max_source_bytes || language.is_component ||
        find_lone_cr(old_text) != std::string_view::npos || find_lone_cr(text) != std::string_view::npos ||
        (!marker.empty() && (contains(old_text, marker) || contains(text, marker))))
        return std::nullopt;
    return Splicer(language, old_outline, old_text, text).splice();
}

Outline reparse_outline(const Outline& old_outline, std::string_view old_text, std::string_view text) {
    if (old_text == text)
        return old_outline;
    std::optional<Outline> outline = try_reparse(old_outline, old_text, text);
    return outline ? std::move(*outline) : parse_outline(old_outline.language, text);
}

} // namespace whichtests
