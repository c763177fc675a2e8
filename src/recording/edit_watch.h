#pragma once

#include "model/run.h"

#include <string>
#include <vector>

namespace whichtests {

/// Detects files that are edited while tests run, since it is unknown which version of them was executed.
class EditWatch {
public:
    /// `before` must outlive the watch.
    EditWatch(const Snapshot& before, std::string root);

    /// Returns ids of `before`.
    std::vector<FileId> find_edited_files(const Snapshot& after) const;

private:
    std::int64_t get_write_time(FileId file) const;

    const Snapshot& m_before;
    std::string m_root;
    std::vector<std::int64_t> m_times;
};

/// Removes the coverage of `files`, of which another version may have run, and the pass of each test that depended on
/// one. Returns the paths of those that the run used.
std::vector<std::string> invalidate_coverage(Run& run, const Snapshot& executed, const std::vector<FileId>& files);

} // namespace whichtests
