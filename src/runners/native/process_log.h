#pragma once

#include "runners/runner.h"

#include <cstdint>

/// The output of recorders/gcov: one *.gcov-log file per process, in the events directory. Each record is a keyword, a
/// space, a value and a zero byte.
///
///     directory PATH, argument TEXT  the command of a test or of a GoogleTest program
///     parent NAME                    the log of the parent process
///     binary PATH                    the program or a library, numbered from 0
///     hit BINARY SYMBOL ...          the counters with these symbol indexes increased
///     blind                          untraced code may have run, such as a child process
///     time MICROSECONDS              since the start of the process
///     googletest LINE, end           ends a step, at a GoogleTest event or at process exit
///     resumed                        the process continued after `end`
namespace whichtests {

struct CounterHit {
    std::uint32_t binary = 0;
    std::uint32_t symbol = 0;
};

/// The records between two events.
struct ProcessStep {
    std::vector<CounterHit> hits;
    bool has_untraced_process = false;
    double seconds = 0;
    std::string event; ///< GoogleTest's line; empty for any other step.
};

struct ProcessLog {
    std::string name;
    std::string parent;
    std::string working_directory;
    std::vector<std::string> arguments;
    std::vector<std::string> binaries;
    std::vector<ProcessStep> steps;
    bool has_ended = false; ///< `steps` covers the whole process.
};

/// Omits a truncated last step. Throws an Error for a malformed record.
ProcessLog decode_process_log(std::string_view bytes);
std::vector<ProcessLog> read_process_logs(const Plan& plan);

} // namespace whichtests
