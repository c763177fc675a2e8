#pragma once

#include <string>
#include <string_view>

namespace whichtests {

/// A regular expression that matches just this text, in any common dialect.
inline std::string escape_regex(std::string_view text) {
    std::string pattern;
    for (const char character : text) {
        if (std::string_view("\\^$.|?*+()[]{}").find(character) != std::string_view::npos)
            pattern += '\\';
        pattern += character;
    }
    return pattern;
}

} // namespace whichtests
