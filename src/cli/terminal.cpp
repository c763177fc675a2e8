#include "cli/terminal.h"

#include "util/encoding.h"
#include "util/error.h"
#include "util/process.h"
#include "util/text.h"

#include <format>
#include <print>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <mutex>
#include <system_error>
#include <utility>

namespace whichtests {
namespace {

/// The one line that shows progress. Anything else that is printed wipes it first.
class ProgressLine {
public:
    void show(std::string_view activity, std::size_t done, std::size_t total) {
        using namespace std::chrono_literals;
        const std::lock_guard lock(m_mutex);
        if (done >= total) {
            clear_locked();
        } else if (const auto now = std::chrono::steady_clock::now(); now > m_last + (m_is_visible ? 100ms : 300ms)) {
            std::print(stderr, "\r\x1b[K{}: {}% ({} of {})", activity, 100 * done / total, done, total);
            m_last = now;
            m_is_visible = true;
        }
    }

    void clear() {
        const std::lock_guard lock(m_mutex);
        clear_locked();
    }

private:
    void clear_locked() {
        if (std::exchange(m_is_visible, false))
            std::print(stderr, "\r\x1b[K");
    }

    std::mutex m_mutex;
    std::chrono::steady_clock::time_point m_last = std::chrono::steady_clock::now();
    bool m_is_visible = false;
};

ProgressLine progress_line;

bool is_capable_terminal(int descriptor) {
    return ::isatty(descriptor) == 1 && get_environment_variable("TERM") != "dumb";
}

/// Shows control characters as escapes, and breaks up the markers by which CI systems find commands in a log.
std::string escape_control_sequences(std::string_view raw) {
    const std::string text = to_valid_utf8(raw);
    std::string safe;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        if (byte == 0xC2 && static_cast<unsigned char>(text[at + 1]) < 0xA0)
            safe += std::format("\\x{:02x}", static_cast<unsigned char>(text[++at]));
        else if (byte == '\t')
            safe += ' ';
        else if (byte < 0x20 || byte == 0x7F)
            safe += std::format("\\x{:02x}", byte);
        else
            safe += text[at];
    }
    for (const std::string_view marker : {"##[", "##vso[", "##teamcity["})
        if (contains(safe, marker))
            safe = replace_all(safe, marker, std::format("#\\{}", marker.substr(1)));
    // GitHub obeys `::command::` at the start of a line, after any kind of white space.
    const auto first = std::ranges::find_if(safe, [](char c) { return c > ' ' && c <= '~'; });
    if (std::string_view(first, safe.end()).starts_with("::"))
        safe.insert(first, '\\');
    return safe;
}

std::string apply_style(const std::string& text, Style style) {
    constexpr std::array<std::string_view, 6> codes = {"", "1", "2", "32", "33", "31"};
    return style == Style::plain ? text
                                 : std::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(style)), text);
}

std::size_t get_display_width(std::string_view text) {
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }));
}

[[noreturn]] void fail_on_output() {
    if (errno == EPIPE) // The reader has seen enough, as `head` does.
        ::_exit(141);
    throw Error("cannot write the output: " + std::generic_category().message(errno), "Check where it is sent.");
}

void print_to_stderr(const std::string& line) {
    progress_line.clear();
    static_cast<void>(std::fflush(stdout));
    static_cast<void>(std::fputs((line + '\n').c_str(), stderr));
}

} // namespace

Terminal::Terminal(Colour colour)
    : m_colour(colour == Colour::always || (colour == Colour::automatic && is_capable_terminal(STDOUT_FILENO) &&
                                            !get_environment_variable("NO_COLOR"))) {}

void Terminal::line(const std::vector<Span>& spans) const {
    std::string text;
    for (const Span& span : spans)
        text += m_colour ? apply_style(escape_control_sequences(span.text), span.style) : span.text;
    write((m_colour ? text : escape_control_sequences(text)) + '\n');
}

void Terminal::table(const std::vector<std::vector<Span>>& rows) const {
    constexpr std::size_t widest_column = 60; // One long cell must not push all other rows aside.
    std::vector<std::size_t> widths;
    for (const std::vector<Span>& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column)
            if (const std::size_t width = get_display_width(row[column].text); width <= widest_column)
                widths[column] = std::max(widths[column], width);
    }
    for (const std::vector<Span>& row : rows) {
        std::vector<Span> spans;
        std::size_t gap = 2;
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (!row[column].text.empty()) {
                spans.emplace_back(std::string(std::exchange(gap, 0), ' '));
                spans.push_back(row[column]);
            }
            gap += 2 + widths[column] - std::min(widths[column], get_display_width(row[column].text));
        }
        line(spans);
    }
}

void Terminal::write(std::string_view bytes) const {
    progress_line.clear();
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size())
        fail_on_output();
}

void Terminal::flush() const {
    if (std::fflush(stdout) != 0)
        fail_on_output();
}

void Terminal::note(std::string_view text) const {
    print_to_stderr(escape_control_sequences(text));
}

void Terminal::error(std::string_view cause, std::string_view hint) const {
    const std::string message = std::format("whichtests: {}\n{}", cause, hint);
    const char* indent = "";
    for (const std::string_view line : split_lines(message))
        print_to_stderr(escape_control_sequences(std::exchange(indent, "  ") + std::string(line)));
}

Progress Terminal::progress() const {
    if (!is_capable_terminal(STDERR_FILENO))
        return [](std::string_view, std::size_t, std::size_t) {};
    return [](std::string_view activity, std::size_t done, std::size_t total) {
        progress_line.show(activity, done, total);
    };
}

} // namespace whichtests
