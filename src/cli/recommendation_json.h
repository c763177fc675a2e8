#pragma once

#include "recommend/recommendations.h"
#include "util/json_writer.h"

namespace whichtests {

/// Writes the field `tests`: units with `score`, `weak` and `reasons`.
void write_recommendations(JsonWriter& json, const std::vector<Recommendation>& tests);

} // namespace whichtests
