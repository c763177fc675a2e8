#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace whichtests {

/// Converts a stream of bytes to UTF-8 with iconv. Invalid sequences become U+FFFD.
class TextDecoder {
public:
    /// Throws an Error if iconv does not support `encoding`.
    explicit TextDecoder(const std::string& encoding);
    /// Returns the text of the next `chunk`. A character that it ends within is completed by the next call.
    std::string decode(std::string_view chunk);

private:
    std::unique_ptr<void, int (*)(void*)> m_converter;
    std::size_t m_code_unit_size;
    std::string m_pending;
};

constexpr std::string_view utf8_byte_order_mark = "\xEF\xBB\xBF";
bool has_utf16_byte_order_mark(std::string_view bytes);

/// Drops a byte order mark, and converts UTF-16 that has one to UTF-8. Other bytes are returned unchanged.
std::string decode_text(std::string bytes);
/// Bytes that are not UTF-8 become U+FFFD.
std::string to_valid_utf8(std::string_view bytes);

} // namespace whichtests
