#pragma once

#include "history/log.h"
#include "workspace/workspace.h"

#include <optional>
#include <span>

namespace whichtests {

/// The index's part of the cache: a record for each commit, and one checkpoint of a whole log. An entry that
/// another version or other settings made, counts as missing.
class IndexCache {
public:
    explicit IndexCache(Workspace& workspace);

    std::optional<CommitRecord> load_record(const ObjectId& commit) const;
    void save_records(std::span<const Commit* const> commits, std::span<const CommitRecord> records) const;

    /// Empty if there is none.
    Log load_checkpoint() const;
    void save_checkpoint(const Log& log) const;

private:
    Cache& m_cache;
    std::string m_record_tag;
    std::string m_checkpoint_tag;
};

} // namespace whichtests
