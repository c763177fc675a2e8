#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

/// A regular expression in RE2's syntax, which takes linear time on any input.
class Regex {
public:
    /// Throws an Error if the expression is not valid.
    explicit Regex(std::string_view expression);

    bool is_found_in(std::string_view text) const;
    /// The first match and then its groups; empty if there is no match.
    std::vector<std::string> find_first_match(std::string_view text) const;
    /// Of each match, its first group that took part, or the whole match.
    std::vector<std::string> find_all(std::string_view text) const;

private:
    struct Compiled;
    std::shared_ptr<const Compiled> m_compiled;
};

} // namespace whichtests
