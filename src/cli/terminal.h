#pragma once

#include "util/progress.h"

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

enum class Style { plain, bold, dim, good, warning, bad };

struct Span {
    Span(std::string content, Style look = Style::plain) : text(std::move(content)), style(look) {}
    Span(const char* content, Style look = Style::plain) : text(content), style(look) {}
    std::string text;
    Style style;
};

/// Owns stdout and stderr. Text from a repository is safe to pass to every method but write(): control characters
/// and the commands that CI logs interpret are escaped.
class Terminal {
public:
    enum class Colour { automatic, always, never };
    explicit Terminal(Colour colour = Colour::automatic);

    /// A line of the result, on stdout.
    void line(const std::vector<Span>& spans = {}) const;
    /// Rows of the result, indented, with their columns aligned.
    void table(const std::vector<std::vector<Span>>& rows) const;
    /// Bytes in a format for programs, on stdout, as they are.
    void write(std::string_view bytes) const;
    void flush() const;
    /// A line for the user that is not the result, on stderr.
    void note(std::string_view text) const;
    void error(std::string_view cause, std::string_view hint) const;
    /// Draws on stderr, only on a terminal and only for work that lasts.
    Progress progress() const;

private:
    bool m_colour;
};

} // namespace whichtests
