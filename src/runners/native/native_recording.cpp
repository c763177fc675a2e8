#include "runners/native/native_recording.h"

#include "formats/function_records.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <cstdlib>
#include <cxxabi.h>
#include <format>

namespace whichtests {
namespace {

/// The name distinguishes functions on one line, and the empty name finds one that a macro named. Members that the
/// compiler can generate never get the empty name, which would match any function on their class's line.
std::vector<std::string> get_locator_names(const std::string& mangled) {
    char* const readable =
        mangled.starts_with("_Z") ? abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr) : nullptr;
    const std::unique_ptr<char, void (*)(void*)> owner(readable, std::free);
    const std::string full = replace_all(
        replace_all(readable != nullptr ? readable : mangled, "(anonymous namespace)", ""), "[abi:cxx11]", "");
    const std::string name(get_plain_name({.name = full}));
    const bool is_constructor = contains(full, std::format("{0}::{0}(", name));
    if (is_constructor || name.starts_with('~') || name == "operator=")
        return {name};
    return {name, ""};
}

bool is_test_body(const CountedFunction& function) {
    return function.name.starts_with("_ZN") && function.name.ends_with("8TestBodyEv");
}

} // namespace

NativeRecording::NativeRecording(const Plan& plan, Recording& recording)
    : m_plan(plan), m_recording(recording), m_binaries(plan), m_headers(recording.add_scope("the headers")) {
    for (const PlannedCache& cache : plan.caches)
        m_caches.emplace(join_path(plan.root, cache.file), &cache);
}

std::string NativeRecording::get_display_path(const std::string& path) const {
    return is_within(path, m_plan.root) ? path.substr(m_plan.root.size() + 1) : std::string(get_file_name(path));
}

bool NativeRecording::add_binaries(ScopeIndex scope, const ProcessLog& log) {
    bool has_counters = false;
    bool is_fresh = true;
    for (const std::string& path : log.binaries) {
        const NativeBinary& binary = m_binaries.read_binary(path);
        has_counters |= binary.has_counters;
        is_fresh &= binary.newer_source.empty();
        if (binary.sources.empty() && binary.uncounted.empty() && binary.limitation.empty())
            continue;
        const auto [entry, is_new] = m_binary_scopes.try_emplace(path);
        if (is_new)
            entry->second = add_binary_scope(path, binary);
        m_recording.scopes[scope].uses.push_back(entry->second);
    }
    m_recording.scopes[scope].has_untraced_process |= !has_counters;
    return is_fresh;
}

ScopeIndex NativeRecording::add_binary_scope(const std::string& path, const NativeBinary& binary) {
    const auto add_loads = [&](RecordedScope& scope, const auto& files) {
        for (const std::string& file : files)
            scope.loads.push_back(m_recording.intern_location({.path = file}));
    };
    // A .gcno file names only the headers that define functions, and macros can include any other.
    if (m_recording.scopes[m_headers].loads.empty())
        add_loads(m_recording.scopes[m_headers], m_binaries.get_sources().get_headers());
    const ScopeIndex index = m_recording.add_scope("the binary " + get_display_path(path));
    RecordedScope& scope = m_recording.scopes[index];
    scope.uses = {m_headers};
    add_loads(scope, binary.sources);
    add_loads(scope, binary.uncounted);
    scope.reads.append_range(binary.uncounted);
    scope.has_untraced_process = !binary.limitation.empty();
    if (!binary.newer_source.empty())
        m_recording.notes.insert(std::format("No result of {} is stored: it is older than {}. Build it, and run again.",
                                             scope.label, get_display_path(binary.newer_source)));
    else if (!binary.limitation.empty())
        m_recording.notes.insert(
            std::format("Any change selects all tests of {}: {}.", scope.label, binary.limitation));
    else if (!binary.has_counters)
        m_recording.notes.insert(
            std::format("Tests of {} are selected by whole files: build it with --coverage.", scope.label));
    return index;
}

const CountedFunction* NativeRecording::find_function(const ProcessLog& log, CounterHit hit) {
    const auto& functions = m_binaries.read_binary(log.binaries[hit.binary]).functions;
    const auto found = functions.find(hit.symbol);
    return found == functions.end() ? nullptr : &found->second;
}

const std::vector<LocationIndex>& NativeRecording::intern_function(const CountedFunction& function) {
    const auto [entry, is_new] = m_locations.try_emplace(&function);
    if (!is_new || function.path.empty())
        return entry->second;
    for (const std::string& name : get_locator_names(function.name))
        entry->second.push_back(
            m_recording.intern_location({.path = function.path, .line = function.end_line, .name = name}));
    for (auto [cache, end] = m_caches.equal_range(function.path); cache != end; ++cache)
        if (cache->second->line <= function.end_line && function.end_line <= cache->second->end_line)
            m_caching_functions.insert(&function);
    return entry->second;
}

std::vector<LocationIndex> NativeRecording::add_step(ScopeIndex scope, const ProcessLog& log, const ProcessStep& step) {
    RecordedScope& recorded = m_recording.scopes[scope];
    std::vector<LocationIndex> caches;
    std::set<std::string_view> inlined_files;
    for (const CounterHit hit : step.hits) {
        if (const CountedFunction* function = find_function(log, hit)) {
            recorded.hits.append_range(intern_function(*function));
            inlined_files.insert_range(function->inlined_from);
            if (m_caching_functions.contains(function))
                caches.push_back(intern_function(*function).front());
        }
    }
    recorded.reads.insert(recorded.reads.end(), inlined_files.begin(), inlined_files.end());
    recorded.has_untraced_process |= step.has_untraced_process;
    return caches;
}

bool NativeRecording::add_process(ScopeIndex scope, const ProcessLog& log) {
    if (!add_binaries(scope, log))
        return false;
    for (const ProcessStep& step : log.steps)
        add_step(scope, log, step);
    return true;
}

void NativeRecording::add_test_files(ScopeIndex scope, const ProcessLog& log) {
    std::set<std::string> files;
    for (const std::string& path : log.binaries) {
        const NativeBinary& binary = m_binaries.read_binary(path);
        for (const std::string& source : binary.sources)
            if (const auto file = m_plan.snapshot->find(get_display_path(source));
                file && m_plan.snapshot->version(*file)->role == Role::test)
                files.insert(source);
        for (const auto& [symbol, function] : binary.functions)
            if (is_test_body(function))
                files.insert(function.path);
    }
    for (const std::string& file : files) {
        m_recording.scopes[scope].reads.push_back(file);
        m_recording.scopes[scope].listings.emplace_back(get_parent_directory(file));
    }
}

const CountedFunction* NativeRecording::find_test_body(const ProcessLog& log) {
    for (const ProcessStep& step : log.steps)
        for (const CounterHit hit : step.hits)
            if (const CountedFunction* function = find_function(log, hit);
                function != nullptr && is_test_body(*function))
                return function;
    return nullptr;
}

std::string read_cmake_options(std::string directory) {
    while (!directory.empty() && !path_exists(join_path(directory, "CMakeCache.txt")))
        directory = get_parent_directory(directory);
    const std::string cache = directory.empty() ? "" : read_file(join_path(directory, "CMakeCache.txt"));
    std::string options;
    for (const std::string_view line : split_lines(cache))
        if (contains(line, ":BOOL=") || contains(line, ":STRING=") || contains(line, ":UNINITIALIZED="))
            options.append(line).push_back('\n');
    return options;
}

} // namespace whichtests
