#include "git/working_tree.h"

#include "git/file_mode.h"
#include "git/libgit2.h"
#include "util/error.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <format>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

namespace whichtests {
namespace {

/// A larger file that git has not seen is known by its size and date, and is not read.
constexpr off_t max_hashed_size = off_t{64} << 20U;

struct ListedFile {
    FileEntry entry;
    bool needs_hashing = false; ///< The index's blob id may be stale.
    bool is_sparse = false;     ///< It may be absent without being deleted.
};

/// The git program knows sparse and split indexes and every kind of ignore rule, which libgit2 does not.
std::vector<ListedFile> list_working_files(const Repository& repository) {
    const std::string listing =
        repository.run_git({"ls-files", "-z", "-v", "--stage", "--modified", "--others", "--exclude-standard"});
    std::vector<ListedFile> files;
    std::ptrdiff_t untracked = 0;
    for (std::string_view record : split(listing, '\0')) {
        if (record.starts_with("? ")) {
            record.remove_suffix(record.ends_with('/') ? 1 : 0);
            files.push_back({{std::string(record.substr(2))}, true});
            ++untracked;
        } else if (!record.empty()) { // "TAG MODE ID STAGE\tPATH", again for each further tag or stage.
            const std::string_view path = record.substr(record.find('\t') + 1);
            if (files.empty() || files.back().entry.path != path)
                files.push_back({{std::string(path), ObjectId::from_hex(record.substr(9, 40)).value_or(ObjectId{}),
                                  parse_file_mode(record.substr(2, 6))}});
            ListedFile& file = files.back();
            file.needs_hashing = file.needs_hashing || record[0] != 'H' || file.entry.mode == FileMode::submodule;
            file.is_sparse = record[0] == 'S' || record[0] == 's';
        }
    }
    const auto by_path = [](const ListedFile& a, const ListedFile& b) { return a.entry.path < b.entry.path; };
    std::sort(files.begin(), files.begin() + untracked, by_path);
    std::inplace_merge(files.begin(), files.begin() + untracked, files.end(), by_path);
    return files;
}

GitPtr<git_filter_list, git_filter_list_free> load_checkin_filters(const Repository& repository,
                                                                   const std::string& path) {
    git_filter_list* filters = nullptr;
    git_filter_list_load(&filters, repository.handle(), nullptr, path.c_str(), GIT_FILTER_TO_ODB,
                         GIT_FILTER_ALLOW_UNSAFE);
    return GitPtr<git_filter_list, git_filter_list_free>(filters);
}

/// Converts line endings as .gitattributes and core.autocrlf specify.
std::string apply_checkin_filters(const Repository& repository, const std::string& path, std::string bytes) {
    const auto filters = load_checkin_filters(repository, path);
    git_buf converted{};
    if (filters != nullptr &&
        git_filter_list_apply_to_buffer(&converted, filters.get(), bytes.data(), bytes.size()) == 0)
        bytes = std::string(converted.ptr, converted.size);
    git_buf_dispose(&converted);
    return bytes;
}

ObjectId hash_submodule(const std::string& directory) {
    const Repository submodule(directory);
    // With an invalid .git, libgit2 finds the enclosing repository, whose scan would recurse without end.
    if (submodule.root() != get_real_path(directory))
        throw Error(std::format("{}/.git is not a valid repository", directory),
                    "Run `git submodule update --init`, or delete that .git.");
    const std::vector<FileEntry> files =
        scan_files(submodule, "", [](std::string_view, std::size_t) { return false; }).files;
    if (const auto head = submodule.head(); head && files == submodule.files(submodule.commit(*head).tree))
        return *head;
    std::string state;
    for (const FileEntry& file : files)
        state += file.path + file.blob.hex();
    return hash_blob(state);
}

} // namespace

bool has_checkin_filter(const Repository& repository, const std::string& path) {
    return load_checkin_filters(repository, path) != nullptr;
}

WorkingFiles scan_files(const Repository& repository, std::string_view excluded_directory,
                        bool (*should_retain)(std::string_view path, std::size_t size)) {
    WorkingFiles result;
    const bool trusts_modes = repository.config("core.filemode") != "false";
    // Sets the id and mode of a file from the disk. False if it is gone.
    const auto update_from_disk = [&](ListedFile& file) {
        FileEntry& entry = file.entry;
        const std::string path = join_path(repository.root(), entry.path);
        if (std::ranges::any_of(split(entry.path, '/'),
                                [](auto name) { return name.empty() || name == "." || name == ".."; }))
            throw Error(std::format("git's index is damaged: it lists the path \"{}\"", entry.path),
                        "Delete the file `index` in the git directory, and rebuild it with `git reset`.");
        struct stat status{};
        if (::lstat(path.c_str(), &status) != 0)
            return file.is_sparse;
        if (S_ISLNK(status.st_mode)) {
            entry.blob = hash_blob(std::filesystem::read_symlink(path).string());
            entry.mode = FileMode::link;
        } else if (S_ISDIR(status.st_mode) && path_exists(path + "/.git")) {
            entry.blob = hash_submodule(path);
            entry.mode = FileMode::submodule;
        } else if (!S_ISREG(status.st_mode)) {
            return entry.mode == FileMode::submodule;
        } else if (status.st_size > max_hashed_size) {
            entry.blob = hash_blob(std::format("{} {} {}", entry.path, status.st_size, status.st_ctime));
        } else if (auto bytes = read_file_if_present(path)) {
            std::string committed = apply_checkin_filters(repository, entry.path, std::move(*bytes));
            entry.blob = hash_blob(committed);
            if (trusts_modes)
                entry.mode = (status.st_mode & S_IXUSR) != 0 ? FileMode::executable : FileMode::regular;
            if (should_retain(entry.path, committed.size()))
                result.edited.emplace(entry.blob, std::move(committed));
        } else {
            return false;
        }
        return true;
    };
    for (ListedFile& file : list_working_files(repository)) {
        if (!excluded_directory.empty() && is_within(join_path(repository.root(), file.entry.path), excluded_directory))
            continue;
        if (!file.needs_hashing || update_from_disk(file))
            result.files.push_back(std::move(file.entry));
    }
    return result;
}

} // namespace whichtests
