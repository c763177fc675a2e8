#include "history/function_key.h"

#include <bit>
#include <utility>

namespace whichtests {
namespace {

constexpr unsigned function_bits = 42;
constexpr Hash function_mask = (Hash{1} << function_bits) - 1;

/// Adds a key to an open-addressed table that has a free slot. False if it is there already.
bool insert_key(std::vector<FunctionKey>& table, FunctionKey key) {
    std::size_t slot = key & (table.size() - 1);
    while (table[slot] != 0 && table[slot] != key)
        slot = (slot + 1) & (table.size() - 1);
    return std::exchange(table[slot], key) == 0;
}

} // namespace

std::vector<FunctionKey> compute_function_keys(const FileVersion& file) {
    const std::vector<Unit>& units = file.outline->units;
    const Hash path = hash_bytes(file.path);
    std::vector<FunctionKey> keys(units.size());
    std::vector<FunctionKey> taken(std::bit_ceil(2 * units.size()));
    for (std::size_t index = 0; index < units.size(); ++index) {
        if (!units[index].is_function())
            continue;
        Hash function = hash_bytes(units[index].signature, hash_bytes(units[index].name, path));
        do {
            keys[index] = (path & ~function_mask) | (function & function_mask);
            function = mix(function, 1);
        } while (keys[index] == 0 || !insert_key(taken, keys[index]));
    }
    return keys;
}

std::uint32_t get_path_bits(FunctionKey key) {
    return static_cast<std::uint32_t>(key >> function_bits);
}

std::uint32_t get_path_bits(std::string_view path) {
    return get_path_bits(hash_bytes(path));
}

} // namespace whichtests
