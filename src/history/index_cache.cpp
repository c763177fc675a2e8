#include "history/index_cache.h"

#include "syntax/parse.h"
#include "util/files.h"

namespace whichtests {
namespace {

/// Raise it with each change to what a record or a log holds.
constexpr Hash index_version = 2;
constexpr std::string_view record_key_prefix = "commits";
constexpr std::string_view checkpoint_key_prefix = "history";
constexpr std::string_view checkpoint_key = "checkpoint";

Hash compute_version_tag(const RoleClassifier& roles) {
    Hash version_tag = mix(hash_bytes(WHICHTESTS_VERSION, index_version), get_syntax_version());
    for (const auto* patterns : {&roles.production, &roles.test, &roles.generated, &roles.vendored}) {
        version_tag = mix(version_tag, patterns->size());
        for (const std::string& pattern : *patterns)
            version_tag = hash_bytes(pattern, version_tag);
    }
    return version_tag;
}

/// Where a shallow clone ends decides which ancestors a commit has.
Hash hash_shallow_boundary(const Repository& repository) {
    return hash_bytes(read_file_if_present(repository.common_directory() + "/shallow").value_or(""));
}

/// The version tag is in the value rather than the key, so that a new entry replaces an outdated one.
std::optional<std::string> strip_version_tag(std::optional<std::string> bytes, std::string_view version_tag) {
    if (!bytes || !bytes->ends_with(version_tag))
        return std::nullopt;
    bytes->resize(bytes->size() - version_tag.size());
    return bytes;
}

} // namespace

IndexCache::IndexCache(Workspace& workspace)
    : m_cache(workspace.cache()), m_record_tag(to_hex(compute_version_tag(*workspace.roles()))),
      m_checkpoint_tag(m_record_tag + to_hex(hash_shallow_boundary(workspace.repository()))) {}

std::optional<CommitRecord> IndexCache::load_record(const ObjectId& commit) const {
    const auto bytes = strip_version_tag(m_cache.get(record_key_prefix, commit.raw()), m_record_tag);
    return bytes ? std::optional(decode_record(*bytes)) : std::nullopt;
}

void IndexCache::save_records(std::span<const Commit* const> commits, std::span<const CommitRecord> records) const {
    Cache::Entries entries;
    for (std::size_t index = 0; index < commits.size(); ++index)
        entries.emplace_back(commits[index]->id.raw(), encode_record(records[index]) + m_record_tag);
    m_cache.put(record_key_prefix, entries);
}

Log IndexCache::load_checkpoint() const {
    const auto bytes = strip_version_tag(m_cache.get(checkpoint_key_prefix, checkpoint_key), m_checkpoint_tag);
    return bytes ? Log::decode(*bytes) : Log();
}

void IndexCache::save_checkpoint(const Log& log) const {
    Cache::Entries entries;
    entries.emplace_back(checkpoint_key, log.encode() + m_checkpoint_tag);
    m_cache.put(checkpoint_key_prefix, entries);
}

} // namespace whichtests
