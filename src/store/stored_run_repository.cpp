#include "store/stored_run_repository.h"

#include "store/database.h"
#include "store/run_objects.h"
#include "util/parallel.h"

#include <format>

#include <algorithm>
#include <charconv>

namespace whichtests {
namespace {

class DamagedRun : public Error {
public:
    DamagedRun(Hash id, const char* cause)
        : Error(std::format("the recorded run {} is damaged: {}", to_hex(id), cause),
                "`whichtests pull` repairs it if it was shared. `whichtests gc --drop-damaged` deletes it.") {}
};

/// Calls `read`, and rethrows a decoding error as a DamagedRun for `id`.
template <class Read>
decltype(auto) with_run_context(Hash id, const Read& read) {
    try {
        return read();
    } catch (const DatabaseError&) {
        throw;
    } catch (const DamagedRun&) {
        throw;
    } catch (const Error& error) {
        throw DamagedRun(id, error.what());
    }
}

Hash get_run_id(const RunInfo& info) {
    return parse_hash(info.id).value_or(0);
}

void check_units(const Run& run, const std::vector<FilePtr>& files) {
    const auto check = [&](const UnitId& unit_id) {
        if (const OutlinePtr& outline = files[unit_id.file]->outline; !outline || unit_id.unit >= outline->units.size())
            throw Error(std::format("{} has no unit {}", files[unit_id.file]->path, unit_id.unit));
    };
    for (const TestDependencies& dependencies : run.dependency_sets) {
        std::ranges::for_each(dependencies.executed, check);
        std::ranges::for_each(dependencies.used_types, check);
    }
    for (const TestResult& test : run.tests)
        if (test.unit)
            check(*test.unit);
}

} // namespace

/// The contents of one stored snapshot.
class StoredRunRepository::Files final : public ContentSource {
public:
    Files(StoredRunRepository& repository, Hash run, std::vector<const StoredFile*> files, bool reparses)
        : m_repository(repository), m_run(run), m_files(std::move(files)), m_reparses(reparses) {}

    std::vector<OutlinePtr> outlines(std::span<const FileEntry* const> files) override {
        std::vector<Hash> ids;
        for (const FileEntry* file : files)
            ids.push_back(find_stored_file(*file).outline);
        with_run_context(m_run, [&] { load(ids); });
        std::vector<OutlinePtr> outlines;
        outlines.reserve(ids.size());
        for (const Hash id : ids)
            outlines.push_back(id == 0 ? nullptr : m_repository.m_outlines.at(id));
        for (std::size_t index = 0; m_reparses && index < files.size(); ++index)
            if (OutlinePtr outline = m_repository.m_context.parse(*files[index]))
                outlines[index] = std::move(outline);
        return outlines;
    }

    std::optional<std::string> text(const FileEntry& file) override {
        return m_repository.m_context.text(find_stored_file(file).entry);
    }

private:
    const StoredFile& find_stored_file(const FileEntry& file) const {
        return **std::ranges::partition_point(m_files,
                                              [&](const StoredFile* other) { return other->entry.path < file.path; });
    }

    void load(const std::vector<Hash>& ids) {
        std::vector<std::pair<Hash, std::string>> compressed;
        for (const Hash id : ids)
            if (id != 0 && !m_repository.m_outlines.contains(id))
                compressed.emplace_back(id, get_compressed_object(m_repository.m_objects, id));
        std::vector<OutlinePtr> decoded(compressed.size());
        parallel_for(compressed.size(), [&](std::size_t i, unsigned) {
            decoded[i] = std::make_shared<const Outline>(
                decode_outline(decompress_object(compressed[i].second, compressed[i].first)));
        });
        for (std::size_t i = 0; i < compressed.size(); ++i)
            m_repository.m_outlines.emplace(compressed[i].first, decoded[i]);
    }

