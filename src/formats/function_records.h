#pragma once

#include "formats/tool_report.h"

namespace whichtests {

/// The name that a function has in its source: "total" for "int shop::Cart::total<T>(int)" and for "lambda$total$0".
/// Empty if the record's name is mangled or says no such thing.
std::string_view get_plain_name(const FunctionRecord& record);

/// Whether a record has a unit's name, plain or mangled.
bool has_unit_name(const FunctionRecord& record, const Unit& unit);

/// Whether a record has no name, or one that a compiler gives to lambdas.
bool is_anonymous(const FunctionRecord& record);

/// Whether a record stands for code that runs when a file or class is set up, which V8 lists among the functions.
bool is_synthetic(const FunctionRecord& record);

} // namespace whichtests
