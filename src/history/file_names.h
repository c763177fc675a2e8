#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace whichtests {

enum class NameMatch : std::uint8_t {
    none,
    contains, ///< CartRebateTest.java for Cart.java: TRec's rule.
    exact,    ///< CartTest.java, test_cart.py or cart.spec.ts; or one file that holds both code and tests.
};

/// The name of a file, reduced to lower-case letters and digits. For a generic name, such as
/// `__init__.py`, `index.ts` or `mod.rs`, it is the directory's.
std::string get_file_name_key(std::string_view path);

/// Whether a test file is named after a production file.
NameMatch match_file_names(std::string_view test_path, std::string_view production_path);
/// The same from two results of get_file_name_key(), for matching many files.
NameMatch match_name_keys(std::string_view test_key, std::string_view production_key);

} // namespace whichtests
