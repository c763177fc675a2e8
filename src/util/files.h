#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// The disk. Failures throw an Error that names the path.
namespace whichtests {

std::string read_file(const std::string& path);
/// Nothing if there is no such file.
std::optional<std::string> read_file_if_present(const std::string& path);
/// Makes missing directories. Readers see the old content or the new, never a part.
void write_file(const std::string& path, std::string_view bytes);
void make_executable(const std::string& path);
void make_directories(const std::string& path);
/// Removes a file, or a directory with its content, if it is there.
void remove_path(const std::string& path);
bool path_exists(const std::string& path);
bool is_directory(const std::string& path);
/// The sorted names in a directory; none if it is missing.
std::vector<std::string> list_directory(const std::string& path);
/// The sorted paths of all files below a directory, each starting with `path`. Links to directories are not followed.
std::vector<std::string> list_files_below(const std::string& path);
/// Absolute, with symbolic links resolved as far as the path exists.
std::string get_real_path(const std::string& path);
std::string get_current_directory();

/// A private directory under the system's temporary one, removed with this object.
class TemporaryDirectory {
public:
    TemporaryDirectory();
    ~TemporaryDirectory();
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    const std::string& path() const { return m_path; }

private:
    std::string m_path;
};

} // namespace whichtests
