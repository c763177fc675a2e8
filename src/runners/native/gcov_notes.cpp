#include "runners/native/gcov_notes.h"

#include "util/bytes.h"
#include "util/error.h"
#include "util/sorted.h"

#include <unordered_map>

namespace whichtests {
namespace {

class NotesDecoder {
public:
    GcovNotes decode(std::string_view bytes) {
        constexpr std::uint32_t function_tag = 0x01000000;
        constexpr std::uint32_t arcs_tag = 0x01430000;
        constexpr std::uint32_t lines_tag = 0x01450000;
        ByteReader input(bytes);
        read_header(input);
        while (!input.is_at_end()) {
            const std::uint32_t tag = input.read_uint32();
            if (tag == 0)
                break;
            ByteReader record(read_sized(input));
            if (tag == function_tag)
                read_function(record);
            else if (tag == arcs_tag && !m_notes.functions.empty())
                read_arcs(record, m_notes.functions.back());
            else if (tag == lines_tag && !m_notes.functions.empty())
                read_lines(record, m_notes.functions.back());
        }
        for (NotedFunction& function : m_notes.functions)
            sort_distinct(function.foreign_lines);
        return std::move(m_notes);
    }

private:
    void read_header(ByteReader& input) {
        if (input.read_bytes(4) != "oncg")
            throw Error("missing gcno magic number");
        const std::string_view version = input.read_bytes(4); // Backwards: "408*" for 4.8, "B22*" for 12.2.
        m_notes.major_version = version[3] >= 'A' ? (version[3] - 'A') * 10 + (version[2] - '0') : version[3] - '0';
        input.read_bytes(m_notes.major_version >= 12 ? 8 : 4); // A time stamp, and later a checksum.
        if (m_notes.major_version >= 9)
            m_notes.directory = read_string(input);
        if (m_notes.major_version >= 8)
            input.read_uint32();
    }

    /// Lengths counted words until GCC 12.
    std::string_view read_sized(ByteReader& input) const {
        return input.read_bytes(std::size_t{input.read_uint32()} * (m_notes.major_version >= 12 ? 1 : 4));
    }

    std::string_view read_string(ByteReader& input) const {
        const std::string_view padded = read_sized(input);
        return padded.substr(0, padded.find('\0'));
    }

    std::uint32_t intern_file(std::string_view path) {
        const auto [entry, is_new] = m_file_indexes.try_emplace(path, m_notes.files.size());
        if (is_new)
            m_notes.files.emplace_back(path);
        return entry->second;
    }

    void read_function(ByteReader& record) {
        record.read_bytes(12); // An identifier and two checksums.
        NotedFunction& function = m_notes.functions.emplace_back();
        function.name = read_string(record);
        function.is_artificial =
            m_notes.major_version >= 8 ? record.read_uint32() != 0 : function.name.starts_with("__cxx_global_");
        m_file = function.file = intern_file(read_string(record));
        function.end_line = function.line = record.read_uint32();
        if (m_notes.major_version >= 8) {
            record.read_uint32(); // Its first column.
            function.end_line = std::max(function.line, record.read_uint32());
        }
    }

    /// Arcs on the spanning tree have no counter, since their counts follow from the others.
    static void read_arcs(ByteReader& record, NotedFunction& function) {
        for (record.read_uint32(); !record.is_at_end();) {
            record.read_uint32();
            function.counter_count += (record.read_uint32() & 1U) == 0 ? 1 : 0;
        }
    }

    void read_lines(ByteReader& record, NotedFunction& function) {
        for (record.read_uint32(); !record.is_at_end();) {
            const std::uint32_t line = record.read_uint32();
            if (line == 0) {
                if (const std::string_view path = read_string(record); !path.empty())
                    m_file = intern_file(path);
            } else if (m_file == function.file && m_notes.major_version < 8) {
                function.end_line = std::max(function.end_line, line);
            } else if (m_file != function.file || line < function.line || line > function.end_line) {
                function.foreign_lines.push_back({m_file, line});
            }
        }
    }

    GcovNotes m_notes;
    std::uint32_t m_file = 0;
    std::unordered_map<std::string_view, std::uint32_t> m_file_indexes;
};

} // namespace

GcovNotes decode_gcov_notes(std::string_view bytes) {
    return NotesDecoder().decode(bytes);
}

} // namespace whichtests
