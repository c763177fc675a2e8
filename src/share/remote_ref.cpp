#include "share/remote_ref.h"

#include "store/stored_run_repository.h"
#include "util/error.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <format>

#include <algorithm>
#include <ctime>

namespace whichtests {
namespace {

constexpr std::string_view format_1_ref = "refs/whichtests/runs";
constexpr std::string_view shared_ref = "refs/whichtests/runs-2";

std::string get_object_path(Hash id) {
    const std::string hex = to_hex(id);
    return std::format("objects/{}/{}", hex.substr(0, 2), hex);
}

/// A command of git fast-import.
std::string format_inline_file(std::string_view path, std::string_view bytes) {
    return std::format("M 100644 inline {}\ndata {}\n{}\n", path, bytes.size(), bytes);
}

[[noreturn]] void throw_foreign_ref(std::string_view name) {
    throw Error(std::format("the remote's {} does not hold runs of whichtests", name),
                std::format("Delete it with `git push REMOTE :{}`, then push the runs again.", name));
}

} // namespace

RemoteRef::RemoteRef(const Repository& repository, std::string remote)
    : m_repository(repository), m_remote(std::move(remote)),
      m_format_1_local_ref(std::format("refs/whichtests/remotes/{}/runs", to_hex(hash_bytes(m_remote)))),
      m_local_ref(m_format_1_local_ref + "-2"), m_lock(repository.common_directory() + "/whichtests/remote-lock") {
    // Only the holder of m_lock writes these refs, so a lock file of git's can only be left from a killed process.
    for (const std::string& name : {m_format_1_local_ref, m_local_ref})
        remove_path(std::format("{}/{}.lock", repository.common_directory(), name));
}

std::optional<ObjectId> RemoteRef::fetch() {
    // The pattern matches the refs of both formats. With --prune, a missing ref is no error and leaves no stale copy.
    const ProcessResult result = run_captured(
        m_repository.git({"fetch", "--quiet", "--prune", "--no-prune-tags", "--no-tags", "--no-write-fetch-head",
                          "--no-auto-gc", "--no-filter", "--recurse-submodules=no", "--", m_remote,
                          std::format("+{}*:{}*", format_1_ref, m_format_1_local_ref)}));
    if (result.status != 0)
        throw Error(std::format("git could not fetch the shared runs: {}", trim(result.err)),
                    "Check the remote's name with `git remote -v`, and that `git fetch` works.");
    return m_repository.try_resolve(m_local_ref);
}

SharedRuns RemoteRef::read_ref(std::string_view name, const std::optional<ObjectId>& tip, BlobIds& blobs) const {
    blobs.clear();
    SharedRuns shared;
    if (!tip)
        return shared;
    std::map<std::string, ObjectId> lists;
    for (const FileEntry& file : m_repository.files(m_repository.commit(*tip).tree)) {
        if (const auto id = parse_hash(get_file_name(file.path)); id && file.path == get_object_path(*id)) {
            blobs.emplace(*id, file.blob);
            shared.objects.insert(*id);
        } else {
            lists.emplace(file.path, file.blob);
        }
    }
    const auto read_list = [&](const std::string& path) {
        return lists.contains(path) ? m_repository.blob(lists.at(path)) : "";
    };
    const auto version = parse_integer(trim(read_list("version")));
    if (!version)
        throw_foreign_ref(name);
    check_format_version(static_cast<std::uint64_t>(*version), std::format("the remote's {}", name));
    try {
        shared.runs = decode_hashes(read_list("runs"));
        shared.dropped = decode_hashes(read_list("dropped"));
    } catch (const Error&) {
        throw_foreign_ref(name);
    }
    return shared;
}

SharedRuns RemoteRef::read() {
    m_tip = fetch();
    SharedRuns shared = read_ref(shared_ref, m_tip, m_blobs);
    SharedRuns format_1 = read_ref(format_1_ref, m_repository.try_resolve(m_format_1_local_ref), m_format_1_blobs);
    shared.format_1_runs = std::move(format_1.runs);
    shared.dropped.insert_range(shared.dropped.begin(), subtract_ids(format_1.dropped, shared.dropped));
    shared.source = [this](Hash id) -> std::optional<std::string> {
        for (const BlobIds* blobs : {&m_blobs, &m_format_1_blobs})
            if (const auto found = blobs->find(id); found != blobs->end())
                return m_repository.blob(found->second);
        return std::nullopt;
    };
    return shared;
}

ObjectId RemoteRef::write_commit(const SharedRuns& shared) {
    const bool is_append_only =
        m_tip && std::ranges::all_of(m_blobs, [&](const auto& blob) { return shared.objects.contains(blob.first); });
    constexpr std::string_view message = "Share recorded test runs\n";
    std::string stream =
        std::format("reset {0}\ncommit {0}\ncommitter whichtests <whichtests@invalid> {1} +0000\ndata {2}\n{3}",
                    m_local_ref, std::time(nullptr), message.size(), message);
    if (is_append_only)
        stream += std::format("from {}\n", m_tip->hex());
    stream += format_inline_file("version", std::format("{}\n", RunStore::version));
    stream += format_inline_file("runs", encode_hashes(shared.runs));
    stream += format_inline_file("dropped", encode_hashes(shared.dropped));
    for (const Hash id : shared.objects) {
        if (const auto existing = m_blobs.find(id); existing == m_blobs.end())
            stream += format_inline_file(get_object_path(id), get_compressed_object(shared.source, id));
        else if (!is_append_only)
            stream += std::format("M 100644 {} {}\n", existing->second.hex(), get_object_path(id));
    }
    m_repository.run_git({"fast-import", "--quiet", "--force", "--done"}, stream + "done\n");
    return m_repository.resolve(m_local_ref);
}

bool RemoteRef::replace(const SharedRuns& shared) {
    const ObjectId commit = write_commit(shared);
    // --no-verify: the user's pre-push hook checks code, and may run the tests.
    const ProcessResult result = run_captured(m_repository.git(
        {"push", "--quiet", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no",
         std::format("--force-with-lease={}:{}", shared_ref, m_tip ? m_tip->hex() : ""), "--", m_remote,
         std::format("{}:{}", commit.hex(), shared_ref)}));
    if (result.status == 0)
        return true;
    // Another push may hold the remote's lock without having moved the ref yet, so one rejection is retried.
    m_rejection_count = fetch() == m_tip ? m_rejection_count + 1 : 0;
    if (m_rejection_count < 3)
        return false;
    throw Error(std::format("git could not push the runs: {}", trim(result.err)),
                std::format("Check that you may write {} there, or share a file with --file.", shared_ref));
}

std::string get_default_remote(const Repository& repository) {
    const std::string listing = repository.run_git({"remote"});
    const std::vector<std::string_view> remotes = split_lines(listing);
    const std::string upstream = repository.config(std::format("branch.{}.remote", repository.branch())).value_or("");
    for (const std::string_view name : {std::string_view(upstream), std::string_view("origin")})
        if (std::ranges::find(remotes, name) != remotes.end())
            return std::string(name);
    if (remotes.size() != 1)
        throw Error(remotes.empty() ? "this repository has no remote" : "this repository has several remotes",
                    "Name a remote or its URL, or share a file with --file.");
    return std::string(remotes.front());
}

} // namespace whichtests
