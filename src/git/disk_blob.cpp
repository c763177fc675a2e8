#include "git/disk_blob.h"

#include "git/repository.h"
#include "util/error.h"
#include "util/files.h"

#include <sys/stat.h>

namespace whichtests {

ObjectId hash_file_blob(const std::string& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return {};
    try {
        return hash_blob(read_file(path));
    } catch (const Error&) {
        return {};
    }
}

} // namespace whichtests
