#include "workspace/workspace.h"

#include "git/disk_blob.h"
#include "git/working_tree.h"
#include "store/run_objects.h"
#include "store/stored_run_repository.h"
#include "syntax/parse.h"
#include "util/encoding.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"
#include "workspace/repository_contents.h"

#include <array>
#include <chrono>
#include <set>

namespace whichtests {
namespace {

const Setting production_paths("paths.production", Setting::Type::texts);
const Setting test_paths("paths.test", Setting::Type::texts);
const Setting generated_paths("paths.generated", Setting::Type::texts);
const Setting vendored_paths("paths.vendored", Setting::Type::texts);

/// Edited files that are not source are kept for their text up to this size.
constexpr std::size_t max_retained_text_size = 1U << 20U;

std::int64_t get_current_microseconds() {
    using namespace std::chrono;
    return duration_cast<microseconds>(system_clock::now().time_since_epoch()).count();
}

/// From the work tree, or from HEAD where there is none to read it from, as in a bare repository.
std::string read_settings_text(const Repository& repository) {
    if (!repository.root().empty())
        return read_file_if_present(join_path(repository.root(), Settings::file_name)).value_or("");
    return run_captured(repository.git({"cat-file", "blob", "HEAD:" + std::string(Settings::file_name)})).out;
}

/// A blob id does not show the line endings that a test read, so such files are also compared by their bytes on disk.
void add_filtered_inputs(Run& run, const Snapshot& executed, const Repository& repository) {
    std::set<std::string_view> paths;
    for (const TestDependencies& dependencies : run.dependency_sets)
        paths.insert_range(dependencies.reads);
    for (const std::string_view path : paths)
        if (executed.find(path) && has_checkin_filter(repository, std::string(path)))
            run.ignored_inputs.push_back({std::string(path), hash_file_blob(join_path(repository.root(), path))});
}

} // namespace

struct Workspace::State {
    explicit State(Workspace& workspace)
        : cache(workspace.store_directory()), run_store(workspace.store_directory()),
          contents(std::make_shared<RepositoryContents>(workspace.repository(), cache, workspace.progress())) {}

    Cache cache;
    RunStore run_store;
    std::shared_ptr<RepositoryContents> contents;
    std::optional<Settings> settings;
    std::shared_ptr<const RoleClassifier> roles;
    std::unordered_map<ObjectId, Snapshot> commits;
    std::optional<Snapshot> working_tree;
    std::unique_ptr<StoredRunRepository> run_repository;
    std::vector<std::unique_ptr<StoredRunRepository>>
        outdated_run_repositories; ///< Callers may still refer to its runs.
};

Workspace::Workspace(const std::string& directory, const std::string& store_directory, Progress progress)
    : m_repository(directory),
      m_store_directory(store_directory.empty() ? m_repository.common_directory() + "/whichtests"
                                                : get_real_path(store_directory)),
      m_progress(std::move(progress)), m_state(std::make_unique<State>(*this)) {}

Workspace::~Workspace() = default;

const Settings& Workspace::settings() {
    if (!m_state->settings)
        m_state->settings.emplace(decode_text(read_settings_text(m_repository)));
    return *m_state->settings;
}

const std::shared_ptr<const RoleClassifier>& Workspace::roles() {
    if (!m_state->roles) {
        auto roles = std::make_shared<RoleClassifier>();
        roles->production = settings().texts(production_paths);
        roles->test = settings().texts(test_paths);
        roles->generated = settings().texts(generated_paths);
        roles->vendored = settings().texts(vendored_paths);
        m_state->roles = std::move(roles);
    }
    return m_state->roles;
}

Cache& Workspace::cache() {
    return m_state->cache;
}

RunStore& Workspace::run_store() {
    return m_state->run_store;
}

const Snapshot& Workspace::snapshot(const ObjectId& commit) {
    if (const auto known = m_state->commits.find(commit); known != m_state->commits.end())
        return known->second;
    const ObjectId tree = commit.is_none() ? ObjectId{} : m_repository.commit(commit).tree;
    return m_state->commits.try_emplace(commit, m_repository.files(tree), m_state->contents, roles()).first->second;
}

const Snapshot& Workspace::working_tree() {
    if (!m_state->working_tree)
        m_state->working_tree = scan_working_tree();
    return *m_state->working_tree;
}

Snapshot Workspace::scan_working_tree() {
    const std::string& root = m_repository.root();
    if (root.empty())
        return snapshot(m_repository.head().value_or(ObjectId{}));
    // Closing any descriptor of a database would release the locks that SQLite holds on it in this process.
    const bool contains_store = m_store_directory.size() > root.size() && is_within(m_store_directory, root);
    WorkingFiles scanned =
        scan_files(m_repository, contains_store ? m_store_directory : "", [](std::string_view path, std::size_t size) {
            return size <= max_retained_text_size || !detect_language(path).empty();
        });
    m_state->contents->add_edited(std::move(scanned.edited));
    return {std::move(scanned.files), m_state->contents, roles()};
}

std::unique_ptr<StoredRunRepository>
Workspace::open_run_repository(std::function<std::optional<std::string>(Hash)> objects, std::vector<Hash> run_ids) {
    // A run's edited files never reached git, so a partial clone must not ask its remote for them.
    const auto text = [this](const FileEntry& file) {
        return m_repository.has_object(file.blob) ? m_state->contents->text(file) : std::nullopt;
    };
    const auto parse = [this](const FileEntry& file) {
        RepositoryContents& contents = *m_state->contents;
        return contents.has_content(file.blob) ? contents.outlines(std::array{&file}).front() : nullptr;
    };
    return std::make_unique<StoredRunRepository>(
        std::move(objects), std::move(run_ids),
        StoredRunRepository::Context{roles(), get_syntax_version(), text, parse, run_store().list_arrivals()});
}

RunRepository& Workspace::get_run_repository() {
    return get_stored_runs();
}

StoredRunRepository& Workspace::get_stored_runs() {
    if (!m_state->run_repository)
        m_state->run_repository = open_run_repository(run_store().get_object_source(), run_store().list_run_ids());
    return *m_state->run_repository;
}

RunInfo Workspace::add_run(Run run, const Snapshot& executed) {
    if (run.info.time == 0) {
        // It comes after every run that is known here, even one from a machine whose clock is ahead.
        const std::vector<RunInfo>& earlier = get_run_repository().runs();
        run.info.time = std::max(get_current_microseconds(), earlier.empty() ? 0 : earlier.front().time + 1);
    }
    if (!run.info.commit.is_none())
        run.info.commit_time = m_repository.commit(run.info.commit).time;
    if (run.info.kind != RunKind::imported)
        add_filtered_inputs(run, executed, m_repository);
    RunInfo info = store_run(run_store(), std::move(run), executed, get_syntax_version());
    m_state->outdated_run_repositories.push_back(std::move(m_state->run_repository));
    return info;
}

} // namespace whichtests
