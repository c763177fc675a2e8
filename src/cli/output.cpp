#include "cli/output.h"

#include "util/paths.h"

namespace whichtests {

std::string make_json_document(const std::function<void(JsonWriter&)>& fields) {
    JsonWriter json;
    json.object([&] {
        json.field("schema", 1);
        fields(json);
    });
    return std::string(json.text()) + '\n';
}

void print_json(const Terminal& terminal, const std::function<void(JsonWriter&)>& fields) {
    terminal.write(make_json_document(fields));
}

void write_unit(JsonWriter& json, const UnitRef& ref) {
    const Unit* unit = ref.unit();
    json.field("path", ref.path());
    json.field("name", format_unit_name(ref));
    json.field("line", unit != nullptr ? unit->line : 1);
    json.field("end_line", unit != nullptr ? unit->end_line : 1);
}

std::string format_location(const UnitRef& ref) {
    return ref.unit() != nullptr ? ref.path() + ":" + std::to_string(ref.unit()->line) : ref.path();
}

std::string format_unit_name(const UnitRef& ref) {
    return ref.unit() != nullptr ? ref.unit()->name : std::string(get_file_name(ref.path()));
}

} // namespace whichtests
