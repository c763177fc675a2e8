#include "cli/command.h"

#include "workspace/workspace.h"

namespace whichtests {

std::optional<std::string> Arguments::value(std::string_view option) const {
    const std::vector<std::string> given = values(option);
    return given.empty() ? std::nullopt : std::optional(given.back());
}

std::vector<std::string> Arguments::values(std::string_view option) const {
    const auto given = options.find(option);
    return given == options.end() ? std::vector<std::string>() : given->second;
}

std::size_t Arguments::count(std::string_view option, std::size_t fallback) const {
    const std::optional<std::string> text = value(option);
    return text ? std::stoull(*text, nullptr, 10) : fallback;
}

Session::Session(Arguments given, Terminal output) : arguments(std::move(given)), terminal(output) {}

Session::~Session() = default;

Workspace& Session::workspace() {
    if (!m_workspace) {
        const std::string store =
            arguments.value("--store").value_or(get_environment_variable("WHICHTESTS_STORE").value_or(""));
        m_workspace = std::make_unique<Workspace>(".", store, terminal.progress());
    }
    return *m_workspace;
}

} // namespace whichtests
