#pragma once

#include "impact/exemption.h"
#include "model/snapshot.h"

#include <optional>
#include <string>
#include <vector>

namespace whichtests {

/// The files below a directory.
struct FileSet {
    std::string directory{};
    Family family = Family::none;        ///< Of the source files, only this family's; with `none`, all.
    std::vector<std::string> excluded{}; ///< Subdirectories that are left out.
};

/// Dependencies that a test can have. A test matches the set if it has any one of them.
struct DependencySet {
    std::vector<UnitId> units{};       ///< Functions that it executed or types that it used, in the tree under test.
    std::vector<UnitRef> removed{};    ///< Likewise, but no longer in the tree.
    std::vector<std::string> loaded{}; ///< Source files that it loaded, or its own file.
    std::vector<std::string> reads{};
    std::vector<std::string> listings{};
    std::vector<FileSet> file_sets{};         ///< It loaded or executed any of these files.
    std::vector<std::uint32_t> environment{}; ///< Indexes into Run::environment_inputs.
    bool has_untraced_process = false;

    bool empty() const {
        return units.empty() && removed.empty() && loaded.empty() && reads.empty() && listings.empty() &&
               file_sets.empty() && environment.empty() && !has_untraced_process;
    }
};

/// How a change reaches the tests that it selects, the most direct first.
enum class ImpactKind : std::uint8_t {
    edited_test, ///< It is the test itself.
    execution,   ///< They executed the changed function.
    use,         ///< They use a changed name, value or file.
    widening,    ///< Coverage cannot tell which tests it affects.
    loading,     ///< At worst the file no longer loads, which one test is enough to show.
};

/// One way in which one change can affect tests.
struct ImpactRule {
    ImpactKind kind = ImpactKind::use;
    std::string reason{}; ///< Continues a sentence whose subject is the test: "executes Cart.total, which changed".
    std::string file{};   ///< The changed file.
    DependencySet triggers{};
    std::optional<DependencySet> guard{}; ///< If set, a test must match it too.
    UnitRef subject{};                    ///< The changed unit; null for a file.
    UnitRef old_subject{};                ///< The subject before the change; null if it was added.
};

/// All that one diff means for the tests of one run.
struct RuleSet {
    std::vector<ImpactRule> rules{};
    std::vector<ExemptedChange> exempted_changes{};

    /// Ignores a rule without triggers.
    void add(ImpactRule rule) {
        if (!rule.triggers.empty())
            rules.push_back(std::move(rule));
    }
    void exempt(std::string subject, Exemption exemption) {
        exempted_changes.push_back({std::move(subject), exemption});
    }
};

} // namespace whichtests
