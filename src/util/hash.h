#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace whichtests {

/// XXH3. Stored with runs, so its values never change.
using Hash = std::uint64_t;

Hash hash_bytes(std::string_view bytes, Hash seed = 0);

/// Folds `value` into `state`. The order of values matters.
constexpr Hash mix(Hash state, Hash value) {
    state = (state ^ (state >> 29U)) * 0xbf58476d1ce4e5b9ULL + value + 0x9e3779b97f4a7c15ULL;
    state = (state ^ (state >> 32U)) * 0x94d049bb133111ebULL;
    return state ^ (state >> 31U);
}

std::string to_hex(Hash hash);

} // namespace whichtests
