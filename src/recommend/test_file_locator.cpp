#include "recommend/test_file_locator.h"

#include "history/file_names.h"
#include "recommend/stemming.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <array>

namespace whichtests {
namespace {

struct Affixes {
    std::string_view prefix;
    std::string_view suffix;
};

constexpr auto known_affixes = std::to_array<Affixes>({{"test_", ""},
                                                       {"", "_test"},
                                                       {"", "-test"},
                                                       {"", "_unittest"},
                                                       {"", ".test"},
                                                       {"", ".spec"},
                                                       {"", "Test"},
                                                       {"", "Tests"}});

std::optional<Affixes> find_affixes(std::string_view path) {
    for (const Affixes& affixes : known_affixes)
        if (get_stem(path).starts_with(affixes.prefix) && get_stem(path).ends_with(affixes.suffix))
            return affixes;
    return std::nullopt;
}

/// Keeps the best of the candidate paths: by bonus, then by the similarity of their directories to one
/// directory, then the shortest directory.
class NearestPath {
public:
    explicit NearestPath(std::string_view to) : m_directory(compute_name_stems(get_parent_directory(to))) {}

    void add_candidate(std::string_view path, float bonus) {
        const float value =
            bonus + compute_stem_similarity(m_directory, compute_name_stems(get_parent_directory(path)));
        if (value > m_best_value ||
            (value == m_best_value && get_parent_directory(path).size() < get_parent_directory(m_best).size())) {
            m_best_value = value;
            m_best = path;
        }
    }
    std::string_view get_best() const { return m_best; }

private:
    std::vector<Symbol> m_directory;
    std::string_view m_best;
    float m_best_value = 0;
};

} // namespace

TestFileLocator::TestFileLocator(const Snapshot& snapshot) {
    for (const FileEntry& file : snapshot.files())
        if (!detect_language(file.path).empty() && snapshot.roles().classify(file.path, nullptr) == Role::test)
            m_test_files.push_back({file.path, get_file_name_key(file.path)});
}

std::string TestFileLocator::find_existing(const FileVersion& file) const {
    const std::vector<Unit>& units = file.outline->units;
    if (std::ranges::any_of(units, [&](const Unit& unit) { return is_test_case(file.role, unit); }))
        return file.path;
    const std::string name_key = get_file_name_key(file.path);
    const bool same_directory_only = file.outline->traits().test_location == TestLocation::same_directory;
    NearestPath nearest(file.path);
    for (const TestFilePath& test_file : m_test_files)
        if (const NameMatch match = match_name_keys(test_file.name_key, name_key); match != NameMatch::none)
            if (!same_directory_only || get_parent_directory(test_file.path) == get_parent_directory(file.path))
                nearest.add_candidate(test_file.path, match == NameMatch::exact ? 1 : 0);
    return std::string(nearest.get_best());
}

std::string TestFileLocator::propose_path(const FileVersion& file) const {
    const LanguageTraits& traits = file.outline->traits();
    NearestPath nearest(file.path);
    for (const TestFilePath& test_file : m_test_files)
        if (traits.test_location != TestLocation::same_directory && detect_language(test_file.path) == traits.name &&
            find_affixes(test_file.path))
            nearest.add_candidate(test_file.path, 0);
    const std::string_view model = nearest.get_best();

    std::string directory = model.empty() ? "tests" : std::string(get_parent_directory(model));
    const std::string own_directory = "/" + std::string(get_parent_directory(file.path));
    if (traits.test_location == TestLocation::same_directory)
        directory = own_directory.substr(1);
    else if (traits.test_location == TestLocation::mirrored && contains(own_directory, "/src/main/"))
        directory = replace_all(own_directory, "/src/main/", "/src/test/").substr(1);
    const Affixes affixes = find_affixes(model).value_or(Affixes{traits.test_file_prefix, traits.test_file_suffix});
    const bool is_header = file.outline->traits().header_extensions.has(get_extension(file.path));
    const std::string_view extension = !is_header      ? get_extension(file.path)
                                       : model.empty() ? file.outline->traits().extensions.words().front()
                                                       : get_extension(model);
    return join_path(directory,
                     std::string(affixes.prefix).append(get_stem(file.path)).append(affixes.suffix).append(extension));
}

} // namespace whichtests