    StoredRunRepository& m_repository;
    Hash m_run;
    std::vector<const StoredFile*> m_files;
    bool m_reparses;
};

StoredRunRepository::StoredRunRepository(ObjectSource objects, std::vector<Hash> run_ids, Context context)
    : m_objects(std::move(objects)), m_run_ids(std::move(run_ids)), m_context(std::move(context)) {}

StoredRunRepository::~StoredRunRepository() = default;

const RunHeader& StoredRunRepository::get_header(Hash id) {
    if (const auto known = m_headers.find(id); known != m_headers.end())
        return known->second;
    RunHeader read = with_run_context(id, [&] { return decode_header(read_object(m_objects, id)); });
    read.info.id = to_hex(id);
    if (const auto arrival = m_context.arrivals.find(id); arrival != m_context.arrivals.end())
        read.info.arrival = arrival->second;
    if (read.syntax_version != m_context.syntax_version)
        read.info.snapshot = mix(read.info.snapshot, read.syntax_version); // See read_snapshot().
    return m_headers.emplace(id, std::move(read)).first->second;
}

const std::vector<RunInfo>& StoredRunRepository::runs() {
    if (!m_infos) {
        std::vector<RunInfo> infos;
        infos.reserve(m_run_ids.size());
        for (const Hash id : m_run_ids)
            infos.push_back(get_header(id).info);
        std::ranges::sort(
            infos, [](const RunInfo& a, const RunInfo& b) { return std::tie(a.time, a.id) > std::tie(b.time, b.id); });
        m_infos = std::move(infos);
    }
    return *m_infos;
}

const Run& StoredRunRepository::run(const RunInfo& info) {
    const Hash id = get_run_id(info);
    if (const auto known = m_runs.find(id); known != m_runs.end())
        return known->second;
    const RunHeader& header = get_header(id);
    Run read =
        with_run_context(id, [&] { return decode_body(read_object(m_objects, header.body), header.file_count); });
    read.info = header.info;
    return m_runs.emplace(id, std::move(read)).first->second;
}

const Snapshot& StoredRunRepository::snapshot(const RunInfo& info) {
    const Hash id = get_run_id(info);
    const RunHeader& header = get_header(id);
    const std::pair key(header.page_list, header.syntax_version);
    if (const auto known = m_snapshots.find(key); known != m_snapshots.end())
        return known->second;
    return m_snapshots.emplace(key, with_run_context(id, [&] { return read_snapshot(header); })).first->second;
}

bool StoredRunRepository::has_current_syntax(const RunInfo& info) {
    return get_header(get_run_id(info)).syntax_version == m_context.syntax_version;
}

const Snapshot& StoredRunRepository::get_reparsed_snapshot(const RunInfo& info) {
    if (has_current_syntax(info))
        return snapshot(info);
    const Hash id = get_run_id(info);
    const RunHeader& header = get_header(id);
    if (!m_reparsed_snapshots.contains(header.page_list))
        m_reparsed_snapshots.emplace(header.page_list,
                                     with_run_context(id, [&] { return read_snapshot(header, true); }));
    return m_reparsed_snapshots.at(header.page_list);
}

Snapshot StoredRunRepository::read_snapshot(const RunHeader& header, bool reparses) {
    std::vector<const StoredFile*> stored;
    for (const Hash page : decode_hashes(read_object(m_objects, header.page_list))) {
        if (!m_pages.contains(page))
            m_pages.emplace(page, decode_page(read_object(m_objects, page)));
        for (const StoredFile& file : m_pages.at(page)) {
            if (!stored.empty() && stored.back()->entry.path >= file.entry.path)
                throw Error("its files are out of order");
            stored.push_back(&file);
        }
    }
    if (stored.size() != header.file_count)
        throw Error("its list of files is incomplete");
    std::vector<FileEntry> entries;
    entries.reserve(stored.size());
    for (const StoredFile* file : stored) {
        entries.push_back(file->entry);
        // Another parser may have split the same bytes into other units. A distinct blob id makes callers compare the
        // file unit by unit.
        if (!reparses && file->outline != 0 && header.syntax_version != m_context.syntax_version)
            entries.back().blob = ObjectId::from_raw(to_hex(file->outline) + "....");
    }
    return {std::move(entries), std::make_shared<Files>(*this, get_run_id(header.info), std::move(stored), reparses),
            m_context.roles};
}

void StoredRunRepository::check(Hash id) {
    const RunHeader& header = get_header(id);
    with_run_context(id, [&] { check_units(run(header.info), read_snapshot(header).all_versions()); });
    m_runs.erase(id);
}

std::optional<std::string> StoredRunRepository::find_damage(Hash id) {
    try {
        check(id);
        return std::nullopt;
    } catch (const DamagedRun& damage) {
        return damage.what();
    }
}

void StoredRunRepository::forget(const RunInfo& info) {
    const RunHeader& header = get_header(get_run_id(info));
    m_runs.erase(get_run_id(info));
    m_snapshots.erase({header.page_list, header.syntax_version});
}

std::optional<Hash> parse_hash(std::string_view hex) {
    Hash hash = 0;
    const char* end = hex.data() + hex.size();
    if (hex.size() != 2 * sizeof hash || std::from_chars(hex.data(), end, hash, 16).ptr != end)
        return std::nullopt;
    return hash;
}

} // namespace whichtests
