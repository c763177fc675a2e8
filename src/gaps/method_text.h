#pragma once

#include "gaps/method.h"
#include "git/line_diff.h"
#include "workspace/range.h"

namespace whichtests {

/// A method's source, and how it differs from that at the base.
struct MethodText {
    std::string source; ///< From the method's first line.
    std::string old_source{};
    std::vector<LineEdit> edits{};

    /// `offset` counts lines from the method's first.
    bool is_new_line(std::uint32_t offset) const;
};

/// Reads methods' source. Asked in order of path, it reads each file once.
class MethodReader {
public:
    explicit MethodReader(const Range& range) : m_before{range.before}, m_after{range.after} {}
    MethodText read(const Method& method);

private:
    struct Side {
        const Snapshot* snapshot = nullptr;
        FilePtr file{};
        std::string text{};
        std::string read_source(const UnitRef& location);
    };
    Side m_before;
    Side m_after;
};

} // namespace whichtests
