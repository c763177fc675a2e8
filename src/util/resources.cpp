#include "util/resources.h"

#include "util/paths.h"

#include <stdexcept>
#include <string>

/// The table that cmake/Resources.cmake writes. Its last row has no name.
struct EmbeddedFile {
    const char* name;
    const char* bytes;
    unsigned long size;
};
extern "C" const EmbeddedFile whichtests_resources[];

namespace whichtests {

std::string_view get_resource(std::string_view name) {
    for (const EmbeddedFile* file = whichtests_resources; file->name != nullptr; ++file)
        if (file->name == name)
            return {file->bytes, file->size};
    throw std::logic_error("this build lacks the resource " + std::string(name));
}

std::vector<std::string_view> list_resources(std::string_view directory) {
    std::vector<std::string_view> names;
    for (const EmbeddedFile* file = whichtests_resources; file->name != nullptr; ++file)
        if (is_within(file->name, directory))
            names.emplace_back(file->name);
    return names;
}

} // namespace whichtests
