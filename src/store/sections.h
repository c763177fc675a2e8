#pragma once

#include "util/bytes.h"

#include <algorithm>
#include <vector>

/// The container of format 2: a marker, then sections, each a varint tag, a varint length and its data.
///
/// Section 0 has the layout of format 1, so bytes without the marker are read as section 0 alone.
/// A reader skips a section whose tag it does not know. An odd tag says that the section holds dependencies, without
/// which a pass must not be used to skip a test. A section never refers to another object, which an older `gc` would
/// delete.
namespace whichtests {

template <class Value, class DecodedValue = Value>
struct Section {
    std::uint32_t tag;
    /// Writes nothing to omit the section.
    void (*write)(ByteWriter&, const Value&);
    void (*read)(ByteReader&, DecodedValue&);
};

struct EncodedSection {
    std::uint64_t tag;
    std::string_view data;
};

/// A non-canonical varint, which format 1 never starts with.
constexpr std::string_view sections_marker("\x80\0", 2);

/// Throws an Error unless the tags start at 0 and ascend.
std::vector<EncodedSection> split_sections(std::string_view bytes);

/// `sections` must be sorted by tag.
std::string encode_sections(const auto& sections, const auto& value) {
    ByteWriter writer;
    writer.write_bytes(sections_marker);
    for (const auto& section : sections) {
        ByteWriter section_writer;
        section.write(section_writer, value);
        if (const std::string data = section_writer.take_bytes(); !data.empty()) {
            writer.write_varint(section.tag);
            writer.write_string(data);
        }
    }
    return writer.take_bytes();
}

/// Reads the known sections into `value`. Returns whether there was an unknown one that holds dependencies.
bool decode_sections(const auto& sections, std::string_view bytes, auto& value) {
    bool has_unknown_dependencies = false;
    for (const auto& [tag, data] : split_sections(bytes)) {
        ByteReader reader(data);
        const auto section = std::ranges::find_if(sections, [&](const auto& known) { return known.tag == tag; });
        if (section != sections.end())
            section->read(reader, value);
        else
            has_unknown_dependencies |= tag % 2 == 1;
    }
    return has_unknown_dependencies;
}

} // namespace whichtests
