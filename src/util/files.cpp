#include "util/files.h"

#include "util/error.h"
#include "util/file_lock.h"
#include "util/paths.h"

#include <fcntl.h>
#include <format>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

namespace whichtests {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_on_path(std::string_view action, const std::string& path, int number = errno) {
    const bool full = number == ENOSPC || number == EDQUOT || number == EFBIG;
    throw Error(std::format("cannot {} {}: {}", action, path, std::generic_category().message(number)),
                full ? "Free some disk space and try again." : "Check the path and its permissions.");
}

bool write_all(const FileDescriptor& file, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(file.number(), bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            return false;
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
    return true;
}

FileDescriptor open_for_writing(const std::string& path) {
    return FileDescriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
}

} // namespace

std::optional<std::string> read_file_if_present(const std::string& path) {
    const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file.is_open() && (errno == ENOENT || errno == ENOTDIR))
        return std::nullopt;
    struct stat status{};
    if (!file.is_open() || ::fstat(file.number(), &status) != 0)
        fail_on_path("read", path);
    std::string bytes(static_cast<std::size_t>(status.st_size) + 1, '\0');
    std::size_t size = 0;
    while (const ssize_t count = ::read(file.number(), bytes.data() + size, bytes.size() - size)) {
        if (count < 0 && errno != EINTR)
            fail_on_path("read", path);
        size += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
        if (size == bytes.size())
            bytes.resize(2 * size + 4096);
    }
    bytes.resize(size);
    return bytes;
}

std::string read_file(const std::string& path) {
    std::optional<std::string> bytes = read_file_if_present(path);
    if (!bytes)
        fail_on_path("read", path, ENOENT);
    return std::move(*bytes);
}

void write_file(const std::string& path, std::string_view bytes) {
    std::error_code ignored;
    if (fs::is_other(path, ignored)) { // A device or a pipe, such as /dev/stdout, must not be replaced.
        if (!write_all(open_for_writing(path), bytes))
            fail_on_path("write", path);
        return;
    }
    const std::string target = get_real_path(path);
    make_directories(std::string(get_parent_directory(target)));
    const std::string draft = std::format("{}.{}.tmp", target, ::getpid());
    const FileDescriptor file = open_for_writing(draft);
    if (!file.is_open() || !write_all(file, bytes) || ::rename(draft.c_str(), target.c_str()) != 0) {
        const int number = errno;
        ::unlink(draft.c_str());
        fail_on_path("write", path, number);
    }
}

void make_executable(const std::string& path) {
    if (::chmod(path.c_str(), 0755) != 0)
        fail_on_path("change", path);
}

void make_directories(const std::string& path) {
    std::error_code error;
    if (!path.empty() && !fs::create_directories(path, error) && error)
        fail_on_path("create", path, error.value());
}

void remove_path(const std::string& path) {
    std::error_code error;
    fs::remove_all(path, error);
    if (error)
        fail_on_path("remove", path, error.value());
}

bool path_exists(const std::string& path) {
    return ::access(path.c_str(), F_OK) == 0;
}

bool is_directory(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

std::vector<std::string> list_directory(const std::string& path) {
    std::vector<std::string> names;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, ignored))
        names.push_back(entry.path().filename().string());
    std::ranges::sort(names);
    return names;
}

std::vector<std::string> list_files_below(const std::string& path) {
    std::vector<std::string> paths;
    std::error_code ignored;
    for (const auto& entry :
         fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied, ignored))
        if (entry.is_regular_file(ignored))
            paths.push_back(entry.path().string());
    std::ranges::sort(paths);
    return paths;
}

std::string get_real_path(const std::string& path) {
    const std::string absolute = path.starts_with('/') ? path : join_path(get_current_directory(), path);
    std::error_code error;
    std::string real = fs::weakly_canonical(absolute, error).string();
    if (real.size() > 1 && real.ends_with('/'))
        real.pop_back();
    return error ? absolute : real;
}

std::string get_current_directory() {
    return fs::current_path().string();
}

TemporaryDirectory::TemporaryDirectory()
    : m_path(get_real_path((fs::temp_directory_path() / "whichtests-XXXXXX").string())) {
    if (::mkdtemp(m_path.data()) == nullptr)
        fail_on_path("create", m_path);
}

TemporaryDirectory::~TemporaryDirectory() {
    std::error_code ignored;
    fs::remove_all(m_path, ignored);
}

FileLock::FileLock(const std::string& path) {
    make_directories(std::string(get_parent_directory(path)));
    m_file = open_for_writing(path);
    if (!m_file.is_open() || ::flock(m_file.number(), LOCK_EX) != 0)
        fail_on_path("lock", path);
}

} // namespace whichtests
