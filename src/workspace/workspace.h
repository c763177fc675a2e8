#pragma once

#include "git/repository.h"
#include "model/run.h"
#include "settings/settings.h"
#include "store/cache.h"
#include "util/progress.h"

#include <memory>
#include <optional>
#include <string>

namespace whichtests {

class RunStore;
class StoredRunRepository;

/// One repository with its settings and its store. Each part is opened when it is first asked for.
class Workspace {
public:
    /// `store_directory` may be empty, for the default under the git directory.
    Workspace(const std::string& directory, const std::string& store_directory, Progress progress);
    ~Workspace();

    const Repository& repository() const { return m_repository; }
    const std::string& store_directory() const { return m_store_directory; }
    const Progress& progress() const { return m_progress; }
    const Settings& settings();
    const std::shared_ptr<const RoleClassifier>& roles();
    Cache& cache();

    /// The files of a commit; no file at all for ObjectId{}. Kept for the life of the workspace.
    const Snapshot& snapshot(const ObjectId& commit);
    /// The working tree with its untracked files, as first seen; in a bare repository, HEAD.
    const Snapshot& working_tree();
    /// The working tree as it is now, for seeing what was edited meanwhile.
    Snapshot scan_working_tree();

    RunRepository& get_run_repository();
    /// get_run_repository() as its concrete type.
    StoredRunRepository& get_stored_runs();
    RunStore& run_store();
    /// Reads runs from any ObjectSource (see store/run_store.h), as get_run_repository() does from the store.
    std::unique_ptr<StoredRunRepository> open_run_repository(std::function<std::optional<std::string>(Hash)> objects,
                                                             std::vector<Hash> run_ids);
    /// Stores a run, with the snapshot that its ids refer to. Sets its time unless it has one.
    RunInfo add_run(Run run, const Snapshot& executed);

private:
    struct State;
    Repository m_repository;
    std::string m_store_directory;
    Progress m_progress;
    std::unique_ptr<State> m_state;
};

} // namespace whichtests
