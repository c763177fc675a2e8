// The libc functions that the recorder interposes, through LD_PRELOAD, in a program built with --coverage.
//
// WHICHTESTS_GCOV is the role of the process: "googletest", "ctest", "test" (started by CTest), "manual", or else the
// name of its parent's log.

#include "counters.h"
#include "process_log.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <dlfcn.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

namespace whichtests {
namespace {

constexpr const char* role_variable = "WHICHTESTS_GCOV";
constexpr const char* stream_variable = "GTEST_STREAM_RESULT_TO";

pid_t recorded_process = 0; ///< Differs from getpid() in the child of a vfork, which shares this memory.
bool is_forked = false;
bool awaits_stream = false;
std::atomic<int> stream = -1;
pthread_mutex_t log_mutex = PTHREAD_MUTEX_INITIALIZER;
bool was_dumped = false; ///< Writing .gcda files adds the counts of earlier runs to the counters.
std::atomic<bool> has_nonlocal_exit =
    false; ///< An exception or exit() may have left a function before any of its counters.
long child_faults = 0;
double start_seconds = 0;

double get_monotonic_seconds() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

template <auto* Own>
auto find_next_definition(const char* name) {
    static std::atomic<void*> found = nullptr;
    if (found == nullptr)
        found = dlsym(RTLD_NEXT, name);
    return reinterpret_cast<decltype(Own)>(found.load());
}

/// Logs what happened since the last record of this kind, and then the record.
void log_step(std::string_view kind, std::string_view text = {}) {
    const int error = errno;
    if (was_dumped)
        counters::reset_baseline();
    counters::log_hits();
    rusage children{};
    getrusage(RUSAGE_CHILDREN, &children);
    const bool lost_calls = has_nonlocal_exit.exchange(false) && counters::miss_unfinished_calls();
    if (was_dumped || lost_calls || children.ru_minflt != child_faults)
        process_log::add_record("blind");
    child_faults = children.ru_minflt;
    was_dumped = false;
    process_log::append_field("time");
    process_log::append_field(static_cast<unsigned long>((get_monotonic_seconds() - start_seconds) * 1e6));
    process_log::end_record();
    process_log::add_record(kind, text);
    process_log::flush_records();
    errno = error;
}

/// May run in a signal handler, so it returns if another thread or the interrupted code is logging.
void log_end() {
    if (recorded_process != getpid() || pthread_mutex_trylock(&log_mutex) != 0)
        return;
    if (!was_dumped && counters::scan_binaries())
        log_step("end");
    was_dumped = true;
    pthread_mutex_unlock(&log_mutex);
}

/// GoogleTest's lines, such as "event=TestStart&name=Total".
void log_stream(std::string_view line) {
    if (!line.starts_with("event=Test") || line.starts_with("event=TestPart"))
        return;
    const bool was_skipped = line.starts_with("event=TestEnd&passed=0") && !counters::googletest_has_failure();
    pthread_mutex_lock(&log_mutex);
    log_step("googletest", was_skipped ? "event=TestEnd&skipped=1" : line);
    pthread_mutex_unlock(&log_mutex);
}

void end_by_signal(int number) {
    log_end();
    static_cast<void>(raise(number));
}

/// Ctrl-C ends a program without its exit handlers.
void install_signal_handlers() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        if (sigaction(number, nullptr, &action) != 0 || action.sa_handler != SIG_DFL)
            continue;
        action.sa_handler = end_by_signal;
        action.sa_flags = static_cast<int>(SA_RESETHAND);
        sigaction(number, &action, nullptr);
    }
}

void begin_forked_child() {
    std::array<char, 64> parent{};
    std::strncpy(parent.data(), process_log::get_file_name(), parent.size() - 1);
    log_mutex = PTHREAD_MUTEX_INITIALIZER;
    recorded_process = getpid();
    is_forked = true;
    process_log::begin_log();
    process_log::add_record("parent", parent.data());
    counters::reset_binary_indexes();
}

void log_command(char** arguments) {
    std::array<char, PATH_MAX> directory{};
    process_log::add_record("directory", getcwd(directory.data(), directory.size()) != nullptr ? directory.data() : "");
    for (; *arguments != nullptr; ++arguments)
        process_log::add_record("argument", *arguments);
    process_log::flush_records();
}

