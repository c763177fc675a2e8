#include "util/regex.h"

#include "util/error.h"

#include <format>
#include <re2/re2.h>

#include <algorithm>

namespace whichtests {

struct Regex::Compiled {
    explicit Compiled(std::string_view source) : expression({source.data(), source.size()}, RE2::Quiet) {}

    /// The match at or after `start`, and its groups; empty if there is none.
    std::vector<re2::StringPiece> match(std::string_view text, std::size_t start) const {
        const int count = expression.NumberOfCapturingGroups() + 1;
        std::vector<re2::StringPiece> groups(static_cast<std::size_t>(count));
        if (!expression.Match({text.data(), text.size()}, start, text.size(), RE2::UNANCHORED, groups.data(), count))
            groups.clear();
        return groups;
    }

    RE2 expression;
};

Regex::Regex(std::string_view expression) : m_compiled(std::make_shared<Compiled>(expression)) {
    if (!m_compiled->expression.ok())
        throw Error(std::format("{} is not a valid pattern: {}", expression, m_compiled->expression.error()),
                    "Write it in RE2's syntax, which has no look-around and no back-references.");
}

bool Regex::is_found_in(std::string_view text) const {
    return RE2::PartialMatch({text.data(), text.size()}, m_compiled->expression);
}

std::vector<std::string> Regex::find_first_match(std::string_view text) const {
    std::vector<std::string> groups;
    for (const re2::StringPiece& group : m_compiled->match(text, 0))
        groups.emplace_back(group.begin(), group.end());
    return groups;
}

std::vector<std::string> Regex::find_all(std::string_view text) const {
    std::vector<std::string> found;
    for (std::size_t start = 0; start < text.size();) {
        const std::vector<re2::StringPiece> groups = m_compiled->match(text, start);
        if (groups.empty())
            break;
        const auto group = std::find_if(groups.begin() + 1, groups.end(), [](const auto& g) { return !g.empty(); });
        const re2::StringPiece& chosen = group == groups.end() ? groups.front() : *group;
        if (!chosen.empty())
            found.emplace_back(chosen.begin(), chosen.end());
        start = std::max(start + 1, static_cast<std::size_t>(groups.front().end() - text.data()));
    }
    return found;
}

} // namespace whichtests
