#include "runners/native/native_sources.h"

#include "command/options.h"
#include "syntax/parse.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/regex.h"
#include "util/text.h"

#include <algorithm>
#include <ranges>

namespace whichtests {

NativeSources::NativeSources(const Plan& plan) {
    for (const std::string& path : plan.sources) {
        if (!is_native(path))
            continue;
        m_by_name[std::string(get_file_name(path))].push_back(join_path(plan.root, path));
        if (!is_one_of(get_extension(path), ".c .cc .cpp .cxx .c++ .cppm .ixx .cxxm .ccm .mpp"))
            m_headers.push_back(join_path(plan.root, path));
    }
}

bool NativeSources::is_native(std::string_view path) {
    return detect_language(path) == "c" || detect_language(path) == "cpp";
}

bool NativeSources::contains_file(const std::string& path) const {
    return std::ranges::count(find_by_file_name(path), path) > 0;
}

const std::vector<std::string>& NativeSources::find_by_file_name(std::string_view path) const {
    static const std::vector<std::string> none;
    const auto found = m_by_name.find(std::string(get_file_name(path)));
    return found == m_by_name.end() ? none : found->second;
}

const std::vector<std::string>& NativeSources::find_embedded_sources(const std::string& path) {
    if (m_embedded.empty()) {
        for (const std::string& file : m_by_name | std::views::values | std::views::join) {
            const std::string text = read_file_if_present(file).value_or("");
            // Amalgamation rewrites directives, and licence comments are the same in many files.
            std::string_view longest;
            for (const auto line : split_lines(text) | std::views::transform(trim))
                if (line.size() > longest.size() && line.find_first_of("#/*") != 0)
                    longest = line;
            if (!longest.empty())
                m_by_longest_line.emplace(longest, file);
        }
    }
    const auto [entry, is_new] = m_embedded.try_emplace(path);
    const std::string text = is_new ? read_file_if_present(path).value_or("") : "";
    for (const auto line : split_lines(text))
        for (auto [match, end] = m_by_longest_line.equal_range(std::string(trim(line))); match != end; ++match)
            entry->second.push_back(match->second);
    return entry->second;
}

void NativeSources::add_with_includes(const std::string& path, std::set<std::string>& files) {
    if (files.insert(path).second)
        for (const std::string& included : read_includes(path))
            add_with_includes(included, files);
}

const std::vector<std::string>& NativeSources::read_includes(const std::string& path) {
    static const Regex directive(R"((?m)^\W*#\s*include\s*["<]([^">\n]+))");
    const auto [entry, is_new] = m_includes.try_emplace(path);
    if (!is_new)
        return entry->second;
    for (const std::string& include_name : directive.find_all(read_file_if_present(path).value_or(""))) {
        const std::string sibling = normalize_path(join_path(get_parent_directory(path), include_name));
        for (const std::string& file : find_by_file_name(include_name))
            if (contains_file(sibling) ? file == sibling
                                       : ends_with_segments(file, normalize_path("/" + include_name).substr(1)))
                entry->second.push_back(file);
    }
    return entry->second;
}

} // namespace whichtests
