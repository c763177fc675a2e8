#include "counters.h"

#include "process_log.h"
#include "runners/native/elf_file.h"

#include <array>
#include <climits>
#include <cstdlib>
#include <dlfcn.h>
#include <link.h>

namespace whichtests::counters {
namespace {

struct Function {
    const volatile std::uint64_t* counters;
    std::uint64_t sum;
    std::uint32_t size;
    std::uint32_t symbol;
};

/// The program or a library.
struct Binary {
    Binary* next;
    std::uintptr_t base;
    char* name; ///< The loader's name: empty for the program.
    char* path;
    Function* functions;
    std::size_t function_count;
    long number; ///< In the log; -1 until it is declared there.
};

Binary* binaries = nullptr;
long declared_count = 0;
bool has_counters = false;
bool has_clang_counters = false;

constexpr std::array<const char*, 2> failure_check_names = {"_ZN7testing4Test15HasFatalFailureEv",
                                                            "_ZN7testing4Test18HasNonfatalFailureEv"};
std::array<void*, 2> failure_checks;

void* get_symbol_address(const Binary& binary, const ElfSymbol& symbol) {
    return reinterpret_cast<void*>(binary.base + symbol.address); // NOLINT(performance-no-int-to-ptr)
}

void read_symbols(Binary& binary) {
    const ElfFile file(binary.path);
    binary.functions = static_cast<Function*>(std::malloc((file.get_symbol_count() + 1) * sizeof(Function)));
    for (std::uint32_t index = 0; binary.functions != nullptr && index < file.get_symbol_count(); ++index) {
        const ElfSymbol symbol = file.get_symbol(index);
        if (symbol.is_counters()) {
            binary.functions[binary.function_count++] = {
                static_cast<std::uint64_t*>(get_symbol_address(binary, symbol)), 0,
                static_cast<std::uint32_t>(symbol.size / 8), index};
            has_counters = true;
            has_clang_counters = has_clang_counters || symbol.name.starts_with(ElfSymbol::clang_counters);
        }
        for (std::size_t check = 0; check < failure_checks.size() && symbol.size > 0; ++check)
            if (symbol.name == failure_check_names[check])
                failure_checks[check] = get_symbol_address(binary, symbol);
    }
}

Binary* find_binary(const dl_phdr_info& loaded) {
    for (Binary* binary = binaries; binary != nullptr; binary = binary->next)
        if (binary->base == loaded.dlpi_addr && std::strcmp(binary->name, loaded.dlpi_name) == 0)
            return binary;
    char* path = realpath(*loaded.dlpi_name == '\0' ? "/proc/self/exe" : loaded.dlpi_name, nullptr);
    auto* binary = static_cast<Binary*>(std::malloc(sizeof(Binary)));
    *binary = {binaries, loaded.dlpi_addr, strdup(loaded.dlpi_name), path, nullptr, 0, -1};
    if (path != nullptr)
        read_symbols(*binary);
    return binaries = binary;
}

/// Visits only the binaries that are currently loaded, since the memory of others is unmapped.
template <void (*Visit)(Binary&)>
void for_each_binary() {
    dl_iterate_phdr(
        [](dl_phdr_info* loaded, std::size_t, void*) {
            Visit(*find_binary(*loaded));
            return 0;
        },
        nullptr);
}

bool take_hit(Function& function) {
    std::uint64_t sum = 0;
    for (std::uint32_t index = 0; index < function.size; ++index)
        sum += function.counters[index];
    const bool ran = sum != function.sum && sum != 0;
    function.sum = sum;
    return ran;
}

void log_binary_hits(Binary& binary) {
    if (binary.number < 0 && binary.path != nullptr) {
        binary.number = declared_count++;
        process_log::add_record("binary", binary.path);
    }
    if (binary.function_count == 0)
        return;
    process_log::append_field("hit");
    process_log::append_field(static_cast<unsigned long>(binary.number));
    for (std::size_t index = 0; index < binary.function_count; ++index)
        if (take_hit(binary.functions[index]))
            process_log::append_field(binary.functions[index].symbol);
    process_log::end_record();
}

void reset_binary_baseline(Binary& binary) {
    for (std::size_t index = 0; index < binary.function_count; ++index)
        take_hit(binary.functions[index]);
}

void ignore_binary(Binary& /*binary*/) {}

} // namespace

bool scan_binaries() {
    for_each_binary<ignore_binary>();
    return has_counters;
}

bool are_known() {
    return has_counters;
}

bool miss_unfinished_calls() {
    return has_clang_counters;
}

void log_hits() {
    for_each_binary<log_binary_hits>();
}

void reset_baseline() {
    for_each_binary<reset_binary_baseline>();
}

void reset_binary_indexes() {
    declared_count = 0;
    for (Binary* binary = binaries; binary != nullptr; binary = binary->next)
        binary->number = -1;
}

bool googletest_has_failure() {
    for (std::size_t check = 0; check < failure_checks.size(); ++check) {
        void* function =
            failure_checks[check] != nullptr ? failure_checks[check] : dlsym(RTLD_DEFAULT, failure_check_names[check]);
        if (function == nullptr || reinterpret_cast<bool (*)()>(function)())
            return true;
    }
    return false;
}

} // namespace whichtests::counters
