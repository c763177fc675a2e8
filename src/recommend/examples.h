#pragma once

#include "recommend/signals.h"

#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

/// A shortlisted test of a replayed commit, for fitting.
struct Example {
    float credit = 0; ///< 0 if the commit did not modify it; else 1 divided by the number of tests that it modified.
    SignalValues measures{};
};

struct ExampleCommit {
    std::string id;
    std::vector<Example> examples{};
};

/// Tab-separated, with a header and a row for each example.
std::string format_examples(const std::vector<ExampleCommit>& commits);
/// `origin` names the text in an Error.
std::vector<ExampleCommit> parse_examples(std::string_view text, std::string_view origin);

} // namespace whichtests
