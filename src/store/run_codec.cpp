#include "store/run_codec.h"

#include "store/sections.h"
#include "util/error.h"
#include "util/paths.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

namespace whichtests {
namespace {

constexpr std::uint64_t max_index = UINT32_MAX;

template <class Item, class Write>
void write_list(ByteWriter& out, const std::vector<Item>& items, const Write& write) {
    out.write_varint(items.size());
    for (const Item& item : items)
        write(item);
}

template <class Read>
auto read_list(ByteReader& in, const Read& read) {
    const std::size_t count = in.read_count();
    std::vector<decltype(read())> items;
    items.reserve(std::min<std::size_t>(count, 1U << 16U));
    while (items.size() < count)
        items.push_back(read());
    return items;
}

template <class Item>
std::vector<Item> sort_unique(std::vector<Item> items) {
    if (!std::ranges::is_sorted(items))
        std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
    return items;
}

/// Delta-encodes `indexes`.
void write_index_set(ByteWriter& out, const std::vector<std::uint32_t>& indexes) {
    std::uint32_t minimum = 0;
    write_list(out, sort_unique(indexes), [&](std::uint32_t index) {
        out.write_varint(index - minimum);
        minimum = index + 1;
    });
}

std::vector<std::uint32_t> read_index_set(ByteReader& in, std::uint64_t limit) {
    std::uint32_t minimum = 0;
    return read_list(in, [&] {
        minimum += in.read_index(limit - minimum) + 1;
        return minimum - 1;
    });
}

void write_units(ByteWriter& out, const std::vector<UnitId>& units) {
    UnitId minimum;
    write_list(out, sort_unique(units), [&](const UnitId& unit_id) {
        out.write_varint(unit_id.file - minimum.file);
        out.write_varint(unit_id.unit - (unit_id.file == minimum.file ? minimum.unit : 0));
        minimum = {unit_id.file, unit_id.unit + 1};
    });
}

std::vector<FileId> read_files(ByteReader& in, std::uint32_t file_count) {
    return read_index_set(in, file_count) | std::views::transform(to_file_id) | std::ranges::to<std::vector>();
}

std::vector<UnitId> read_units(ByteReader& in, std::uint32_t file_count) {
    UnitId minimum;
    return read_list(in, [&] {
        if (const std::uint32_t files_skipped = in.read_index(file_count - minimum.file))
            minimum = {to_file_id(minimum.file + files_skipped), 0};
        minimum.unit += in.read_index(max_index - minimum.unit) + 1;
        return UnitId{minimum.file, minimum.unit - 1};
    });
}

/// Selection reads these paths from disk, so they must stay inside the repository.
std::string read_path(ByteReader& in) {
    const std::string_view path = in.read_string();
    if (path.starts_with('/') || is_within(path, "..") || ends_with_segments(path, "..") ||
        path.find("/../") != std::string_view::npos)
        throw Error(std::format("the path {} is outside the repository", path));
    return std::string(path);
}

void write_paths(ByteWriter& out, const std::vector<std::string>& paths) {
    write_list(out, sort_unique(paths), [&](const std::string& path) { out.write_string(path); });
}

std::vector<std::string> read_paths(ByteReader& in) {
    return sort_unique(read_list(in, [&] { return read_path(in); }));
}

void write_entry(ByteWriter& out, const FileEntry& entry) {
    out.write_string(entry.path);
    out.write_bytes(entry.blob.raw());
    out.write_varint(static_cast<unsigned>(entry.mode));
}

FileEntry read_entry(ByteReader& in) {
    return {read_path(in), ObjectId::from_raw(in.read_bytes(ObjectId::size)), static_cast<FileMode>(in.read_index(4))};
}

std::int64_t read_time(ByteReader& in) {
    return static_cast<std::int64_t>(std::min<std::uint64_t>(in.read_varint(), INT64_MAX / 2));
}

void write_optional(ByteWriter& out, std::optional<std::uint32_t> index) {
    out.write_varint(index ? std::uint64_t{*index} + 1 : 0);
}

std::optional<std::uint32_t> read_optional(ByteReader& in, std::uint64_t limit) {
    const std::uint32_t stored = in.read_index(limit + 1);
    return stored == 0 ? std::nullopt : std::optional(stored - 1);
}

void write_dependencies(ByteWriter& out, const TestDependencies& dependencies) {
    out.write_string(dependencies.label);
    write_units(out, dependencies.executed);
    write_index_set(out, {dependencies.loaded.begin(), dependencies.loaded.end()});
    write_paths(out, dependencies.reads);
    write_paths(out, dependencies.listings);
    write_index_set(out, dependencies.uses);
    out.write_varint(dependencies.has_untraced_process ? 1 : 0);
}

TestDependencies read_dependencies(ByteReader& in, std::uint32_t file_count, std::size_t dependency_set_count) {
    return {.label = std::string(in.read_string()),
            .executed = read_units(in, file_count),
            .loaded = read_files(in, file_count),
            .reads = read_paths(in),
            .listings = read_paths(in),
            .uses = read_index_set(in, dependency_set_count),
            .has_untraced_process = in.read_index(2) == 1};
}

void write_test(ByteWriter& out, const TestResult& test) {
    constexpr double max_seconds = 1e9;
    out.write_string(test.id);
    out.write_varint(static_cast<unsigned>(test.outcome));
    out.write_varint(
        test.seconds > 0 ? static_cast<std::uint64_t>(std::llround(std::min(test.seconds, max_seconds) * 1e6)) : 0);
    write_optional(out, test.file);
    write_optional(out, test.dependency_set);
    write_optional(out, test.unit ? std::optional(test.unit->file) : std::nullopt);
    if (test.unit)
        out.write_varint(test.unit->unit);
}

TestResult read_test(ByteReader& in, std::uint32_t file_count, std::size_t dependency_set_count) {
    TestResult test{.id = std::string(in.read_string()),
                    .outcome = static_cast<Outcome>(in.read_index(4)),
                    .seconds = static_cast<double>(in.read_varint()) / 1e6,
                    .file = read_optional(in, file_count).transform(to_file_id),
                    .dependency_set = read_optional(in, dependency_set_count)};
    if (const auto file = read_optional(in, file_count).transform(to_file_id))
        test.unit = UnitId{to_file_id(*file), in.read_index(max_index)};
    return test;
}

void write_header_core(ByteWriter& out, const RunHeader& header) {
    const RunInfo& info = header.info;
    out.write_varint(static_cast<std::uint64_t>(info.time));
    out.write_varint(static_cast<unsigned>(info.kind));
    for (const std::string* text : {&info.stage, &info.runner, &info.directory})
        out.write_string(*text);
    out.write_bytes(info.commit.raw());
    out.write_varint(static_cast<std::uint64_t>(info.commit_time));
    for (const bool flag : {info.edited, info.complete})
        out.write_varint(flag ? 1 : 0);
    for (const std::uint32_t value : {info.observations.bits, info.test_count, header.file_count})
        out.write_varint(value);
    for (const Hash hash : {info.snapshot, hash_environment(info.environment), info.filter, header.syntax_version,
                            header.body, header.page_list})
        out.write_uint64(hash);
}

void read_header_core(ByteReader& in, RunHeader& header) {
    RunInfo& info = header.info;
    info.time = read_time(in);
    info.kind = static_cast<RunKind>(in.read_index(3));
    info.stage = in.read_string();
    info.runner = in.read_string();
    info.directory = read_path(in);
    info.commit = ObjectId::from_raw(in.read_bytes(ObjectId::size));
    info.commit_time = read_time(in);
    for (bool* flag : {&info.edited, &info.complete})
        *flag = in.read_index(2) == 1;
    for (std::uint32_t* value : {&info.observations.bits, &info.test_count, &header.file_count})
        *value = in.read_index(max_index);
    Hash environment = 0;
    for (Hash* hash :
         {&info.snapshot, &environment, &info.filter, &header.syntax_version, &header.body, &header.page_list})
        *hash = in.read_uint64();
    if (environment != 0)
        info.environment["options"] = environment; // Format 1 has no other field.
}

void write_origin(ByteWriter& out, const RunHeader& header) {
    out.write_uint64(header.info.origin.store);
    out.write_varint(header.info.origin.sequence);
}

void read_origin(ByteReader& in, RunHeader& header) {
    header.info.origin = {in.read_uint64(), in.read_varint()};
}

void write_suite_environment(ByteWriter& out, const RunHeader& header) {
    for (const auto& [name, hash] : header.info.environment) {
        out.write_string(name);
        out.write_uint64(hash);
    }
}

void read_suite_environment(ByteReader& in, RunHeader& header) {
    header.info.environment.clear();
    while (!in.is_at_end()) {
        const std::string name(in.read_string());
        header.info.environment[name] = in.read_uint64();
    }
}

/// Dependencies belong in the body, so every tag here is even.
constexpr std::array<Section<RunHeader>, 3> header_sections = {{
    {0, write_header_core, read_header_core},
    {2, write_origin, read_origin},
    {4, write_suite_environment, read_suite_environment},
}};

/// A run that is being decoded, with the limit of its file ids.
struct RunBody : Run {
    std::uint32_t file_count = 0;
};

void write_body_core(ByteWriter& out, const Run& run) {
    write_list(out, run.dependency_sets, [&](const TestDependencies& set) { write_dependencies(out, set); });
    write_list(out, run.tests, [&](const TestResult& test) { write_test(out, test); });
    write_index_set(out, {run.measured.begin(), run.measured.end()});
    write_list(out, run.lines, [&](const LineCoverage& lines) {
        out.write_varint(lines.file);
        write_index_set(out, lines.executed);
        write_index_set(out, lines.missed);
    });
    write_list(out, run.ignored_inputs, [&](const FileEntry& entry) { write_entry(out, entry); });
}

void read_body_core(ByteReader& in, RunBody& run) {
    const std::uint32_t file_count = run.file_count;
    const std::size_t set_count = ByteReader(in).read_count();
    run.dependency_sets = read_list(in, [&] { return read_dependencies(in, file_count, set_count); });
    run.tests = read_list(in, [&] { return read_test(in, file_count, set_count); });
    run.measured = read_files(in, file_count);
    run.lines = read_list(in, [&] {
        return LineCoverage{to_file_id(in.read_index(file_count)), read_index_set(in, max_index),
                            read_index_set(in, max_index)};
    });
    run.ignored_inputs = read_list(in, [&] { return read_entry(in); });
}

void write_used_types(ByteWriter& out, const Run& run) {
    for (const TestDependencies& dependencies : run.dependency_sets)
        write_units(out, dependencies.used_types);
}

void read_used_types(ByteReader& in, RunBody& run) {
    for (TestDependencies& dependencies : run.dependency_sets)
        dependencies.used_types = read_units(in, run.file_count);
}

void write_environment(ByteWriter& out, const Run& run) {
    if (run.environment_inputs.empty())
        return;
    write_list(out, run.environment_inputs, [&](const EnvironmentInput& input) {
        out.write_varint(static_cast<unsigned>(input.kind));
        out.write_string(input.name);
        out.write_string(input.digest);
    });
    for (const TestDependencies& dependencies : run.dependency_sets)
        write_index_set(out, dependencies.environment);
}

/// Accepts any kind: an input of an unknown kind always differs.
void read_environment(ByteReader& in, RunBody& run) {
    run.environment_inputs = read_list(in, [&] {
        return EnvironmentInput{static_cast<EnvironmentKind>(in.read_index(UINT8_MAX)), std::string(in.read_string()),
                                std::string(in.read_string())};
    });
    for (TestDependencies& dependencies : run.dependency_sets)
        dependencies.environment = read_index_set(in, run.environment_inputs.size());
}

void write_closures(ByteWriter& out, const Run& run) {
    for (const ClosureId& closure : run.unexecuted_closures)
        for (const std::uint32_t value : {std::uint32_t{closure.unit.file}, closure.unit.unit, closure.index})
            out.write_varint(value);
}

void read_closures(ByteReader& in, RunBody& run) {
    while (!in.is_at_end())
        run.unexecuted_closures.push_back(
            {{to_file_id(in.read_index(run.file_count)), in.read_index(max_index)}, in.read_index(max_index)});
}

/// What only narrows the selection or is only reported, such as blocks and mutation results, takes an even tag.
constexpr std::array<Section<Run, RunBody>, 4> body_sections = {{
    {0, write_body_core, read_body_core},
    {1, write_used_types, read_used_types},
    {2, write_closures, read_closures},
    {3, write_environment, read_environment},
}};

} // namespace

std::string encode_header(const RunHeader& header) {
    return encode_sections(header_sections, header);
}

RunHeader decode_header(std::string_view bytes) {
    RunHeader header;
    decode_sections(header_sections, bytes, header);
    return header;
}

std::string encode_body(const Run& run) {
    return encode_sections(body_sections, run);
}

Run decode_body(std::string_view bytes, std::uint32_t file_count) {
    RunBody body{{}, file_count};
    body.has_unknown_dependencies = decode_sections(body_sections, bytes, body);
    for (TestResult& test : body.tests)
        if (body.has_unknown_dependencies && test.outcome != Outcome::failed)
            test.outcome = Outcome::unfinished;
    return std::move(static_cast<Run&>(body));
}

std::string encode_page(std::span<const StoredFile> files) {
    ByteWriter out;
    out.write_varint(files.size());
    for (const StoredFile& file : files) {
        write_entry(out, file.entry);
        out.write_uint64(file.outline);
    }
    return out.take_bytes();
}

std::vector<StoredFile> decode_page(std::string_view bytes) {
    ByteReader in(bytes);
    return read_list(in, [&] { return StoredFile{read_entry(in), in.read_uint64()}; });
}

std::string encode_hashes(const std::vector<Hash>& hashes) {
    ByteWriter out;
    write_list(out, hashes, [&](Hash hash) { out.write_uint64(hash); });
    return out.take_bytes();
}

std::vector<Hash> decode_hashes(std::string_view bytes) {
    ByteReader in(bytes);
    return read_list(in, [&] { return in.read_uint64(); });
}

} // namespace whichtests
