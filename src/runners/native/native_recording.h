#pragma once

#include "runners/native/native_binary.h"
#include "runners/native/process_log.h"

namespace whichtests {

/// Adds process logs to a Recording. The adapters choose the scope of each part.
class NativeRecording {
public:
    NativeRecording(const Plan& plan, Recording& recording);

    /// Makes `scope` depend on the binaries of `log`, and marks it untraced if none has counters. Returns false if a
    /// binary is older than its sources, in which case the process must not be credited.
    bool add_binaries(ScopeIndex scope, const ProcessLog& log);
    /// Returns the locations of the executed functions that cache their result.
    std::vector<LocationIndex> add_step(ScopeIndex scope, const ProcessLog& log, const ProcessStep& step);
    /// Adds the binaries and all steps, and returns as add_binaries() does.
    bool add_process(ScopeIndex scope, const ProcessLog& log);
    /// For a test that is a whole program, and so depends on any test that is added to the program's test files.
    void add_test_files(ScopeIndex scope, const ProcessLog& log);
    /// Returns the first GoogleTest body of the repository that ran in `log`, or null.
    const CountedFunction* find_test_body(const ProcessLog& log);

private:
    std::string get_display_path(const std::string& path) const;
    ScopeIndex add_binary_scope(const std::string& path, const NativeBinary& binary);
    const CountedFunction* find_function(const ProcessLog& log, CounterHit hit);
    const std::vector<LocationIndex>& intern_function(const CountedFunction& function);

    const Plan& m_plan;
    Recording& m_recording;
    NativeBinaries m_binaries;
    ScopeIndex m_headers;
    std::unordered_map<std::string, ScopeIndex> m_binary_scopes;
    std::unordered_map<const CountedFunction*, std::vector<LocationIndex>> m_locations;
    std::unordered_multimap<std::string, const PlannedCache*> m_caches; ///< By absolute path.
    std::set<const CountedFunction*> m_caching_functions;
};

/// Returns the options in the CMakeCache.txt at or above `directory`; empty if there is none.
std::string read_cmake_options(std::string directory);

} // namespace whichtests
