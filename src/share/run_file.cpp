#include "share/run_file.h"

#include "util/bytes.h"
#include "util/error.h"
#include "util/file_lock.h"
#include "util/files.h"

#include <format>

#include <algorithm>

namespace whichtests {
namespace {

/// Followed by the format version, the runs, the dropped runs, and each object with its hash.
constexpr std::string_view run_file_signature = "whichtests runs\n";

} // namespace

SharedRuns RunFile::read() {
    m_objects.clear();
    m_bytes = read_file_if_present(m_path);
    SharedRuns shared{.source = [this](Hash id) {
        const auto found = m_objects.find(id);
        return found == m_objects.end() ? std::nullopt : std::optional(std::string(found->second));
    }};
    if (!m_bytes || m_bytes->empty())
        return shared;
    if (!m_bytes->starts_with(run_file_signature) || m_bytes->size() == run_file_signature.size())
        throw Error(m_path + " is not a file of runs",
                    "Name one that `whichtests push --file` wrote. For a coverage report, use `whichtests import`.");
    ByteReader in(std::string_view(*m_bytes).substr(run_file_signature.size()));
    check_format_version(in.read_varint(), m_path);
    try {
        shared.runs = decode_hashes(in.read_string());
        shared.dropped = decode_hashes(in.read_string());
        for (std::size_t left = in.read_count(); left > 0; --left) {
            const Hash id = in.read_uint64();
            m_objects[id] = in.read_string();
            shared.objects.insert(id);
        }
    } catch (const Error& error) {
        throw Error(std::format("{} is damaged: {}", m_path, error.what()), "Get an intact copy of it, or delete it.");
    }
    return shared;
}

bool RunFile::replace(const SharedRuns& shared) {
    ByteWriter out;
    out.write_bytes(run_file_signature);
    out.write_varint(RunStore::version);
    out.write_string(encode_hashes(shared.runs));
    out.write_string(encode_hashes(shared.dropped));
    std::vector<Hash> objects(shared.objects.begin(), shared.objects.end());
    std::ranges::sort(objects);
    out.write_varint(objects.size());
    for (const Hash id : objects) {
        out.write_uint64(id);
        out.write_string(get_compressed_object(shared.source, id));
    }
    const FileLock lock(m_lock_path);
    if (read_file_if_present(m_path) != m_bytes)
        return false;
    write_file(m_path, out.take_bytes());
    return true;
}

} // namespace whichtests
