#pragma once

#include "history/commit_edits.h"
#include "history/edit.h"
#include "history/function_key.h"
#include "history/linking.h"

#include <string>
#include <vector>

namespace whichtests {

/// A function that a commit edited, or that it left under another key.
struct Step {
    FunctionKey before = 0;   ///< 0 if added.
    FunctionKey after = 0;    ///< 0 if deleted.
    std::uint32_t parent = 0; ///< Which of the commit's parents `before` is in.
    ChangeKind kind = ChangeKind::modified;
    bool edited = false; ///< False if only the key differs.
    bool relevant = false;
    bool test = false;
    bool helper = false;
};

/// What one commit did. It depends on no other commit than the parents, so it holds on every branch.
struct CommitRecord {
    std::vector<Step> steps;
    std::vector<ChangedCall> links; ///< As indexes into `steps`.
    ParseCounts parses;
};

/// The files must have their outlines.
CommitRecord record_commit(CommitEdits files, const RoleClassifier& roles);

std::string encode_record(const CommitRecord& record);
CommitRecord decode_record(std::string_view bytes);

} // namespace whichtests
