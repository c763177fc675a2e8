#pragma once

#include "cli/command.h"
#include "util/json_writer.h"
#include "workspace/range.h"

namespace whichtests {

/// `options` with --base, --head and --commit in front.
std::vector<Option> with_range_options(std::vector<Option> options = {});
RangeRequest get_range_request(const Arguments& arguments);
Range get_range(Session& session);

/// "The working tree against 1a2b3c4d5e (the merge base with main)".
std::string format_range(const Range& range);
/// Writes the fields `base` and `head`.
void write_range(JsonWriter& json, const Range& range);

} // namespace whichtests
