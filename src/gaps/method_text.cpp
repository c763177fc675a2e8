#include "gaps/method_text.h"

#include <algorithm>

namespace whichtests {

bool MethodText::is_new_line(std::uint32_t offset) const {
    return std::ranges::any_of(edits, [&](const LineEdit& edit) {
        return offset >= edit.new_start && offset < edit.new_start + edit.new_count;
    });
}

std::string MethodReader::Side::read_source(const UnitRef& location) {
    if (file != location.file) {
        file = location.file;
        const auto index = snapshot->find(file->path);
        text = index ? snapshot->text(*index).value_or("") : "";
    }
    const std::size_t end = std::min<std::size_t>(location.unit()->end, text.size());
    std::size_t begin = std::min<std::size_t>(location.unit()->begin, end);
    while (begin > 0 && (text[begin - 1] == ' ' || text[begin - 1] == '\t'))
        --begin;
    std::string source = text.substr(begin, end - begin);
    std::erase(source, '\r');
    if (!source.ends_with('\n'))
        source += '\n';
    return source;
}

MethodText MethodReader::read(const Method& method) {
    MethodText text{.source = m_after.read_source(method.location)};
    if (method.before) {
        text.old_source = m_before.read_source(method.before);
        text.edits = diff_lines(text.old_source, text.source);
    } else if (method.status == ChangeStatus::added) {
        const auto lines = std::ranges::count(text.source, '\n');
        text.edits.push_back({.new_count = static_cast<std::uint32_t>(lines)});
    }
    return text;
}

} // namespace whichtests
