#pragma once

#include "cli/command.h"
#include "impact/selection.h"
#include "workspace/range.h"

namespace whichtests {

/// `options` with those that `impacted` and `run` share in front: the range, --budget, --shard, --always, --order.
std::vector<Option> with_selection_options(std::vector<Option> options = {});

/// Selects by those options, among the tests of one suite or, without one, of all. Where the command has the flag
/// --all, that selects every test, still ordered and sharded. `always` adds to the patterns of --always.
Selection select_session_tests(Session& session, const std::optional<Suite>& suite,
                               const std::vector<std::string>& always = {});

/// Selects for a range that the caller resolved, as --base would, among the tests of all suites.
Selection select_range_tests(Session& session, const Range& range);

/// A snapshot of the workspace, as selection takes it.
TestedTree make_tested_tree(Workspace& workspace, const Snapshot& files);

/// "4 of 120 tests to run: 3.2 s of 1 min 4 s, which saves 1 min 1 s".
std::string format_selection_headline(const Selection& selection);
/// The headline, the first `limit` tests with a reason each, the manual tests and the notes.
void print_selection(const Terminal& terminal, const Selection& selection, std::size_t limit);

} // namespace whichtests
