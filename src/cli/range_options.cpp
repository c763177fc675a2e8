#include "cli/range_options.h"

#include <format>

namespace whichtests {

std::vector<Option> with_range_options(std::vector<Option> options) {
    options.insert(
        options.begin(),
        {{"--base", "REV", "Where the change starts: a commit, tag, branch or date (default: the merge base)"},
         {"--head", "REV", "Where the change ends (default: the working tree)"},
         {"--commit", "REV", "One commit against its first parent"}});
    return options;
}

RangeRequest get_range_request(const Arguments& arguments) {
    return {arguments.value("--base"), arguments.value("--head"), arguments.value("--commit")};
}

Range get_range(Session& session) {
    return resolve_range(session.workspace(), get_range_request(session.arguments));
}

std::string format_range(const Range& range) {
    return std::format("{} against {} ({})", range.working_tree ? "The working tree" : range.head.short_hex(),
                       range.base.is_none() ? "nothing" : range.base.short_hex(), range.base_reason);
}

void write_range(JsonWriter& json, const Range& range) {
    const auto write_commit = [&](std::string_view key, const ObjectId& commit) {
        json.key(key);
        if (commit.is_none())
            json.null();
        else
            json.value(commit.hex());
    };
    write_commit("base", range.base);
    write_commit("head", range.working_tree ? ObjectId{} : range.head);
}

} // namespace whichtests
