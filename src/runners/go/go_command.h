#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace whichtests {

/// A parsed `go test` command line.
struct GoCommand {
    /// Returns nothing unless `arguments` starts `go test`.
    static std::optional<GoCommand> parse(const std::vector<std::string>& arguments);

    /// Returns the last value of a flag, or "" if it takes none. `name` has no dashes and no "test." prefix.
    std::optional<std::string> find_flag(const std::string& name) const;
    /// Returns `program` followed by `operands`.
    std::vector<std::string> make_command(const std::vector<std::string>& operands) const;
    /// Returns the command with `default_flags`, which its own flags override, and with `selected_packages`.
    std::vector<std::string> make_test_command(const std::vector<std::string>& default_flags,
                                               const std::vector<std::string>& selected_packages) const;

    std::vector<std::string> program; ///< "go", and any -C with its directory.
    std::vector<std::string> packages{};
    std::vector<std::string> before_packages{};
    std::vector<std::string> after_packages{};
    std::multimap<std::string, std::string> flags{};
};

} // namespace whichtests
