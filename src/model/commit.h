#pragma once

#include "model/object_id.h"

#include <cstdint>
#include <string>
#include <vector>

namespace whichtests {

struct Commit {
    ObjectId id;
    ObjectId tree{};
    std::vector<ObjectId> parents{}; ///< Empty also where `shallow`.
    bool shallow = false;            ///< It has parents, which this clone lacks.
    std::int64_t time = 0;           ///< The committer's, in seconds since 1970.
    std::int64_t author_time = 0;    ///< A rebase keeps it.
    std::string author{};
    std::string message{};
};

} // namespace whichtests
