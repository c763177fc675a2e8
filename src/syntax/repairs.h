#pragma once

#include <string>
#include <string_view>

/// Valid code that a grammar has no place for is rewritten for the parser, to a text of the same length. Tokens are
/// still read from the real text, so a wrong guess costs a syntax error and never hides a change. Each guess looks at
/// nearby tokens only.
namespace whichtests {

/// Turns macros such as those of `class MY_API Cart` and `int count GUARDED_BY(lock);` into comments, and so the
/// directives within an expression or a header.
std::string repair_c(std::string_view text);
std::string repair_cpp(std::string_view text);
/// Does the same for directives, and renames contextual keywords that are used as identifiers.
std::string repair_csharp(std::string_view text);

} // namespace whichtests
