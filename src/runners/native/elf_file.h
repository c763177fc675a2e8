#pragma once

#include <cstdint>
#include <cstring>
#include <fcntl.h>
#include <string_view>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// The recorder under recorders/gcov shares this header, and cannot link the C++ library.
namespace whichtests {

struct ElfSymbol {
    std::string_view name;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    bool is_file = false; ///< It names the source file of the local symbols that follow.

    static constexpr std::string_view gcc_counters = "__gcov0.";          ///< Followed by the function's name.
    static constexpr std::string_view clang_counters = "__llvm_gcov_ctr"; ///< Followed by a number, but for the first.
    bool is_counters() const { return name.starts_with(gcc_counters) || name.starts_with(clang_counters); }
};

/// The sections and symbols of a 64-bit program or library of this machine. Any other file has none.
class ElfFile {
public:
    explicit ElfFile(const char* path) {
        const int file = ::open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        struct stat status{};
        if (file >= 0 && fstat(file, &status) == 0 && status.st_size > 0) {
            const auto size = static_cast<std::size_t>(status.st_size);
            if (void* mapped = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0); mapped != MAP_FAILED)
                m_bytes = {static_cast<const char*>(mapped), size};
        }
        if (file >= 0)
            ::close(file);
        m_symbols = get_section(".symtab");
        m_symbol_names = get_section(".strtab");
    }
    ~ElfFile() {
        if (!m_bytes.empty())
            munmap(const_cast<char*>(m_bytes.data()), m_bytes.size());
    }
    ElfFile(const ElfFile&) = delete;
    ElfFile& operator=(const ElfFile&) = delete;

    /// Empty if there is none.
    std::string_view get_section(std::string_view name) const {
        if (!m_bytes.starts_with("\177ELF\2"))
            return {};
        const std::string_view names = get_content(get_section_header(read_field<std::uint16_t>(m_bytes, 62)));
        for (std::size_t index = 0; index < read_field<std::uint16_t>(m_bytes, 60); ++index)
            if (read_string(names, read_field<std::uint32_t>(get_section_header(index), 0)) == name)
                return get_content(get_section_header(index));
        return {};
    }

    std::size_t get_symbol_count() const { return m_symbols.size() / symbol_size; }
    ElfSymbol get_symbol(std::size_t index) const {
        constexpr unsigned file_type = 4;
        const std::string_view entry = get_slice(m_symbols, index * symbol_size, symbol_size);
        return {read_string(m_symbol_names, read_field<std::uint32_t>(entry, 0)), read_field<std::uint64_t>(entry, 8),
                read_field<std::uint64_t>(entry, 16), (read_field<std::uint8_t>(entry, 4) & 0xFU) == file_type};
    }

private:
    // The offsets in this class are those of Elf64_Ehdr, Elf64_Shdr and Elf64_Sym, which not every system declares.
    static constexpr std::size_t section_header_size = 64;
    static constexpr std::size_t symbol_size = 24;

    static std::string_view get_slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
        const bool matches = offset <= bytes.size() && size <= bytes.size() - offset;
        return matches ? std::string_view(bytes.data() + offset, size) : std::string_view();
    }
    template <class Number>
    static Number read_field(std::string_view bytes, std::size_t offset) {
        Number number = 0;
        if (const std::string_view field = get_slice(bytes, offset, sizeof number); !field.empty())
            std::memcpy(&number, field.data(), sizeof number);
        return number;
    }
    static std::string_view read_string(std::string_view strings, std::size_t offset) {
        return offset < strings.size()
                   ? get_slice(strings, offset, strnlen(strings.data() + offset, strings.size() - offset))
                   : "";
    }
    std::string_view get_section_header(std::size_t index) const {
        return get_slice(m_bytes, read_field<std::uint64_t>(m_bytes, 40) + index * section_header_size,
                         section_header_size);
    }
    std::string_view get_content(std::string_view header) const {
        return get_slice(m_bytes, read_field<std::uint64_t>(header, 24), read_field<std::uint64_t>(header, 32));
    }

    std::string_view m_bytes;
    std::string_view m_symbols;
    std::string_view m_symbol_names;
};

} // namespace whichtests
