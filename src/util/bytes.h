#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// The binary encoding of everything in the store: LEB128 varints and fixed-size little-endian integers.
namespace whichtests {

class ByteWriter {
public:
    void write_varint(std::uint64_t value);
    void write_uint32(std::uint32_t value);
    void write_uint64(std::uint64_t value);
    void write_double(double value);
    /// Prefixes `value` with its length.
    void write_string(std::string_view value);
    void write_bytes(std::string_view bytes) { m_bytes += bytes; }
    std::string take_bytes() { return std::move(m_bytes); }

private:
    std::string m_bytes;
};

/// Reads untrusted bytes. A truncated or out-of-range value throws an Error that names its offset.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : m_remaining(bytes), m_size(bytes.size()) {}
    std::uint64_t read_varint() {
        if (!m_remaining.empty() && static_cast<unsigned char>(m_remaining.front()) < 0x80) {
            const auto value = static_cast<unsigned char>(m_remaining.front());
            m_remaining.remove_prefix(1);
            return value;
        }
        return read_multibyte_varint();
    }
    /// Reads a varint that must be less than `limit`, such as an index or an enumerator.
    std::uint32_t read_index(std::uint64_t limit);
    /// Reads the length of a list whose items take at least one byte each, so that it is safe to reserve.
    std::size_t read_count();
    std::uint32_t read_uint32();
    std::uint64_t read_uint64();
    double read_double();
    std::string_view read_string() { return read_bytes(read_varint()); }
    std::string_view read_bytes(std::size_t size);
    bool is_at_end() const { return m_remaining.empty(); }

private:
    std::uint64_t read_multibyte_varint();
    [[noreturn]] void throw_invalid_data(std::string_view problem) const;

    std::string_view m_remaining;
    std::size_t m_size;
};

/// Zstandard, with a checksum.
std::string compress(std::string_view bytes);
/// Throws an Error if `bytes` are corrupt or would expand to more than `max_size` bytes.
std::string decompress(std::string_view bytes, std::size_t max_size = std::size_t{1} << 30U);

} // namespace whichtests
