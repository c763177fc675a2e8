#pragma once

#include "util/encoding.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct gzFile_s;

namespace whichtests {

/// A report's bytes, in chunks: decompressed if necessary, and converted to UTF-8 without a byte order mark.
class ReportInput {
public:
    explicit ReportInput(const std::string& path);

    /// The start of the report, to recognise it by. Only valid before the first next().
    std::string_view head() const { return m_chunk; }
    /// The next chunk, valid until the next call; empty at the end.
    std::string_view next();
    /// Calls `callback` for each line without its line break, and adds the line's number to any Error.
    void for_each_line(const std::function<void(std::string_view)>& callback);

private:
    void read_chunk();
    void check_size();

    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> m_file;
    std::string m_chunk;
    std::optional<TextDecoder> m_decoder; ///< Unset for UTF-8.
    std::uint64_t m_total = 0;
    bool m_is_head_consumed = false;
};

/// Throws an Error if one line, tag or string has grown past the limit.
void check_token_size(std::uint64_t bytes);
/// Throws an Error if elements or values nest past the limit.
void check_nesting(std::size_t depth);

} // namespace whichtests
