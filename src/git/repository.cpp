#include "git/repository.h"

#include "git/libgit2.h"
#include "util/error.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <format>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

// Debian's libgit2 parses every CA certificate of the system when it starts, which is a quarter of a short command's
// time. Its network code is never used here, since the git program fetches and pushes, so this overrides the parser.
extern "C" int mbedtls_x509_crt_parse_file(void* /*chain*/, const char* /*path*/) {
    return 0;
}

namespace whichtests {
namespace {

[[noreturn]] void throw_open_error(int status, const std::string& directory) {
    const std::string cause = get_last_git_error();
    if (status == GIT_ENOTFOUND)
        throw Error(std::format("{} is not in a git repository", get_real_path(directory)),
                    "Run whichtests inside one, or name one with -C.");
    if (contains(cause, "extension") || contains(cause, "version"))
        throw Error(std::format("this repository has a format that libgit2 cannot read ({})", cause),
                    "Use a clone with SHA-1 ids and plain ref files. `git refs migrate --ref-format=files` converts "
                    "a reftable.");
    throw Error(std::format("cannot open the repository at {}: {}", get_real_path(directory), cause),
                "Check that `git status` works there.");
}

/// Another user's configuration can name programs for git to run. git knows whom this user trusts, so ask it.
void check_owner(const std::string& directory) {
    struct stat status{};
    if (::stat(directory.c_str(), &status) != 0 || status.st_uid == ::geteuid())
        return;
    if (run_captured({{"git", "-C", directory, "rev-parse", "--git-dir"}}).status != 0)
        throw Error(std::format("the repository at {} belongs to another user", directory),
                    "If you trust it, run: git config --global --add safe.directory " + quote_for_shell(directory));
}

std::string get_real_path_or_empty(const char* path) {
    return path == nullptr ? "" : get_real_path(path);
}

} // namespace

void initialize_libgit2() {
    [[maybe_unused]] static const bool started = [] {
        git_libgit2_init();
        git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
        git_libgit2_opts(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_TREE, std::size_t{1} << 20U);
        git_libgit2_opts(GIT_OPT_SET_CACHE_MAX_SIZE, ssize_t{32} << 20U);
        git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0); // See check_owner().
        // These leave objects and refs where libgit2 looks for them.
        std::array extensions = {"partialclone", "preciousobjects", "relativeworktrees", "submodulepathconfig",
                                 "worktreeconfig"};
        git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions.data(), extensions.size());
        return true;
    }();
}

std::string get_last_git_error() {
    const git_error* error = git_error_last();
    return error != nullptr && error->message != nullptr ? error->message : "unknown cause";
}

Repository::Repository(const std::string& directory) {
    initialize_libgit2();
    git_repository* opened = nullptr;
    if (const int status = git_repository_open_ext(&opened, directory.c_str(), GIT_REPOSITORY_OPEN_CROSS_FS, nullptr))
        throw_open_error(status, directory);
    GitPtr<git_repository, git_repository_free> owner(opened);
    m_handle = opened;
    m_root = get_real_path_or_empty(git_repository_workdir(opened));
    // Where the configuration is silent, libgit2 takes the directory around a bare repository for its work tree.
    if (!path_exists(m_root + "/.git") && !config("core.bare") && !config("core.worktree"))
        m_root.clear();
    m_git_directory = get_real_path_or_empty(git_repository_path(opened));
    m_common_directory = get_real_path_or_empty(git_repository_commondir(opened));
    check_owner(m_root.empty() ? m_git_directory : m_root);

    const std::string shallow = read_file_if_present(m_common_directory + "/shallow").value_or("");
    for (const std::string_view line : split_lines(shallow))
        if (const auto id = ObjectId::from_hex(line))
            m_shallow.push_back(*id);
    std::ranges::sort(m_shallow);
    const std::vector<std::string> packs = list_directory(m_common_directory + "/objects/pack");
    m_partial = std::ranges::any_of(packs, [](const auto& name) { return name.ends_with(".promisor"); });
    m_handle = owner.release();
}

Repository::~Repository() {
    git_repository_free(m_handle);
}

