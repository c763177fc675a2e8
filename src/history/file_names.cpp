#include "history/file_names.h"

#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <array>

namespace whichtests {
namespace {

constexpr std::array<std::string_view, 6> generic_stems = {"init", "index", "mod", "lib", "tests", "test"};
constexpr std::array<std::string_view, 6> layout_directories = {"src", "source", "lib", "test", "tests", "spec"};
constexpr std::array<std::string_view, 9> test_affixes = {"",      "test",     "tests",     "testcase", "spec",
                                                          "specs", "unittest", "unittests", "it"};

std::string normalize_name(std::string_view name) {
    std::string name_key = to_lower_case(name);
    std::erase_if(name_key, [](unsigned char byte) {
        return byte < 0x80 && (byte < 'a' || byte > 'z') && (byte < '0' || byte > '9');
    });
    return name_key;
}

} // namespace

std::string get_file_name_key(std::string_view path) {
    // Up to the first dot, so that index.test.ts is as generic as index.ts.
    const std::string_view name = get_file_name(path);
    const std::string first_part = normalize_name(name.substr(0, name.find('.')));
    if (std::ranges::contains(generic_stems, first_part))
        for (std::string_view directory = get_parent_directory(path); !directory.empty();
             directory = get_parent_directory(directory))
            if (std::string name_key = normalize_name(get_file_name(directory));
                !std::ranges::contains(layout_directories, name_key))
                return name_key;
    return normalize_name(get_stem(path));
}

NameMatch match_name_keys(std::string_view test_key, std::string_view production_key) {
    if (production_key.empty())
        return NameMatch::none;
    NameMatch best = NameMatch::none;
    for (std::size_t index = test_key.find(production_key); index != std::string_view::npos;
         index = test_key.find(production_key, index + 1)) {
        if (std::ranges::contains(test_affixes, test_key.substr(0, index)) &&
            std::ranges::contains(test_affixes, test_key.substr(index + production_key.size())))
            return NameMatch::exact;
        best = NameMatch::contains;
    }
    return best;
}

NameMatch match_file_names(std::string_view test_path, std::string_view production_path) {
    return test_path == production_path
               ? NameMatch::exact
               : match_name_keys(get_file_name_key(test_path), get_file_name_key(production_path));
}

} // namespace whichtests
