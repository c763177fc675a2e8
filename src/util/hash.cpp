#include "util/hash.h"

#include <format>
#include <xxhash.h>

namespace whichtests {

Hash hash_bytes(std::string_view bytes, Hash seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string to_hex(Hash hash) {
    return std::format("{:016x}", hash);
}

} // namespace whichtests
