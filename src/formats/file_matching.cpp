#include "formats/file_matching.h"

#include "formats/revision_check.h"
#include "formats/select_best.h"
#include "util/paths.h"
#include "util/sorted.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Maps a report's path to the repository's by replacing a prefix.
struct PrefixMapping {
    std::string dropped;
    std::string added;
    auto operator<=>(const PrefixMapping&) const = default;
};

PrefixMapping derive_prefix_mapping(std::string_view reported, std::string_view own) {
    while (!reported.empty() && !own.empty() &&
           to_lower_case(get_file_name(reported)) == to_lower_case(get_file_name(own))) {
        reported = get_parent_directory(reported);
        own = get_parent_directory(own);
    }
    return {std::string(reported), std::string(own)};
}

class FileMatching {
public:
    FileMatching(const ToolReport& report, const Snapshot& snapshot, const PathMatcher& matcher)
        : m_report(report), m_snapshot(snapshot), m_matcher(matcher) {}

    FileMatches match(std::string_view report_directory) {
        FileMatches matches;
        for (const ReportedFile& file : m_report.files) {
            matches.push_back(m_matcher.select_closest(find_candidates(file), file.module));
            if (matches.back().size() == 1)
                ++m_mapping_counts[get_prefix_mapping(file, matches.back().front())];
        }
        for (const ReportedFile& file : m_report.files) {
            std::vector<FileId>& found = matches[file.number];
            if (found.size() > 1)
                found = break_tie(file, found, report_directory);
            else if (found.size() == 1 && is_homonym(file, found.front()))
                found.clear();
        }
        return matches;
    }

private:
    std::vector<FileId> find_candidates(const ReportedFile& file) const {
        std::vector<FileId> found;
        if (!is_absolute_anywhere(file.path)) {
            for (const std::string& root : m_report.source_roots)
                std::ranges::copy(m_matcher.find_candidates(join_path(root, file.path)), std::back_inserter(found));
            sort_distinct(found);
        }
        return found.empty() ? m_matcher.find_candidates(file.path) : found;
    }

    PrefixMapping get_prefix_mapping(const ReportedFile& file, FileId own) const {
        return derive_prefix_mapping(normalize_path(file.path), m_snapshot.files()[own].path);
    }

    std::vector<FileId> break_tie(const ReportedFile& file, std::vector<FileId> tied,
                                  std::string_view report_directory) const {
        tied = select_best(tied, [&](FileId own) { return m_mapping_counts.contains(get_prefix_mapping(file, own)); });
        tied = select_best(tied, [&](FileId own) {
            const auto segments = split(m_snapshot.files()[own].path, '/');
            return std::ranges::mismatch(segments, split(report_directory, '/')).in1 - segments.begin();
        });
        tied = select_best(tied, [&](FileId own) { return get_prefix_mapping(file, own) == PrefixMapping{}; });
        return select_best(tied, [&](FileId own) {
            const std::string text = m_snapshot.text(own).value_or("");
            return !find_mismatch(file, *m_snapshot.version(own), split_lines(text));
        });
    }

    /// Whether the other files show this to be another file of the same name, as in a library or a build directory: it
    /// lies elsewhere in their checkout, or it shares nothing but its name.
    bool is_homonym(const ReportedFile& file, FileId own) const {
        const PrefixMapping mapping = get_prefix_mapping(file, own);
        if (mapping.dropped.empty() || !mapping.added.empty())
            return false;
        const bool shares_name_only = get_parent_directory(m_snapshot.files()[own].path).empty();
        const std::size_t support = m_mapping_counts.at(mapping);
        return std::ranges::any_of(m_mapping_counts, [&](const auto& entry) {
            const auto& [other, count] = entry;
            const bool encloses = is_within(mapping.dropped, other.dropped) &&
                                  is_absolute_anywhere(mapping.dropped) == is_absolute_anywhere(other.dropped);
            return other != mapping && other.added.empty() &&
                   (encloses ? count >= support : shares_name_only && support == 1 && count > support);
        });
    }

    const ToolReport& m_report;
    const Snapshot& m_snapshot;
    const PathMatcher& m_matcher;
    std::map<PrefixMapping, std::size_t> m_mapping_counts; ///< Of the files that have just one match.
};

} // namespace

FileMatches match_files(const ToolReport& report, const Snapshot& snapshot, const PathMatcher& matcher,
                        std::string_view report_directory) {
    return FileMatching(report, snapshot, matcher).match(report_directory);
}

} // namespace whichtests
