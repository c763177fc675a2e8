#pragma once

#include <string_view>

/// Classifies the tokens of C and C++.
namespace whichtests {

bool is_type_keyword(std::string_view token);
/// A keyword that another word may follow in a declaration, and that is no type.
bool is_specifier(std::string_view token);
bool is_operator_keyword(std::string_view token);
bool is_statement_keyword(std::string_view token);
/// An identifier that is no keyword.
bool is_name(std::string_view token);
/// A name that may stand for an attribute: `MY_API`, `_In_` or `__must_check`.
bool is_attribute_name(std::string_view token);
bool is_string(std::string_view token);

} // namespace whichtests
