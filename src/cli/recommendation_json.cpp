#include "cli/recommendation_json.h"

#include "cli/output.h"

#include <cmath>

namespace whichtests {

void write_recommendations(JsonWriter& json, const std::vector<Recommendation>& tests) {
    json.objects("tests", tests, [&](const Recommendation& recommendation) {
        write_unit(json, recommendation.test);
        json.field("score", std::round(recommendation.score * 1e4) / 1e4);
        json.field("weak", recommendation.weak);
        json.field("reasons", recommendation.reasons);
    });
}

} // namespace whichtests
