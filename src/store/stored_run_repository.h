#pragma once

#include "store/run_store.h"

#include <map>
#include <unordered_map>

namespace whichtests {

/// Decodes runs from their objects, lazily.
///
/// A damaged run is an Error and is never ignored: it may have held the failure that keeps a test selected.
class StoredRunRepository final : public RunRepository {
public:
    struct Context {
        std::shared_ptr<const RoleClassifier> roles;
        Hash syntax_version = 0;
        std::function<std::optional<std::string>(const FileEntry&)> text; ///< As ContentSource::text().
        /// The current parser's outline of a file; null if its content is not on this machine.
        std::function<OutlinePtr(const FileEntry&)> parse;
        RunArrivals arrivals{};
    };

    StoredRunRepository(ObjectSource objects, std::vector<Hash> run_ids, Context context);
    ~StoredRunRepository() override;

    const std::vector<RunInfo>& runs() override;
    const Run& run(const RunInfo& info) override;
    const Snapshot& snapshot(const RunInfo& info) override;

    bool has_current_syntax(const RunInfo& info);
    /// snapshot() with the same file ids, but for a run of another release with the current parser's outlines wherever
    /// the content is available. The run's unit ids do not apply to those outlines.
    const Snapshot& get_reparsed_snapshot(const RunInfo& info);

    /// Decodes all of a run without caching its body, and throws an Error if it is damaged.
    void check(Hash id);
    /// Returns the message that check() would throw.
    std::optional<std::string> find_damage(Hash id);
    /// Frees the memory of a run and its snapshot. Invalidates references to them.
    void forget(const RunInfo& info);

private:
    class Files;
    const RunHeader& get_header(Hash id);
    Snapshot read_snapshot(const RunHeader& header, bool reparses = false);

    ObjectSource m_objects;
    std::vector<Hash> m_run_ids;
    Context m_context;
    std::optional<std::vector<RunInfo>> m_infos;
    std::unordered_map<Hash, RunHeader> m_headers;
    std::unordered_map<Hash, Run> m_runs;
    std::unordered_map<Hash, std::vector<StoredFile>> m_pages;
    std::unordered_map<Hash, OutlinePtr> m_outlines;
    std::map<std::pair<Hash, Hash>, Snapshot> m_snapshots; ///< By page list and syntax version.
    std::map<Hash, Snapshot> m_reparsed_snapshots;         ///< By page list.
};

/// The inverse of to_hex(); nothing if `hex` is not 16 hexadecimal digits.
std::optional<Hash> parse_hash(std::string_view hex);

} // namespace whichtests
