#include "store/run_objects.h"

#include "util/bytes.h"
#include "util/error.h"
#include "util/parallel.h"

#include <format>

namespace whichtests {
namespace {

/// A page ends at a path whose hash is a multiple of this, so that an added file changes only one page.
constexpr Hash files_per_page = 32;

class ObjectBuilder {
public:
    Hash add(std::string bytes) {
        const Hash id = hash_bytes(bytes);
        if (m_objects.insert({id, std::move(bytes)}).second)
            m_ids.push_back(id);
        return id;
    }

    Hash add_pages(const Snapshot& snapshot) {
        const std::vector<FilePtr>& versions = snapshot.all_versions();
        std::vector<std::string> outlines(versions.size());
        parallel_for(versions.size(), [&](std::size_t file, unsigned) {
            if (versions[file]->outline)
                outlines[file] = encode_outline(*versions[file]->outline);
        });
        std::vector<Hash> pages;
        std::vector<StoredFile> page;
        for (std::size_t file = 0; file < versions.size(); ++file) {
            const FileEntry& entry = snapshot.files()[file];
            page.push_back({entry, versions[file]->outline ? add(std::move(outlines[file])) : 0});
            if (hash_bytes(entry.path) % files_per_page == 0 || file + 1 == versions.size()) {
                pages.push_back(add(encode_page(page)));
                page.clear();
            }
        }
        return add(encode_hashes(pages));
    }

    void store_as_run(RunStore& store, Hash run) const {
        store.add_runs({run}, m_ids, [&](Hash id) { return compress(m_objects.at(id)); }, true);
    }

private:
    std::unordered_map<Hash, std::string> m_objects;
    std::vector<Hash> m_ids;
};

} // namespace

std::string get_compressed_object(const ObjectSource& source, Hash id) {
    std::optional<std::string> compressed = source(id);
    if (!compressed)
        throw Error(std::format("the object {} is missing", to_hex(id)));
    return std::move(*compressed);
}

std::string decompress_object(std::string_view compressed, Hash id) {
    constexpr std::size_t size_limit = std::size_t{512} << 20U;
    std::string bytes = decompress(compressed, size_limit);
    if (hash_bytes(bytes) != id)
        throw Error(std::format("the object {} does not match its hash", to_hex(id)));
    return bytes;
}

std::string read_object(const ObjectSource& source, Hash id) {
    return decompress_object(get_compressed_object(source, id), id);
}

bool is_valid_object(const ObjectSource& source, Hash id) {
    const std::optional<std::string> compressed = source(id);
    try {
        return compressed && !decompress_object(*compressed, id).empty();
    } catch (const Error&) {
        return false;
    }
}

ObjectSet list_run_objects(const ObjectSource& source, const std::vector<Hash>& runs) {
    ObjectSet objects;
    for (const Hash run : runs) {
        const RunHeader header = decode_header(read_object(source, run));
        objects.insert({run, header.body, header.page_list});
        for (const Hash page : decode_hashes(read_object(source, header.page_list)))
            if (objects.insert(page).second)
                for (const StoredFile& file : decode_page(read_object(source, page)))
                    if (file.outline != 0)
                        objects.insert(file.outline);
    }
    return objects;
}

RunInfo store_run(RunStore& store, Run run, const Snapshot& executed, Hash syntax_version) {
    run.info.snapshot = executed.digest();
    run.info.test_count = static_cast<std::uint32_t>(run.tests.size());
    const auto file_count = static_cast<std::uint32_t>(executed.files().size());
    std::string body = encode_body(run);
    decode_body(body, file_count); // Throws instead of storing a body that cannot be decoded.
    run.info.origin = store.allocate_origin();
    ObjectBuilder objects;
    const Hash id = objects.add(encode_header(
        {run.info, syntax_version, file_count, objects.add(std::move(body)), objects.add_pages(executed)}));
    objects.store_as_run(store, id);
    run.info.id = to_hex(id);
    return run.info;
}

} // namespace whichtests
