#include "history/lookup.h"

#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <numeric>

namespace whichtests {
namespace {

/// Names, paths and test ids all become dotted words with a dot at each end, so that `contains` matches whole words.
std::string to_dotted_name(std::string_view name) {
    std::string dotted_name = "." + replace_all(name, "::", ".") + ".";
    std::ranges::replace_if(dotted_name, [](char letter) { return contains("#/\\$", {&letter, 1}); }, '.');
    return dotted_name;
}

/// A name as a user gives it.
class FunctionQuery {
public:
    explicit FunctionQuery(std::string_view name) : m_whole(to_dotted_name(name)) {
        if (const std::size_t colon = name.rfind(':'); colon != std::string_view::npos) {
            m_line = parse_integer(name.substr(colon + 1));
            name = m_line ? name.substr(0, colon) : name;
        }
        m_path = normalize_path(name);
        if (const std::size_t open = name.find('('); open != std::string_view::npos && name.ends_with(')')) {
            m_signature = replace_all(name.substr(open + 1, name.size() - open - 2), " ", "");
            name = name.substr(0, open);
        }
        m_dotted_name = to_dotted_name(name);
    }

    bool matches_file(std::string_view path) const { return ends_with_segments(path, m_path); }

    bool matches(const FileVersion& file, const Unit& function) const {
        if (matches_file(file.path))
            return !m_line || (function.line <= *m_line && *m_line <= function.end_line);
        const std::string own = to_dotted_name(function.name);
        if (contains(own, m_whole))
            return true;
        if (m_signature && *m_signature != function.signature)
            return false;
        if (contains(own, m_dotted_name))
            return true;
        if (!m_dotted_name.ends_with(own))
            return false;
        // What is left is a package, a module or a path.
        const std::string_view scope = std::string_view(m_dotted_name).substr(0, m_dotted_name.size() - own.size() + 1);
        return contains(to_dotted_name(file.path), scope);
    }

private:
    std::string m_whole; ///< A test's title can look like anything.
    std::string m_dotted_name;
    std::string m_path;
    std::optional<std::int64_t> m_line;
    std::optional<std::string> m_signature;
};

} // namespace

std::vector<UnitRef> find_functions(const Snapshot& snapshot, std::string_view name) {
    const FunctionQuery query(name);
    std::vector<FileId> files = std::ranges::to<std::vector>(snapshot.file_ids());
    const auto is_named = [&](FileId file) { return query.matches_file(snapshot.files()[file].path); };
    if (!get_extension(name).empty() && std::ranges::any_of(files, is_named))
        std::erase_if(files, std::not_fn(is_named));
    snapshot.load(files);

    std::vector<UnitRef> functions;
    for (const FileId number : files) {
        const FilePtr& file = snapshot.version(number);
        for (std::size_t index = 0; file->outline && index < file->outline->units.size(); ++index)
            if (const Unit& unit = file->outline->units[index]; unit.is_function() && query.matches(*file, unit))
                functions.push_back({file, static_cast<std::int32_t>(index)});
    }
    return functions;
}

} // namespace whichtests
