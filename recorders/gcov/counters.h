#pragma once

/// The counters that --coverage adds to each function, found by their symbols. They are only read, so the program's
/// own coverage files are unaffected.
namespace whichtests::counters {

/// Scans newly loaded binaries. Returns whether any binary so far has counters.
bool scan_binaries();
/// Returns the result of the last scan.
bool are_known();
/// Returns whether any are Clang's, which unlike GCC's may all stay zero in a function that does not return.
bool miss_unfinished_calls();
/// Logs the functions whose counters increased since the last call.
void log_hits();
/// Makes the current values the baseline, without logging them.
void reset_baseline();
/// Makes log_hits() declare each binary again, for a new log.
void reset_binary_indexes();

/// Returns whether the running GoogleTest case failed rather than was skipped; true if that is unknown.
bool googletest_has_failure();

} // namespace whichtests::counters