std::unique_ptr<Repository> Repository::reopen() const {
    return std::make_unique<Repository>(m_root.empty() ? m_git_directory : m_root);
}

std::optional<ObjectId> Repository::head() const {
    git_oid oid{};
    const int status = git_reference_name_to_id(&oid, m_handle, "HEAD");
    if (status == GIT_ENOTFOUND)
        return std::nullopt;
    if (status != 0)
        throw Error("cannot read HEAD: " + get_last_git_error(), "Check that `git status` works here.");
    return to_object_id(oid);
}

std::string Repository::branch() const {
    constexpr std::string_view prefix = "refs/heads/";
    const std::string target = symbolic_target("HEAD");
    return target.starts_with(prefix) ? target.substr(prefix.size()) : "";
}

std::string Repository::symbolic_target(const std::string& reference) const {
    git_reference* found = nullptr;
    git_reference_lookup(&found, m_handle, reference.c_str());
    const GitPtr<git_reference, git_reference_free> owner(found);
    const char* target = found == nullptr ? nullptr : git_reference_symbolic_target(found);
    return target == nullptr ? "" : target;
}

std::vector<std::string> Repository::references(const std::string& pattern) const {
    std::vector<std::string> names;
    const auto add = [](const char* name, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(name);
        return 0;
    };
    git_reference_foreach_glob(m_handle, pattern.c_str(), add, &names);
    std::ranges::sort(names);
    return names;
}

std::optional<ObjectId> Repository::try_resolve(const std::string& revision) const {
    git_object* named = nullptr;
    git_revparse_single(&named, m_handle, revision.c_str());
    const GitPtr<git_object, git_object_free> named_owner(named);
    git_object* peeled = nullptr;
    if (named == nullptr || git_object_peel(&peeled, named, GIT_OBJECT_COMMIT) != 0)
        return std::nullopt;
    const GitPtr<git_object, git_object_free> peeled_owner(peeled);
    return to_object_id(*git_object_id(peeled));
}

ObjectId Repository::resolve(const std::string& revision) const {
    if (const auto id = try_resolve(revision))
        return *id;
    if (!head())
        throw Error(std::format("there is no commit {}: this branch has none yet", revision),
                    "Make a commit first, or leave the option out to look at the working tree.");
    if (try_resolve("origin/" + revision))
        throw Error(std::format("there is no local branch {}", revision), "Name the remote's: origin/" + revision);
    if (is_shallow())
        throw Error(std::format("this shallow clone has no commit {}", revision), std::string(deepen_hint));
    throw Error(std::format("there is no commit {}", revision), "Check the name, or fetch it with `git fetch`.");
}

std::optional<std::string> Repository::config(const std::string& key) const {
    git_config* opened = nullptr;
    git_repository_config_snapshot(&opened, m_handle);
    const GitPtr<git_config, git_config_free> owner(opened);
    const char* value = nullptr;
    if (opened == nullptr || git_config_get_string(&value, opened, key.c_str()) != 0)
        return std::nullopt;
    return value;
}

Invocation Repository::git(std::vector<std::string> arguments) const {
    Invocation invocation{{"git", "--git-dir", m_git_directory, "-c", "core.fsmonitor=false"}};
    if (!m_root.empty())
        invocation.arguments.insert(invocation.arguments.end(), {"--work-tree", m_root});
    std::move(arguments.begin(), arguments.end(), std::back_inserter(invocation.arguments));
    invocation.working_directory = m_root.empty() ? m_git_directory : m_root;
    // A hook's environment names the index of the commit being made, which is wrong for a submodule.
    invocation.variables = {{"GIT_INDEX_FILE", m_git_directory + "/index"}, {"LC_ALL", "C"}};
    return invocation;
}

std::string Repository::run_git(std::vector<std::string> arguments, std::string_view input) const {
    const std::string command = arguments.at(0);
    ProcessResult result = run_captured(git(std::move(arguments)), input);
    if (result.status != 0)
        throw Error(std::format("git {} failed: {}", command, trim(result.err)),
                    "Fix the error that git reports, and try again.");
    return std::move(result.out);
}

} // namespace whichtests
