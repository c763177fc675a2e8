#include "workspace/outline_cache.h"

#include "syntax/parse.h"

namespace whichtests {

std::string make_outline_key(const FileEntry& file) {
    static const std::string version = to_hex(get_syntax_version());
    const std::string_view language = detect_language(file.path);
    if (language.empty() || file.mode == FileMode::link || file.mode == FileMode::submodule)
        return {};
    return std::string(file.blob.raw()).append(language).append(version);
}

} // namespace whichtests
