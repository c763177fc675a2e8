#include "util/bytes.h"

#include "util/error.h"

#include <zstd.h>

#include <bit>
#include <format>
#include <memory>

namespace whichtests {
namespace {

static_assert(std::endian::native == std::endian::little, "integers are stored in native byte order");

template <class Integer>
Integer load_integer(std::string_view bytes) {
    Integer value{};
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

} // namespace

void ByteWriter::write_varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U)
        m_bytes.push_back(static_cast<char>(value | 0x80U));
    m_bytes.push_back(static_cast<char>(value));
}

void ByteWriter::write_uint32(std::uint32_t value) {
    m_bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void ByteWriter::write_uint64(std::uint64_t value) {
    m_bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void ByteWriter::write_double(double value) {
    write_uint64(std::bit_cast<std::uint64_t>(value));
}

void ByteWriter::write_string(std::string_view value) {
    write_varint(value.size());
    write_bytes(value);
}

std::uint64_t ByteReader::read_multibyte_varint() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const auto byte = static_cast<unsigned char>(read_bytes(1).front());
        value |= static_cast<std::uint64_t>(byte & 0x7FU) << shift;
        if (byte < 0x80)
            return value;
    }
    throw_invalid_data("overlong varint");
}

std::uint32_t ByteReader::read_index(std::uint64_t limit) {
    const std::uint64_t value = read_varint();
    if (value >= limit || value > UINT32_MAX)
        throw_invalid_data("out-of-range value");
    return static_cast<std::uint32_t>(value);
}

std::size_t ByteReader::read_count() {
    const std::uint64_t value = read_varint();
    if (value > m_remaining.size())
        throw_invalid_data("truncated record");
    return value;
}

std::uint32_t ByteReader::read_uint32() {
    return load_integer<std::uint32_t>(read_bytes(4));
}

std::uint64_t ByteReader::read_uint64() {
    return load_integer<std::uint64_t>(read_bytes(8));
}

double ByteReader::read_double() {
    return std::bit_cast<double>(read_uint64());
}

std::string_view ByteReader::read_bytes(std::size_t size) {
    if (size > m_remaining.size())
        throw_invalid_data("truncated record");
    const std::string_view bytes(m_remaining.data(), size);
    m_remaining.remove_prefix(size);
    return bytes;
}

void ByteReader::throw_invalid_data(std::string_view problem) const {
    throw Error(std::format("{} at offset {}", problem, m_size - m_remaining.size()));
}

std::string compress(std::string_view bytes) {
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string compressed(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size =
        ZSTD_compress2(context.get(), compressed.data(), compressed.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0)
        throw std::bad_alloc();
    compressed.resize(size);
    return compressed;
}

std::string decompress(std::string_view bytes, std::size_t max_size) {
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    const auto size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    if (size > max_size) // Also the library's two values for "unknown".
        throw Error(std::format("a Zstandard frame has no size or exceeds {} bytes", max_size));
    std::string decompressed(size, '\0');
    if (ZSTD_decompressDCtx(context.get(), decompressed.data(), decompressed.size(), bytes.data(), bytes.size()) !=
        size)
        throw Error("a Zstandard frame is corrupt");
    return decompressed;
}

} // namespace whichtests
