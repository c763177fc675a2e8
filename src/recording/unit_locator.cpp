#include "recording/unit_locator.h"

#include "util/text.h"

#include <algorithm>
#include <functional>

namespace whichtests {
namespace {

using UnitIndexes = std::vector<std::uint32_t>;

template <class Predicate>
UnitIndexes find_units(const Outline& outline, const Predicate& predicate) {
    UnitIndexes indexes;
    for (std::uint32_t index = 0; index < outline.units.size(); ++index)
        if (predicate(outline.units[index]))
            indexes.push_back(index);
    return indexes;
}

bool contains_line(const Unit& unit, std::uint32_t line) {
    return unit.line <= line && line <= unit.end_line;
}

bool is_anonymous_name(std::string_view name) {
    return name.empty() || name == "<lambda>" || name.starts_with("lambda$");
}

bool is_named(const Unit& unit, std::string_view name) {
    if (name == "<init>")
        return unit.kind == UnitKind::constructor;
    if (name.starts_with("lambda$"))
        name = split(name, '$')[1];
    const bool ends_alike = unit.name.size() > name.size() && unit.name.ends_with(name);
    return unit.name == name || unit.symbol == make_symbol(name) ||
           (ends_alike && unit.name[unit.name.size() - name.size() - 1] == '.');
}

/// Code in a function's header, such as a decorator's argument, runs even if the function is never called.
bool implies_execution(const Unit& unit, std::uint32_t line) {
    return !unit.is_function() || line >= std::min(unit.body_line, unit.end_line);
}

/// Removes the units that contain another listed unit. Units are sorted by position, each before its members.
void keep_innermost(const Outline& outline, UnitIndexes& indexes) {
    UnitIndexes innermost;
    for (const auto index : indexes) {
        while (!innermost.empty() && outline.units[innermost.back()].end >= outline.units[index].end)
            innermost.pop_back();
        innermost.push_back(index);
    }
    indexes = std::move(innermost);
}

UnitIndexes find_units_by_offset(const Outline& outline, std::size_t offset, std::uint32_t end_line) {
    auto indexes = find_units(outline, [&](const Unit& unit) { return unit.begin <= offset && offset < unit.end; });
    keep_innermost(outline, indexes);
    std::erase_if(indexes, [&](std::uint32_t index) { return !implies_execution(outline.units[index], end_line); });
    return indexes;
}

/// For code that is not a unit itself.
LocatedUnits find_enclosing_units(const Outline& outline, const CodeLocation& location) {
    auto indexes = find_units(outline, [&](const Unit& unit) { return contains_line(unit, location.line); });
    keep_innermost(outline, indexes);
    const bool is_only_unit = indexes.size() == 1;
    const bool is_anonymous = is_anonymous_name(location.name);
    bool is_ambiguous = false;
    std::erase_if(indexes, [&](std::uint32_t index) {
        const auto& unit = outline.units[index];
        if (!unit.is_function())
            return !is_anonymous && unit.kind != UnitKind::statement;
        if (!implies_execution(unit, location.line) || (!is_anonymous && location.line == unit.line))
            return true;
        // A lambda on a line that has both header and body may be a default argument, which runs at the definition.
        const bool may_be_default = is_anonymous && unit.required_parameters < unit.parameters.size() &&
                                    (location.line == unit.line || unit.body_line == unit.end_line);
        is_ambiguous |= !is_only_unit || may_be_default;
        return false;
    });
    return {indexes, is_ambiguous};
}

/// Returns the byte length of the first `count` UTF-16 units of UTF-8 `text`.
std::size_t count_utf8_bytes(std::string_view text, std::uint32_t count) {
    std::size_t offset = 0;
    for (std::uint32_t seen = 0; seen < count && offset < text.size();) {
        const auto lead = static_cast<unsigned char>(text[offset++]);
        seen += lead >= 0xF0 ? 2 : 1;
        while (lead >= 0xC0 && offset < text.size() && (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80)
            ++offset;
    }
    return offset;
}

} // namespace

LocatedUnits UnitLocator::locate_units(FileId file, const CodeLocation& location) {
    const auto& outline = m_snapshot.version(file)->outline;
    if (const auto offset = get_offset(file, location))
        return {find_units_by_offset(*outline, *offset, location.end_line)};
    auto named = find_units(*outline, [&](const Unit& unit) {
        return unit.is_function() && (location.line == 0 || contains_line(unit, location.line)) &&
               !location.name.empty() && is_named(unit, location.name);
    });
    const auto is_exact = [&](std::uint32_t index) { return outline->units[index].name == location.name; };
    if (std::ranges::any_of(named, is_exact))
        std::erase_if(named, std::not_fn(is_exact));
    keep_innermost(*outline, named);
    return named.empty() ? find_enclosing_units(*outline, location) : LocatedUnits{named, named.size() > 1};
}

std::vector<std::uint32_t> UnitLocator::locate_closures(UnitId id, const CodeLocation& location) {
    const Unit& unit = *m_snapshot.get_unit(id).unit();
    if (unit.closures.empty() || location.line < unit.line)
        return {};
    const auto offset = get_offset(id.file, location);
    const std::uint32_t line = location.line - unit.line;
    UnitIndexes innermost;
    UnitIndexes on_line;
    for (std::uint32_t index = 0; index < unit.closures.size(); ++index) {
        const Closure& closure = unit.closures[index];
        if (offset ? unit.begin + closure.begin <= *offset && *offset < unit.begin + closure.end
                   : closure.line <= line && line <= closure.end_line)
            innermost = {index};
        if ((closure.line <= line && line <= closure.body_line) || (!offset && line == closure.end_line))
            on_line.push_back(index);
    }
    if (offset && !innermost.empty() && std::ranges::contains(on_line, innermost.front()))
        return innermost;
    const bool is_unit_itself =
        offset ? innermost.empty() && (line == 0 || location.line < unit.body_line)
               : !is_anonymous_name(location.name) && is_named(unit, location.name) && location.line <= unit.body_line;
    // A source map can put the start of a closure just before it.
    return is_unit_itself ? UnitIndexes() : on_line.empty() ? innermost : on_line;
}

std::vector<std::uint32_t> UnitLocator::locate_types(FileId file, const CodeLocation& location) const {
    const Outline& outline = *m_snapshot.version(file)->outline;
    if (location.name == "<module>")
        return find_units(outline, [](const Unit& unit) { return unit.kind == UnitKind::field && unit.parent < 0; });
    const auto name = replace_all(location.name, "$", ".");
    auto indexes = find_units(outline, [&](const Unit& unit) {
        return unit.kind == UnitKind::type && (location.line == 0 || contains_line(unit, location.line)) &&
               (is_named(unit, location.name) || is_named(unit, name));
    });
    if (indexes.empty()) {
        indexes = find_units(outline, [&](const Unit& unit) { return contains_line(unit, location.line); });
        keep_innermost(outline, indexes);
    }
    return indexes;
}

std::optional<std::size_t> UnitLocator::get_offset(FileId file, const CodeLocation& location) {
    if (!location.column || location.line == 0)
        return std::nullopt;
    const auto [entry, added] = m_texts.try_emplace(file);
    auto& [content, line_starts] = entry->second;
    if (added) {
        content = m_snapshot.text(file).value_or("");
        for (const auto line : split_lines(content))
            line_starts.push_back(static_cast<std::size_t>(line.data() - content.data()));
    }
    if (location.line > line_starts.size())
        return std::nullopt;
    const auto start = line_starts[location.line - 1];
    return start + count_utf8_bytes(std::string_view(content).substr(start), *location.column);
}

} // namespace whichtests
