#pragma once

#include "cli/terminal.h"
#include "runners/suite_run.h"
#include "util/json_writer.h"

namespace whichtests {

/// The outcome of one `whichtests run`.
struct RunReport {
    const Selection& selection;
    const SuiteResult& result;
    bool audit = false;
    bool starts_runner = false; ///< Without --audit.

    /// Returns the failed tests that the selection considers unaffected.
    std::vector<std::string> find_missed_failures() const;
    /// Returns the last known duration of the skipped and deferred tests.
    double get_saved_seconds() const;
};

/// Prints on stderr what is about to run, and the notes of `selection`.
void announce_run(const Terminal& terminal, const Selection& selection, const TestCommand& command);
/// Prints on stderr what ran and the time saved.
void summarize_run(const Terminal& terminal, const RunReport& report);
void print_run_notes(const Terminal& terminal, const std::vector<std::string>& notes);
void write_run_report(JsonWriter& json, const RunReport& report);
/// Throws an Error if the runner succeeded without running the selected tests.
void require_selected_tests_ran(const SuiteResult& result, const std::string& runner);

} // namespace whichtests
