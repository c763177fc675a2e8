#include "git/libgit2.h"
#include "git/repository.h"
#include "util/error.h"
#include "util/text.h"

#include <format>

#include <algorithm>

namespace whichtests {
namespace {

GitPtr<git_odb, git_odb_free> open_object_database(const Repository& repository) {
    git_odb* database = nullptr;
    if (git_repository_odb(&database, repository.handle()) != 0)
        throw Error("cannot open git's objects: " + get_last_git_error(), "Check the repository with `git fsck`.");
    return GitPtr<git_odb, git_odb_free>(database);
}

/// The seconds in "Name <address> 1700000000 +0100".
std::int64_t parse_signature_time(std::string_view signature) {
    const std::string_view date = trim(signature.substr(signature.rfind('>') + 1));
    return parse_integer(date.substr(0, date.find(' '))).value_or(0);
}

/// The remote that a partial clone came from.
std::string find_promisor_remote(const Repository& repository) {
    if (const auto remote = repository.config("extensions.partialclone"))
        return *remote;
    const std::string remotes = repository.run_git({"remote"});
    for (const std::string_view remote : split_lines(remotes))
        if (repository.config(std::format("remote.{}.promisor", remote)) == "true")
            return std::string(remote);
    return "origin";
}

} // namespace

RawObject::RawObject(const Repository& repository, const ObjectId& id) {
    const auto database = open_object_database(repository);
    const git_oid oid = to_git_oid(id);
    git_odb_object* object = nullptr;
    int status = git_odb_read(&object, database.get(), &oid);
    if (status == GIT_ENOTFOUND && repository.is_partial()) {
        repository.fetch_missing({&id, 1});
        status = git_odb_read(&object, database.get(), &oid);
    }
    if (status != 0)
        throw Error(std::format("cannot read git's object {}: {}", id.hex(), get_last_git_error()),
                    repository.is_shallow() ? std::string(deepen_hint) : "Check the repository with `git fsck`.");
    m_object.reset(object);
}

Commit Repository::commit(const ObjectId& id) const {
    const RawObject object(*this, id);
    Commit commit{.id = id, .shallow = std::ranges::binary_search(m_shallow, id)};
    std::string_view remaining = object.bytes();
    for (std::size_t end = remaining.find('\n'); end != std::string_view::npos; end = remaining.find('\n')) {
        const std::string_view line = remaining.substr(0, end);
        remaining.remove_prefix(end + 1);
        if (line.empty())
            break;
        const std::string_view value = line.substr(line.find(' ') + 1);
        if (line.starts_with("author "))
            commit.author_time = parse_signature_time(value);
        if (line.starts_with("tree "))
            commit.tree = ObjectId::from_hex(value).value_or(ObjectId{});
        else if (line.starts_with("parent "))
            commit.parents.push_back(ObjectId::from_hex(value).value_or(ObjectId{}));
        else if (line.starts_with("author "))
            commit.author = trim(value.substr(0, value.find('<')));
        else if (line.starts_with("committer "))
            commit.time = parse_signature_time(value);
    }
    commit.message = remaining;
    // git also lists a root commit as shallow if the clone's depth just reached it.
    commit.shallow = commit.shallow && !commit.parents.empty();
    if (commit.shallow)
        commit.parents.clear();
    return commit;
}

bool Repository::has_object(const ObjectId& id) const {
    const git_oid oid = to_git_oid(id);
    return git_odb_exists(open_object_database(*this).get(), &oid) == 1;
}

std::string Repository::blob(const ObjectId& id) const {
    return std::string(RawObject(*this, id).bytes());
}

void Repository::fetch_missing(std::span<const ObjectId> blobs) const {
    if (!m_partial)
        return;
    const auto database = open_object_database(*this);
    git_odb_refresh(database.get());
    std::string missing_ids;
    for (const ObjectId& id : blobs)
        if (const git_oid oid = to_git_oid(id);
            !id.is_none() && git_odb_exists_ext(database.get(), &oid, GIT_ODB_LOOKUP_NO_REFRESH) != 1)
            missing_ids += id.hex() + '\n';
    if (missing_ids.empty())
        return;
    // The command that git itself uses to fill in a partial clone.
    const ProcessResult result = run_captured(git({"-c", "fetch.negotiationAlgorithm=noop", "fetch", "--no-tags",
                                                   "--no-write-fetch-head", "--recurse-submodules=no", "--no-auto-gc",
                                                   "--filter=blob:none", "--stdin", "--", find_promisor_remote(*this)}),
                                              missing_ids);
    if (result.status != 0)
        throw Error(std::format("this partial clone lacks files that git could not fetch: {}", trim(result.err)),
                    "Try again where the remote can be reached, or use a clone without --filter.");
    git_odb_refresh(database.get());
}

ObjectId hash_blob(std::string_view bytes) {
    initialize_libgit2();
    git_oid oid{};
    git_odb_hash(&oid, bytes.data(), bytes.size(), GIT_OBJECT_BLOB);
    return to_object_id(oid);
}

} // namespace whichtests
