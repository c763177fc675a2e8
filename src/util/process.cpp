#include "util/process.h"

#include "util/error.h"
#include "util/file_descriptor.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <fcntl.h>
#include <format>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <thread>

#ifdef __APPLE__
extern char** environ;
#endif

namespace whichtests {
namespace {

std::atomic<pid_t> attached_child = 0;
std::atomic<bool> interrupted = false;

void forward_signal(int signal, siginfo_t* info, void* /*context*/) {
    interrupted = true;
    // What the terminal sends reaches the child by itself; it comes from no process.
    if (const pid_t child = attached_child; child > 0 && info->si_pid != 0)
        ::kill(child, signal);
}

/// Passes the signals that ask to stop on to the attached child, for as long as it exists.
class SignalRelay {
public:
    SignalRelay() {
        struct sigaction action{};
        action.sa_sigaction = forward_signal;
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        for (std::size_t i = 0; i < signals.size(); ++i)
            ::sigaction(signals[i], &action, &m_previous[i]);
    }
    SignalRelay(const SignalRelay&) = delete;
    SignalRelay& operator=(const SignalRelay&) = delete;
    ~SignalRelay() {
        attached_child = 0;
        for (std::size_t i = 0; i < signals.size(); ++i)
            ::sigaction(signals[i], &m_previous[i], nullptr);
    }

private:
    static constexpr std::array signals = {SIGINT, SIGTERM};
    std::array<struct sigaction, signals.size()> m_previous{};
};

struct Pipe {
    Pipe() {
        std::array<int, 2> ends{};
        if (::pipe(ends.data()) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot open a pipe");
        for (const int end : ends)
            ::fcntl(end, F_SETFD, FD_CLOEXEC);
        reading = FileDescriptor(ends[0]);
        writing = FileDescriptor(ends[1]);
    }
    FileDescriptor reading;
    FileDescriptor writing;
};

std::vector<char*> make_null_terminated(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts)
        pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> merge_environment(const std::map<std::string, std::string>& variables) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry)
        if (const std::string text = *entry; !variables.contains(text.substr(0, text.find('='))))
            entries.push_back(text);
    for (const auto& [name, value] : variables)
        entries.push_back(std::format("{}={}", name, value));
    return entries;
}

/// `streams` become the child's descriptors 0, 1 and 2; without them it shares this process's.
pid_t spawn(const Invocation& invocation, const std::vector<int>& streams) {
    std::vector<std::string> arguments = invocation.arguments;
    std::vector<std::string> environment = merge_environment(invocation.variables);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (std::size_t stream = 0; stream < streams.size(); ++stream)
        posix_spawn_file_actions_adddup2(&actions, streams[stream], static_cast<int>(stream));
    if (!invocation.working_directory.empty())
        posix_spawn_file_actions_addchdir_np(&actions, invocation.working_directory.c_str());

    // This process ignores these two, and a child would inherit that.
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    sigaddset(&restored, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    pid_t child = 0;
    const int error = ::posix_spawnp(&child, arguments.at(0).c_str(), &actions, &attributes,
                                     make_null_terminated(arguments).data(), make_null_terminated(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw Error(std::format("cannot start {}: {}", arguments[0], std::generic_category().message(error)),
                    "Check that it is installed and on PATH.");
    return child;
}

constexpr pid_t any_child = -1;
constexpr pid_t any_child_of_own_group = 0;

/// Meanwhile it clears away the others of `among` that end.
int wait_for(pid_t child, pid_t among) {
    int status = 0;
    for (pid_t ended = 0; ended != child;) {
        ended = ::waitpid(among, &status, 0);
        if (ended < 0 && errno != EINTR)
            throw std::system_error(errno, std::generic_category(), "cannot wait for a program");
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/// Makes this process the parent of each descendant whose own parent ends.
void adopt_orphans() {
#ifdef __linux__
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
}

/// A daemon has a group of its own, which Ctrl-C does not reach.
void wait_for_orphans() {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 10s;
    while (::waitpid(any_child_of_own_group, nullptr, WNOHANG) >= 0 && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(10ms);
}

void drain(FileDescriptor& from, std::string& into) {
    std::array<char, 65536> buffer; // NOLINT(*-member-init): read() fills it.
    const ssize_t count = ::read(from.number(), buffer.data(), buffer.size());
    if (count > 0)
        into.append(buffer.data(), static_cast<std::size_t>(count));
    else if (count == 0 || errno != EINTR)
        from.close();
}

void feed(FileDescriptor& to, std::string_view& input) {
    const ssize_t count = ::write(to.number(), input.data(), input.size());
    if (count > 0)
        input.remove_prefix(static_cast<std::size_t>(count));
    if (input.empty() || (count < 0 && errno != EAGAIN && errno != EINTR))
        to.close();
}

} // namespace

int run_attached(const Invocation& invocation) {
    static_cast<void>(std::fflush(stdout));
    const SignalRelay relay;
    attached_child = spawn(invocation, {});
    return wait_for(attached_child, any_child);
}

int run_attached_with_children(const Invocation& invocation) {
    const SignalRelay relay; // Another Ctrl-C must not lose what was recorded.
    adopt_orphans();
    const int status = run_attached(invocation);
    if (interrupted)
        wait_for_orphans();
    return status;
}

bool was_interrupted() {
    return interrupted;
}

ProcessResult run_captured(const Invocation& invocation, std::string_view input) {
    // Another thread's child must not inherit a pipe before it is marked close-on-exec.
    static std::mutex starting;
    std::unique_lock lock(starting);
    Pipe in;
    Pipe out;
    Pipe err;
    const pid_t child = spawn(invocation, {in.reading.number(), out.writing.number(), err.writing.number()});
    lock.unlock();
    in.reading.close();
    out.writing.close();
    err.writing.close();
    ::fcntl(in.writing.number(), F_SETFL, O_NONBLOCK);

    ProcessResult captured;
    while (out.reading.is_open() || err.reading.is_open()) {
        std::array<pollfd, 3> waits = {
            {{in.writing.number(), POLLOUT, 0}, {out.reading.number(), POLLIN, 0}, {err.reading.number(), POLLIN, 0}}};
        ::poll(waits.data(), waits.size(), -1);
        if (waits[0].revents != 0)
            feed(in.writing, input);
        if (waits[1].revents != 0)
            drain(out.reading, captured.out);
        if (waits[2].revents != 0)
            drain(err.reading, captured.err);
    }
    in.writing.close();
    captured.status = wait_for(child, child);
    return captured;
}

std::optional<std::string> get_environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

std::optional<std::string> find_program(const std::string& name) {
    const std::string search_path =
        contains(name, "/") ? "" : get_environment_variable("PATH").value_or("/usr/bin:/bin");
    for (const std::string_view directory : split(search_path, ':'))
        if (std::string path = join_path(directory, name); ::access(path.c_str(), X_OK) == 0 && !is_directory(path))
            return path;
    return std::nullopt;
}

std::string quote_for_shell(std::string_view argument) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
    if (!argument.empty() && argument.find_first_not_of(plain) == std::string_view::npos)
        return std::string(argument);
    return "'" + replace_all(argument, "'", "'\\''") + "'";
}

} // namespace whichtests
