#include "recording/shared_state.h"

#include "util/sorted.h"

#include <format>
#include <map>

namespace whichtests {
namespace {

/// Represents a set of writers by one scope that uses them. Keys with equal writers share that scope.
class WriterSets {
public:
    explicit WriterSets(Recording& recording) : m_recording(recording) {}

    /// Replaces the non-empty `writers` by the one scope that represents them, and returns it.
    ScopeIndex collapse_writers(std::vector<ScopeIndex>& writers) {
        sort_distinct(writers);
        if (writers.size() > 1) {
            const auto [entry, is_new] = m_scopes.try_emplace(writers);
            if (is_new) {
                entry->second = m_recording.add_scope("shared state");
                m_recording.scopes[entry->second].uses = writers;
            }
            writers = {entry->second};
        }
        return writers.front();
    }

private:
    Recording& m_recording;
    std::map<std::vector<ScopeIndex>, ScopeIndex> m_scopes;
};

struct StateHistory {
    std::vector<ScopeIndex> earlier_writers{};
    std::vector<ScopeIndex> all_writers{};
    ScopeIndex writer_process = 0;
    bool has_several_writer_processes = false;
};

} // namespace

void link_state_readers(Recording& recording) {
    std::unordered_map<std::string, StateHistory> histories;
    const auto get_history = [&](const StateAccess& access) -> StateHistory& {
        return histories[access.key.starts_with("file:/") ? access.key
                                                          : std::format("{} {}", access.process, access.key)];
    };
    for (const StateAccess& access : recording.state_accesses) {
        if (!access.is_write)
            continue;
        StateHistory& history = get_history(access);
        history.has_several_writer_processes |=
            !history.all_writers.empty() && history.writer_process != access.process;
        history.writer_process = access.process;
        history.all_writers.push_back(access.scope);
    }
    WriterSets writer_sets(recording);
    for (const StateAccess& access : recording.state_accesses) {
        StateHistory& history = get_history(access);
        const bool is_ordered = !history.has_several_writer_processes && history.writer_process == access.process;
        auto& writers = is_ordered ? history.earlier_writers : history.all_writers;
        if (access.is_write)
            history.earlier_writers.push_back(access.scope);
        else if (!writers.empty() && writer_sets.collapse_writers(writers) != access.scope)
            recording.scopes[access.scope].uses.push_back(writers.front());
    }
}

} // namespace whichtests
