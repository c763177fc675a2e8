#include "process_log.h"

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace whichtests::process_log {
namespace {

std::array<char, PATH_MAX> directory;
std::array<char, PATH_MAX + 64> path;
std::array<char, 1U << 16U> pending;
std::size_t pending_size = 0;
bool has_write_error = false; ///< After a failed write, the log stays truncated instead of having a gap.

} // namespace

bool begin_log() {
    const char* events = std::getenv("WHICHTESTS_EVENTS");
    if (directory[0] == '\0' && events != nullptr)
        std::snprintf(directory.data(), directory.size(), "%s", events);
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    std::snprintf(path.data(), path.size(), "%s/%d-%ld.gcov-log", directory.data(), getpid(), now.tv_nsec);
    pending_size = 0;
    return directory[0] != '\0';
}

const char* get_file_name() {
    return std::strrchr(path.data(), '/') + 1;
}

void append_field(std::string_view text) {
    for (const char character : text) {
        if (pending_size == pending.size())
            flush_records();
        pending[pending_size++] = character;
    }
}

void append_field(unsigned long number) {
    std::array<char, 24> digits{};
    std::snprintf(digits.data(), digits.size(), " %lu", number);
    append_field(digits.data());
}

void end_record() {
    constexpr char zero = '\0';
    append_field(std::string_view(&zero, 1));
}

void add_record(std::string_view kind, std::string_view text) {
    append_field(kind);
    append_field(" ");
    append_field(text);
    end_record();
}

void flush_records() {
    if (pending_size > 0 && !has_write_error) {
        const long file = syscall(SYS_openat, AT_FDCWD, path.data(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
        has_write_error = syscall(SYS_write, file, pending.data(), pending_size) != static_cast<long>(pending_size);
        syscall(SYS_close, file);
    }
    pending_size = 0;
}

} // namespace whichtests::process_log
