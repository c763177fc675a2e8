#include "formats/report_input.h"

#include "formats/report_limits.h"
#include "util/encoding.h"
#include "util/error.h"
#include "util/regex.h"
#include "util/text.h"

#include <cerrno>
#include <cstring>
#include <format>
#include <sys/stat.h>
#include <zlib.h>

namespace whichtests {
namespace {

constexpr unsigned chunk_bytes = 256U << 10U;

void check_report_size(std::uint64_t bytes) {
    if (bytes > report_limits::bytes)
        throw Error(std::format("it is larger than the limit of {} GiB", report_limits::bytes >> 30U),
                    "Write one report for each module, and import them together.");
}

/// Returns the encoding that a byte order mark or an XML declaration at the start of `head` names. It is empty for
/// UTF-8, and for UTF-16 without a byte order mark, which tools declare in files that they write as UTF-8.
std::string get_declared_encoding(std::string_view head) {
    if (has_utf16_byte_order_mark(head))
        return "UTF-16";
    static const Regex declaration(
        R"((?i)^\s*<\?xml[^>]*encoding\s*=\s*["'](?:utf[\w-]*|(?:us-)?ascii|([\w.:-]+))["'])");
    const std::vector<std::string> match = declaration.find_first_match(head.substr(0, 256));
    return match.empty() ? "" : match[1];
}

} // namespace

ReportInput::ReportInput(const std::string& path) : m_file(gzopen(path.c_str(), "rb"), gzclose) {
    struct stat status{};
    if (!m_file || stat(path.c_str(), &status) != 0)
        throw Error(std::strerror(errno), "Check the path, and that the tool wrote its report.");
    if (S_ISDIR(status.st_mode))
        throw Error("it is a directory", "Name the reports in it.");
    check_report_size(static_cast<std::uint64_t>(status.st_size));
    gzbuffer(m_file.get(), chunk_bytes / 4);
    read_chunk();
}

std::string_view ReportInput::next() {
    if (m_is_head_consumed)
        read_chunk();
    m_is_head_consumed = true;
    return m_chunk;
}

void ReportInput::read_chunk() {
    m_chunk.resize(chunk_bytes);
    const int size = gzread(m_file.get(), m_chunk.data(), chunk_bytes);
    int error_code = Z_OK;
    gzerror(m_file.get(), &error_code);
    if (size < 0 || error_code != Z_OK)
        throw Error(error_code == Z_ERRNO ? std::strerror(errno) : "its gzip data is corrupt or truncated");
    m_chunk.resize(static_cast<std::size_t>(size));
    const bool is_first = m_total == 0;
    m_total += m_chunk.size();
    check_size();

    if (const std::string encoding = is_first ? get_declared_encoding(m_chunk) : ""; !encoding.empty())
        m_decoder.emplace(encoding);
    if (m_decoder)
        m_chunk = m_decoder->decode(m_chunk);
    else if (is_first)
        m_chunk = decode_text(std::move(m_chunk));
}

void ReportInput::check_size() {
    check_report_size(m_total);
    const auto compressed_size = gzoffset(m_file.get());
    if (m_total > report_limits::token_bytes && compressed_size > 0 &&
        m_total / static_cast<std::uint64_t>(compressed_size) > report_limits::compression_ratio)
        throw Error(std::format("it unpacks to over {} times its size", report_limits::compression_ratio),
                    "If it really is a report, unpack it first.");
}

void ReportInput::for_each_line(const std::function<void(std::string_view)>& callback) {
    std::uint64_t number = 0;
    const auto call_with_line_number = [&](std::string_view line) {
        ++number;
        try {
            callback(line.ends_with('\r') ? line.substr(0, line.size() - 1) : line);
        } catch (const Error& error) {
            throw Error(std::format("line {}: {}", number, error.what()), error.hint());
        }
    };
    const char line_break = contains(head(), "\r") && !contains(head(), "\n") ? '\r' : '\n';
    std::string partial_line;
    for (std::string_view chunk = next(); !chunk.empty(); chunk = next()) {
        for (auto end = chunk.find(line_break); end != std::string_view::npos; end = chunk.find(line_break)) {
            call_with_line_number(partial_line.empty() ? chunk.substr(0, end)
                                                       : partial_line.append(chunk.substr(0, end)));
            partial_line.clear();
            chunk.remove_prefix(end + 1);
        }
        check_token_size(partial_line.append(chunk).size());
    }
    if (!partial_line.empty())
        call_with_line_number(partial_line);
}

void check_token_size(std::uint64_t bytes) {
    if (bytes > report_limits::token_bytes)
        throw Error(
            std::format("a line, tag or string is over the limit of {} MiB", report_limits::token_bytes >> 20U));
}

void check_nesting(std::size_t depth) {
    if (depth > report_limits::nesting)
        throw Error(std::format("it nests deeper than the limit of {} levels", report_limits::nesting));
}

} // namespace whichtests
