#include "runners/go/go_overlay.h"

#include "runners/recorder_setup.h"
#include "util/error.h"
#include "util/files.h"
#include "util/hash.h"
#include "util/json_writer.h"
#include "util/paths.h"
#include "util/resources.h"
#include "util/text.h"

#include <format>
#include <unistd.h>

namespace whichtests {
namespace {

struct GoInstallation {
    std::string root;
    std::string module_cache;
    std::string version;
    std::string default_flags;
};

std::string run_go_step(const Invocation& invocation, std::string_view purpose, std::string_view input = {}) {
    ProcessResult result = run_captured(invocation, input);
    if (result.status != 0)
        throw Error(std::format("cannot {}: {}", purpose, trim(result.err)),
                    "Check that the command works without whichtests, and that Go is 1.18 or later.");
    return std::move(result.out);
}

GoInstallation query_go_installation(const GoCommand& command) {
    const std::string output =
        run_go_step({command.make_command({"env", "GOROOT", "GOMODCACHE", "GOVERSION", "GOFLAGS"})}, "run `go env`");
    std::vector<std::string_view> lines = split_lines(output);
    lines.resize(4);
    return {std::string(lines[0]), std::string(lines[1]), std::string(lines[2]), std::string(lines[3])};
}

bool vet_reads_overlays(const GoInstallation& go) {
    constexpr std::int64_t min_minor_version = 26;
    const std::vector<std::string_view> parts = split(go.version, '.');
    return parts.size() > 1 && parse_integer(parts[1]) >= min_minor_version;
}

/// Builds recorders/go/instrument on first use, and returns its path in the cache directory.
std::string build_go_instrumenter(const Plan& plan, const GoInstallation& go, const std::string& recorder) {
    Hash identity = hash_bytes(go.version);
    for (const std::string_view name : list_resources("recorders/go/instrument"))
        identity = hash_bytes(get_resource(name), identity);
    std::string program = join_path(plan.cache_directory, "go-instrument-" + to_hex(identity));
    if (!path_exists(program))
        run_go_step({.arguments = {join_path(go.root, "bin/go"), "build", "-o", program, "main.go", "rewrite.go",
                                   "variables.go"},
                     .working_directory = join_path(recorder, "instrument"),
                     .variables = {{"GOFLAGS", ""}, {"GOOS", ""}, {"GOARCH", ""}, {"GO111MODULE", "off"}}},
                    "build the Go recorder");
    return program;
}

/// go refuses overlays below its module cache, where a downloaded toolchain is, so GOROOT becomes a symbolic link.
void move_out_of_module_cache(const Plan& plan, GoInstallation& go, GoCommand& command, Invocation& invocation) {
    if (go.module_cache.empty() || !is_within(go.root, go.module_cache))
        return;
    const std::string link = join_path(plan.cache_directory, "go-root-" + to_hex(hash_bytes(go.root)));
    if (symlink(go.root.c_str(), link.c_str()) != 0 && !path_exists(link))
        throw Error(std::format("cannot create the symbolic link {}", link),
                    "Put the store on a file system that supports symbolic links.");
    command.program.front() = join_path(link, "bin/go");
    invocation.variables["GOROOT"] = go.root = link;
}

/// go resolves files against PWD, which may reach the root through a symbolic link.
std::vector<std::string> get_root_aliases(const Plan& plan) {
    std::string alias = get_environment_variable("PWD").value_or("");
    while (!alias.empty() && get_real_path(alias) != plan.root)
        alias = get_parent_directory(alias);
    return alias.empty() || alias == plan.root ? std::vector{plan.root} : std::vector{plan.root, alias};
}

std::string format_go_overlay(const Plan& plan, const std::string& copies, const std::string& recorder,
                              const GoInstallation& go) {
    const std::vector<std::string> roots = get_root_aliases(plan);
    JsonWriter json;
    json.object([&] {
        json.key("Replace").object([&] {
            for (const std::string& copy : list_files_below(copies))
                for (const std::string& root : roots)
                    json.field(root + copy.substr(copies.size()), copy);
            // recorders/go/instrument/rewrite.go imports the two packages from these directories.
            for (const auto& [package, directory] : {std::pair("probe", "src/archive"), {"harness", "src/container"}})
                for (const std::string& file : list_files_below(join_path(recorder, package)))
                    json.field(join_path(join_path(go.root, directory), get_file_name(file)), file);
        });
    });
    return std::string(json.text());
}

} // namespace

std::vector<std::string> instrument_go_sources(const Plan& plan, GoCommand& command, Invocation& invocation) {
    GoInstallation go = query_go_installation(command);
    const auto is_given = [&](const std::string& flag) {
        return command.find_flag(flag) || contains(go.default_flags, "-" + flag);
    };
    const bool covers = is_given("cover") || is_given("covermode") || is_given("coverpkg") || is_given("coverprofile");
    const bool wraps_tools = covers || !vet_reads_overlays(go);
    if (is_given("overlay") || (wraps_tools && is_given("toolexec")))
        throw Error(
            std::format("recording needs go's {} flag for itself", is_given("overlay") ? "-overlay" : "-toolexec"),
            "Leave the flag out, or write a profile with -coverprofile and load it with `whichtests import`.");

    const std::string recorder = unpack_recorder(plan, "recorders/go");
    const std::string program = build_go_instrumenter(plan, go, recorder);
    const std::string copies = join_path(plan.scratch_directory, "go-copies");
    std::string paths;
    for (const std::string& path : plan.sources)
        if (path.ends_with(".go") && !contains("/" + path, "/testdata/"))
            paths.append(path).push_back('\0');
    make_directories(copies);
    run_go_step({.arguments = {program, "copy", copies}, .variables = invocation.variables}, "add probes", paths);

    move_out_of_module_cache(plan, go, command, invocation);
    const std::string overlay = join_path(plan.scratch_directory, "go-overlay.json");
    write_file(overlay, format_go_overlay(plan, copies, recorder, go));
    if (!wraps_tools)
        return {"-overlay=" + overlay};
    invocation.variables["WHICHTESTS_GO_COPIES"] = copies;
    const char quote = contains(program, "'") ? '"' : '\'';
    return {"-overlay=" + overlay, std::format("-toolexec={0}{1}{0} tool", quote, program)};
}

} // namespace whichtests
