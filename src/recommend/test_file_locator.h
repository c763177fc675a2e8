#pragma once

#include "model/snapshot.h"

#include <string>
#include <vector>

namespace whichtests {

/// Where new tests for a production file belong.
class TestFileLocator {
public:
    explicit TestFileLocator(const Snapshot& snapshot);

    /// The nearest test file that is named after it; empty if there is none.
    std::string find_existing(const FileVersion& file) const;
    /// A path for a new test file, by the convention of the nearest one in the same language, or else of the language.
    std::string propose_path(const FileVersion& file) const;

private:
    struct TestFilePath {
        std::string_view path;
        std::string name_key;
    };
    std::vector<TestFilePath> m_test_files;
};

} // namespace whichtests
