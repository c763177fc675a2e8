#pragma once

#include "cli/terminal.h"
#include "model/snapshot.h"
#include "util/json_writer.h"

#include <functional>

namespace whichtests {

/// One JSON document on a line, with its `schema` and then the fields that `fields` writes.
std::string make_json_document(const std::function<void(JsonWriter&)>& fields);
void print_json(const Terminal& terminal, const std::function<void(JsonWriter&)>& fields);
/// Writes the fields `path`, `name`, `line` and `end_line`.
void write_unit(JsonWriter& json, const UnitRef& ref);
/// "src/Cart.java:12".
std::string format_location(const UnitRef& ref);
/// "Cart.total", or the name of a whole file.
std::string format_unit_name(const UnitRef& ref);

} // namespace whichtests
