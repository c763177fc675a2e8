#pragma once

#include "gaps/method.h"

namespace whichtests {

/// A directory, a file or a method.
struct CodeNode {
    std::string name; ///< A directory that holds only a directory is joined with it: "src/main/java".
    const Method* method = nullptr;
    std::vector<CodeNode> children{}; ///< Largest first.
    double lines = 0;
};

/// `methods` are in order of path.
CodeNode build_code_tree(const std::vector<const Method*>& methods);

} // namespace whichtests
