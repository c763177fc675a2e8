#pragma once

#include "util/file_descriptor.h"

#include <string>

namespace whichtests {

/// Waits until no other process holds the lock at `path`, and holds it until destroyed or killed.
class FileLock {
public:
    explicit FileLock(const std::string& path);

private:
    FileDescriptor m_file;
};

} // namespace whichtests
