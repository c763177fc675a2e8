#pragma once

#include "util/hash.h"

#include <string>
#include <string_view>

/// The values of literals, free of the spellings that formatters choose between.
namespace whichtests {

struct StringParts {
    std::string prefix{}; ///< Such as Python's `rb`, in lower case. Empty where it changes nothing.
    std::string_view content;
    bool raw = false; ///< A backslash is a backslash.
};

StringParts split_string(std::string_view literal);
/// Adds a piece of a literal, with LF for CRLF and, unless it is raw, plain quotes for escaped ones.
void append_content(std::string& value, std::string_view piece, const StringParts& literal);
/// The text of a name that may be quoted, like a test's title or a module's path.
std::string unquote(std::string_view text);
/// The value of a text block: without the indentation that its lines share.
std::string strip_indentation(std::string_view content);
/// The value of text between JSX tags.
std::string normalize_markup(std::string_view text);
/// The `>>>` examples of a docstring, with their output.
std::string extract_doctests(std::string_view docstring);
/// Equal for docstrings that differ only in their quotes and their common indentation.
Hash hash_docstring(std::string_view literal);
/// Equal for `1.50`, `1.5` and `1.5e0`, and for `0XFF` and `0xff`.
Hash hash_number(std::string_view literal);

} // namespace whichtests
