#include "recording/recording.h"

#include <algorithm>
#include <format>

namespace whichtests {

void RecordedTest::add_result(Outcome result, double duration_seconds) {
    ++end_count;
    seconds += std::max(0.0, duration_seconds);
    if (outcome != Outcome::failed && result != Outcome::skipped)
        outcome = result;
}

ScopeIndex Recording::add_scope(std::string label) {
    scopes.push_back({.label = std::move(label)});
    return static_cast<ScopeIndex>(scopes.size() - 1);
}

ScopeIndex Recording::intern_scope(const std::string& name) {
    const auto [entry, is_new] = m_scope_indexes.try_emplace(name);
    if (is_new)
        entry->second = add_scope(name.starts_with("test:") ? "" : name);
    return entry->second;
}

LocationIndex Recording::intern_location(CodeLocation location) {
    const auto key = std::format("{}\n{}\n{}\n{}\n{}", location.path, location.line, location.column.value_or(0),
                                 location.name, location.hint);
    const auto [entry, is_new] = m_location_indexes.try_emplace(key, locations.size());
    if (is_new)
        locations.push_back(std::move(location));
    return entry->second;
}

RecordedTest& Recording::get_test(const std::string& id) {
    const auto [entry, is_new] = m_test_indexes.try_emplace(id, tests.size());
    if (is_new)
        tests.push_back({.id = id, .scope = intern_scope("test:" + id)});
    return tests[entry->second];
}

} // namespace whichtests
