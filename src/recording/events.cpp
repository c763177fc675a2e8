#include "recording/events.h"

#include "util/error.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <format>
#include <ranges>
#include <stdexcept>

namespace whichtests {
namespace {

constexpr std::string_view escaped_characters = "\t\n\r\\";
constexpr std::string_view escape_letters = "tnr\\";

std::string unescape_field(std::string_view field) {
    if (!field.contains('\\'))
        return std::string(field);
    std::string text;
    for (std::size_t offset = 0; offset < field.size(); ++offset) {
        const bool is_escape = field[offset] == '\\' && offset + 1 < field.size();
        const char character = field[is_escape ? ++offset : offset];
        const auto index = is_escape ? escape_letters.find(character) : std::string_view::npos;
        text += index == std::string_view::npos ? character : escaped_characters[index];
    }
    return text;
}

std::uint32_t parse_event_number(std::string_view digits) {
    const auto value = parse_integer(digits);
    if (!value || *value < 0)
        throw std::invalid_argument("not a non-negative integer");
    return static_cast<std::uint32_t>(*value);
}

Outcome parse_event_outcome(std::string_view text) {
    if (text == "skipped")
        return Outcome::skipped;
    return text == "passed" ? Outcome::passed : Outcome::failed;
}

/// Parses the records of one events file. A missing or malformed field throws std::logic_error.
class EventParser {
public:
    explicit EventParser(Recording& recording) : m_recording(recording), m_process(recording.add_process()) {}

    void parse_record(std::string_view line) {
        m_fields = split(line, '\t');
        const auto kind = m_fields.front();
        if (kind == "code")
            m_locations[parse_event_number(m_fields.at(1))] = parse_location();
        else if (kind == "broken")
            m_recording.broken_files.insert(get_text(1));
        else if (kind == "note")
            m_recording.notes.insert(get_text(1));
        else if (kind == "complete")
            m_recording.is_complete = true;
        else if (kind == "found" || kind == "filtered" || kind == "cases" || kind == "start" || kind == "end")
            parse_test_event(kind, m_recording.get_test(get_text(1)));
        else if (kind == "state-write" || kind == "state-read")
            m_recording.state_accesses.push_back({m_process, parse_scope(1), get_text(2), kind == "state-write"});
        else
            parse_scope_event(kind);
    }

private:
    std::string get_text(std::size_t index) const { return unescape_field(m_fields.at(index)); }
    std::string get_optional_text(std::size_t index) const { return index < m_fields.size() ? get_text(index) : ""; }

    ScopeIndex parse_scope(std::size_t index) {
        return m_fields.at(index) == "process" ? m_process : m_recording.intern_scope(get_text(index));
    }

    /// Parses PATH LINE NAME [HINT], from the third field on.
    LocationIndex parse_location() {
        const auto position = split(m_fields.at(3), ':');
        const bool has_column = position.size() > 1;
        return m_recording.intern_location(
            {.path = get_text(2),
             .line = parse_event_number(position.front()),
             .column = has_column ? std::optional(parse_event_number(position[1])) : std::nullopt,
             .end_line = has_column ? parse_event_number(position.at(2)) : 0,
             .name = get_optional_text(4),
             .hint = get_optional_text(5)});
    }

    void parse_scope_event(std::string_view kind) {
        RecordedScope& scope = m_recording.scopes[parse_scope(1)];
        if (kind == "hit" || kind == "type") {
            for (const auto number : m_fields | std::views::drop(2))
                (kind == "hit" ? scope.hits : scope.types).push_back(m_locations.at(parse_event_number(number)));
        } else if (kind == "load") {
            scope.loads.push_back(m_recording.intern_location({.path = get_text(2), .hint = get_optional_text(3)}));
        } else if (kind == "read" || kind == "list") {
            (kind == "read" ? scope.reads : scope.listings).push_back(get_text(2));
        } else if (kind == "exists") {
            scope.existence_checks.push_back(get_text(2));
        } else if (kind == "variable" || kind == "package") {
            (kind == "variable" ? scope.variables : scope.packages).push_back(get_text(2));
        } else if (kind == "use") {
            scope.uses.push_back(parse_scope(2));
        } else if (kind == "blind" || kind == "watched") {
            (kind == "blind" ? scope.has_untraced_process : scope.is_traced) = true;
        } else if (kind == "spawn") {
            auto& spawn = scope.spawns.emplace_back(parse_scope(2), get_text(3));
            for (const auto argument : m_fields | std::views::drop(4))
                spawn.arguments.push_back(unescape_field(argument));
        } else {
            throw std::invalid_argument("unknown event");
        }
    }

    void parse_test_event(std::string_view kind, RecordedTest& test) {
        if (kind == "found") {
            test.location = parse_location();
        } else if (kind == "filtered") {
            test.is_filtered = true;
        } else if (kind == "cases") {
            test.case_count = std::max<std::size_t>(test.case_count, parse_event_number(m_fields.at(2)));
        } else if (kind == "start") {
            ++test.start_count;
        } else {
            test.add_result(parse_event_outcome(m_fields.at(2)), parse_number(m_fields.at(3)).value_or(0));
            m_recording.scopes[test.scope].uses.push_back(m_process);
        }
    }

    Recording& m_recording;
    ScopeIndex m_process;
    std::vector<std::string_view> m_fields;
    std::unordered_map<std::uint32_t, LocationIndex> m_locations; ///< By the N of `code` records.
};

} // namespace

std::string format_record(std::initializer_list<std::string_view> fields) {
    std::string line;
    for (const auto field : fields) {
        for (const char character : field) {
            const auto index = escaped_characters.find(character);
            if (index != std::string_view::npos)
                line += '\\';
            line += index == std::string_view::npos ? character : escape_letters[index];
        }
        line += '\t';
    }
    line.back() = '\n';
    return line;
}

void consume_event_files(const std::string& directory, Recording& recording) {
    for (const auto& name : list_directory(directory)) {
        if (!name.ends_with(".events"))
            continue;
        const auto text = read_file(join_path(directory, name));
        remove_path(join_path(directory, name));
        EventParser parser(recording);
        for (const auto line : split_lines(std::string_view(text).substr(0, text.rfind('\n') + 1))) {
            try {
                if (!line.empty())
                    parser.parse_record(line);
            } catch (const std::logic_error&) {
                throw Error(std::format("a recorder wrote a malformed event: {}", line.substr(0, 200)),
                            "Nothing was stored. Check that the temporary directory has free space, and run again.");
            }
        }
    }
}

} // namespace whichtests
