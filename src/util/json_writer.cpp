#include "util/json_writer.h"

#include "util/encoding.h"
#include "util/text.h"

#include <boost/json/serialize.hpp>

#include <algorithm>
#include <cmath>
#include <format>

namespace whichtests {

void JsonWriter::write_token(std::string_view token) {
    if (!m_text.empty() && !std::string_view("{[:").contains(m_text.back()))
        m_text += ',';
    m_text += token;
}

JsonWriter& JsonWriter::key(std::string_view name) {
    value(name);
    m_text += ':';
    return *this;
}

void JsonWriter::value(std::string_view text) {
    const auto is_literal = [](char byte) { return byte > '#' ? byte < 0x7F && byte != '\\' : byte == ' '; };
    if (std::ranges::all_of(text, is_literal)) {
        write_token("\"");
        m_text.append(text) += '"';
        return;
    }
    // JSON allows two more things that a terminal or a CI log would interpret: the C1 controls, and `##[`.
    const std::string quoted = boost::json::serialize(boost::json::string_view(to_valid_utf8(text)));
    std::string escaped = replace_all(replace_all(quoted, "##[", "##\\u005b"), "##vso[", "##vso\\u005b");
    for (std::size_t index = escaped.find('\xC2'); index != std::string::npos; index = escaped.find('\xC2', index + 1))
        if (const auto next = static_cast<unsigned char>(escaped[index + 1]); next < 0xA0)
            escaped.replace(index, 2, std::format("\\u{:04x}", next));
    write_token(escaped);
}

void JsonWriter::value(const std::vector<std::string>& texts) {
    array([&] {
        for (const std::string& item : texts)
            value(item);
    });
}

void JsonWriter::value(double number) {
    if (!std::isfinite(number))
        return null();
    const std::string digits = std::format("{:.6f}", number);
    write_token(std::string_view(digits).substr(0, std::max(digits.find_last_not_of('0'), digits.find('.') + 1) + 1));
}

} // namespace whichtests
