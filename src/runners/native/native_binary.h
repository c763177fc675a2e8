#pragma once

#include "runners/native/native_sources.h"
#include "runners/native/object_notes.h"

namespace whichtests {

/// A function that has coverage counters.
struct CountedFunction {
    std::string path{}; ///< Empty if the function is outside the repository.
    std::uint32_t end_line = 0;
    std::string name{};                   ///< Mangled.
    std::set<std::string> inlined_from{}; ///< The files of inlined functions, whose own counters do not increase.
};

/// The code of the repository in a program or library.
struct NativeBinary {
    std::unordered_map<std::uint32_t, CountedFunction> functions; ///< By the symbol index of their counters.
    std::set<std::string> sources;                                ///< The files whose functions have counters.
    std::set<std::string> uncounted;                              ///< The files that it may contain without counters.
    bool has_counters = false;
    std::string limitation;   ///< Why its counters may miss executed code; empty if they do not.
    std::string newer_source; ///< A file that was modified after the build; empty if there is none.
};

/// Reads the symbols of binaries and the .gcno files of their objects, each once.
class NativeBinaries {
public:
    explicit NativeBinaries(const Plan& plan) : m_root(plan.root), m_sources(plan) {}

    const NativeBinary& read_binary(const std::string& path);
    const NativeSources& get_sources() const { return m_sources; }

private:
    std::string m_root;
    NativeSources m_sources;
    ObjectFinder m_finder;
    std::unordered_map<std::string, NativeBinary> m_binaries;
};

} // namespace whichtests