/// CTest may be started through a script of the same name.
bool is_ctest() {
    std::array<char, PATH_MAX> path{};
    return readlink("/proc/self/exe", path.data(), path.size() - 1) > 0 &&
           std::string_view(path.data()).ends_with("/ctest");
}

__attribute__((constructor)) void begin_process(int /*count*/, char** arguments) {
    // Signal handlers and the children of vfork call these two, and may not look up symbols.
    find_next_definition<write>("write");
    find_next_definition<_exit>("_exit");
    const char* variable = std::getenv(role_variable);
    if (variable == nullptr || !process_log::begin_log())
        return;
    const std::string_view role = variable;
    if (role == "ctest") {
        setenv(role_variable, is_ctest() ? "test" : "ctest", 1);
        return;
    }
    start_seconds = get_monotonic_seconds();
    recorded_process = getpid();
    pthread_atfork(nullptr, nullptr, begin_forked_child);
    if (role == "test" || role == "googletest") {
        log_command(arguments);
        awaits_stream = role == "googletest" && setenv(stream_variable, "127.0.0.1:0", 0) == 0;
        setenv(role_variable, process_log::get_file_name(), 1);
    } else if (role != "manual") {
        process_log::add_record("parent", role);
    } else if (counters::scan_binaries()) {
        install_signal_handlers();
    }
}

/// A library that was loaded privately, as Python's extensions are, has a C++ runtime that RTLD_NEXT does not search.
void* find_definition_for(const void* caller, const char* name) {
    void* found = dlsym(RTLD_NEXT, name);
    Dl_info library{};
    if (found == nullptr && dladdr(caller, &library) != 0)
        found = dlsym(dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name);
    return found;
}

template <auto* Own>
int open_through(const char* name, const char* path, int flags, va_list rest) {
    const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
    const mode_t mode = has_mode ? va_arg(rest, mode_t) : 0;
    if ((flags & O_ACCMODE) == O_RDWR && path != nullptr && std::string_view(path).ends_with(".gcda"))
        log_end();
    return find_next_definition<Own>(name)(path, flags, mode);
}

} // namespace
} // namespace whichtests

using namespace whichtests;

// The system's headers give the parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

int open(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int file = open_through<open>("open", path, flags, rest);
    va_end(rest);
    return file;
}

int open64(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int file = open_through<open64>("open64", path, flags, rest);
    va_end(rest);
    return file;
}

/// GoogleTest streams its events to a socket, which is the one hook that all of its versions offer from outside.
/// Nothing can listen on port 0, and no connection is made: write() takes the events.
int connect(int socket, const sockaddr* address, socklen_t size) {
    if (!awaits_stream || address->sa_family != AF_INET || reinterpret_cast<const sockaddr_in*>(address)->sin_port != 0)
        return find_next_definition<connect>("connect")(socket, address, size);
    awaits_stream = false;
    unsetenv(stream_variable);
    stream = socket;
    return 0;
}

ssize_t write(int file, const void* bytes, size_t size) {
    if (file < 0 || file != stream)
        return find_next_definition<write>("write")(file, bytes, size);
    const std::string_view line(static_cast<const char*>(bytes), size);
    if (!is_forked)
        log_stream(line);
    if (line.starts_with("event=TestProgramEnd"))
        stream = -1;
    return static_cast<ssize_t>(size);
}

/// A library writes its .gcda files when it is unloaded, which leaves the other counters as they were.
int dlclose(void* library) noexcept {
    const bool before = was_dumped;
    const int result = find_next_definition<dlclose>("dlclose")(library);
    if (was_dumped && !before) {
        was_dumped = false;
        process_log::add_record("resumed");
        process_log::flush_records();
    }
    return result;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
void __cxa_throw(void* exception, void* type, void (*destroy)(void*)) {
    has_nonlocal_exit = true;
    void* const next = find_definition_for(__builtin_return_address(0), "__cxa_throw");
    reinterpret_cast<decltype(&__cxa_throw)>(next)(exception, type, destroy);
    __builtin_unreachable();
}

void exit(int status) noexcept {
    has_nonlocal_exit = true;
    find_next_definition<exit>("exit")(status);
    __builtin_unreachable();
}

/// After a fork, little more than this call is safe, so it logs only if the binaries are already scanned.
void _exit(int status) {
    if (counters::are_known())
        log_end();
    find_next_definition<_exit>("_exit")(status);
    __builtin_unreachable();
}

} // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
