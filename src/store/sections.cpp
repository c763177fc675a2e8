#include "store/sections.h"

#include "util/error.h"

#include <format>

namespace whichtests {

std::vector<EncodedSection> split_sections(std::string_view bytes) {
    if (!bytes.starts_with(sections_marker))
        return {{0, bytes}};
    ByteReader reader(bytes.substr(sections_marker.size()));
    std::vector<EncodedSection> sections;
    while (sections.empty() || !reader.is_at_end()) {
        const std::uint64_t tag = reader.read_varint();
        if (sections.empty() ? tag != 0 : tag <= sections.back().tag)
            throw Error(std::format("section {} is out of order", tag));
        sections.push_back({tag, reader.read_string()});
    }
    return sections;
}

} // namespace whichtests
