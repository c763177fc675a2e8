#include "report/escaping.h"

#include "util/encoding.h"
#include "util/text.h"

#include <format>

#include <cctype>

namespace whichtests {

std::string to_single_line(std::string_view text) {
    const std::string valid = to_valid_utf8(text);
    std::string line;
    for (std::size_t at = 0; at < valid.size(); ++at) {
        const auto byte = static_cast<unsigned char>(valid[at]);
        const bool is_wide_control = byte == 0xC2 && static_cast<unsigned char>(valid[at + 1]) < 0xA0;
        line += byte < 0x20 || byte == 0x7F || is_wide_control ? ' ' : valid[at];
        at += is_wide_control ? 1 : 0;
    }
    return line;
}

std::string truncate_text(std::string_view text, std::size_t limit) {
    std::size_t characters = 0;
    std::size_t last_start = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if ((static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U)
            continue;
        if (++characters > limit)
            return std::string(text.substr(0, last_start)) + "…";
        last_start = at;
    }
    return std::string(text);
}

std::string escape_markup(std::string_view text) {
    std::string escaped;
    // XML forbids U+FFFE and U+FFFF even as references.
    for (const char character :
         replace_all(replace_all(to_single_line(text), "\xEF\xBF\xBE", " "), "\xEF\xBF\xBF", " ")) {
        if (std::string_view("&<>\"'").find(character) == std::string_view::npos)
            escaped += character;
        else
            escaped += std::format("&#{};", static_cast<int>(character));
    }
    return escaped;
}

std::string encode_percent(std::string_view bytes) {
    std::string encoded;
    for (const char character : bytes) {
        const auto byte = static_cast<unsigned char>(character);
        if ((byte < 0x80 && std::isalnum(byte) != 0) ||
            std::string_view("/-._~").find(character) != std::string_view::npos)
            encoded += character;
        else
            encoded += std::format("%{:02X}", byte);
    }
    return encoded;
}

} // namespace whichtests
