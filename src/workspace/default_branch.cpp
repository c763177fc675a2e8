#include "workspace/default_branch.h"

#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <map>

namespace whichtests {
namespace {

const Setting default_branch_setting("default_branch", Setting::Type::text);

/// "main" for refs/heads/main and for refs/remotes/origin/main.
std::string get_branch_name(std::string_view reference) {
    for (int segments = reference.starts_with("refs/remotes/") ? 3 : 2; segments > 0; --segments)
        reference.remove_prefix(reference.find('/') + 1);
    return std::string(reference);
}

/// Whether the reflog shows that the repository began on this branch.
bool is_first_branch(const Repository& repository, const std::string& name) {
    const std::string log =
        read_file_if_present(repository.common_directory() + "/logs/refs/heads/" + name).value_or("");
    return contains(log.substr(0, log.find('\n')), "\tcommit (initial)");
}

/// The configured name, whether or not this clone has the branch.
std::optional<std::string> find_configured_branch(Workspace& workspace) {
    // A CI system's variables describe its own checkout only, not other repositories that a job creates.
    for (const auto& [checkout, target] : {std::pair("GITHUB_WORKSPACE", "GITHUB_BASE_REF"),
                                           std::pair("CI_PROJECT_DIR", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
                                           std::pair("CI_PROJECT_DIR", "CI_DEFAULT_BRANCH")}) {
        const auto directory = get_environment_variable(checkout);
        if (auto name = get_environment_variable(target);
            name && directory && get_real_path(*directory) == workspace.repository().root())
            return name;
    }
    if (auto name = workspace.settings().text(default_branch_setting))
        return name;
    const Repository& repository = workspace.repository();
    std::vector<std::string> heads = repository.references("refs/remotes/*/HEAD");
    heads.insert(heads.begin(), "refs/remotes/origin/HEAD");
    for (const std::string& head : heads)
        if (const std::string target = repository.symbolic_target(head); !target.empty())
            return get_branch_name(target);
    if (repository.root().empty() && !repository.branch().empty())
        return repository.branch();
    return std::nullopt;
}

} // namespace

std::optional<DefaultBranch> find_default_branch(Workspace& workspace) {
    const Repository& repository = workspace.repository();
    std::map<std::string, std::vector<std::string>> branches;
    for (const char* pattern : {"refs/heads/*", "refs/remotes/*"})
        for (const std::string& reference : repository.references(pattern))
            if (get_file_name(reference) != "HEAD" && !reference.starts_with("refs/remotes/pull/"))
                branches[get_branch_name(reference)].push_back(reference);
    const auto named = [&](const std::string& name) {
        DefaultBranch branch{name, {}};
        for (const std::string& reference : branches[name])
            if (const auto tip = repository.try_resolve(reference))
                branch.tips.push_back(*tip);
        return branch;
    };

    if (const auto name = find_configured_branch(workspace))
        return named(*name);
    for (const char* name : {"main", "master", "trunk"})
        if (branches.contains(name))
            return named(name);
    for (const auto& [name, references] : branches)
        if (is_first_branch(repository, name))
            return named(name);
    // A clone of one branch says nothing about the others, but a repository of its own with one branch has no others.
    if (branches.size() == 1 && repository.references("refs/remotes/*").empty())
        return named(branches.begin()->first);
    return std::nullopt;
}

} // namespace whichtests
