#include "git/line_diff.h"

#include "util/error.h"

#include <git2/diff.h>

namespace whichtests {
namespace {

/// A hunk names its first line, from 1, or if it is empty the line before it.
std::uint32_t get_hunk_position(int start, int count) {
    return static_cast<std::uint32_t>(count == 0 ? start : start - 1);
}

int collect_line_edit(const git_diff_delta* /*delta*/, const git_diff_hunk* hunk, void* edits) {
    static_cast<std::vector<LineEdit>*>(edits)->push_back(
        {get_hunk_position(hunk->old_start, hunk->old_lines), static_cast<std::uint32_t>(hunk->old_lines),
         get_hunk_position(hunk->new_start, hunk->new_lines), static_cast<std::uint32_t>(hunk->new_lines)});
    return 0;
}

} // namespace

std::vector<LineEdit> diff_lines(std::string_view old_text, std::string_view new_text) {
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_IGNORE_WHITESPACE_EOL;
    options.context_lines = 0;
    std::vector<LineEdit> edits;
    if (git_diff_buffers(old_text.data(), old_text.size(), nullptr, new_text.data(), new_text.size(), nullptr, &options,
                         nullptr, nullptr, collect_line_edit, nullptr, &edits) != 0)
        throw Error("two versions of a file could not be compared");
    return edits;
}

} // namespace whichtests
