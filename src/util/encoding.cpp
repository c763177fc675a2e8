#include "util/encoding.h"

#include "util/error.h"

#include <iconv.h>
#include <utf8cpp/utf8.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <format>

namespace whichtests {

TextDecoder::TextDecoder(const std::string& encoding)
    : m_converter(nullptr, iconv_close), m_code_unit_size(encoding == "UTF-16" ? 2 : 1) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        throw Error(std::format("the encoding {} is not supported", encoding), "Convert the file to UTF-8.");
    m_converter.reset(converter);
}

std::string TextDecoder::decode(std::string_view chunk) {
    m_pending += chunk;
    char* input = m_pending.data();
    std::size_t input_size = m_pending.size();
    std::string text;
    for (bool is_incomplete = false; input_size > 0 && !is_incomplete;) {
        std::array<char, 4096> buffer{};
        char* output = buffer.data();
        std::size_t output_size = buffer.size();
        const int error = iconv(m_converter.get(), &input, &input_size, &output, &output_size) == SIZE_MAX ? errno : 0;
        text.append(buffer.data(), output);
        is_incomplete = error == EINVAL;
        if (error == EILSEQ) {
            text += "\uFFFD";
            input += m_code_unit_size;
            input_size -= m_code_unit_size;
        }
    }
    m_pending.erase(0, m_pending.size() - input_size);
    return text;
}

bool has_utf16_byte_order_mark(std::string_view bytes) {
    return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

std::string decode_text(std::string bytes) {
    if (has_utf16_byte_order_mark(bytes))
        return TextDecoder("UTF-16").decode(bytes);
    if (bytes.starts_with(utf8_byte_order_mark))
        bytes.erase(0, utf8_byte_order_mark.size());
    return bytes;
}

std::string to_valid_utf8(std::string_view bytes) {
    if (utf8::is_valid(bytes.begin(), bytes.end()))
        return std::string(bytes);
    // replace_invalid() throws on a truncated sequence at the end of its input, so one byte is appended.
    const std::string padded = std::string(bytes) + ' ';
    std::string text;
    utf8::replace_invalid(padded.begin(), padded.end(), std::back_inserter(text));
    text.pop_back();
    return text;
}

} // namespace whichtests
