#pragma once

#include "util/hash.h"

#include <string>
#include <string_view>

/// Digests of text that may hold a secret. They are HMAC-SHA-256 under the key in WHICHTESTS_ENVIRONMENT_KEY, or else
/// under a random key of this user that is stored outside the store. Under another key, a digest differs.
namespace whichtests {

/// Returns the digest of the variable `name` in this process; empty if it is unset. The name "*" stands for the set of
/// all names. Well-known non-secret variables need no key. Paths count relative to `root` and to the home directory.
std::string digest_variable(const std::string& name, const std::string& root);

/// Returns the hash of a part of a command line, which is keyed if `text` assigns a variable or names a credential.
Hash hash_command_text(std::string_view text, Hash seed);

} // namespace whichtests
