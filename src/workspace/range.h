#pragma once

#include "workspace/workspace.h"

#include <optional>
#include <string>

namespace whichtests {

/// What the user typed for --base, --head and --commit.
struct RangeRequest {
    std::optional<std::string> base; ///< A revision, or a date such as 2024-05-31.
    std::optional<std::string> head;
    std::optional<std::string> commit{};
};

/// The change that a command is about.
struct Range {
    ObjectId base; ///< None if the change starts from nothing, as a root commit does.
    ObjectId head; ///< With `working_tree`, HEAD, which is none before the first commit.
    bool working_tree = false;
    std::string base_reason; ///< For display: "the merge base with main".
    const Snapshot* before = nullptr;
    const Snapshot* after = nullptr;
};

Range resolve_range(Workspace& workspace, const RangeRequest& request);

} // namespace whichtests
