#include "recording/shared_state.h"

#include <doctest/doctest.h>

#include <random>

namespace whichtests {
namespace {

/// Returns the scopes below `scope_count` that `scope` uses, directly or through added scopes.
std::set<ScopeIndex> collect_writers(const Recording& recording, ScopeIndex scope, ScopeIndex scope_count) {
    std::set<ScopeIndex> writers;
    for (const ScopeIndex used : recording.scopes[scope].uses)
        writers.insert_range(used < scope_count ? std::set{used} : collect_writers(recording, used, scope_count));
    return writers;
}

TEST_CASE("a reader uses exactly the earlier writers of its key in its process") {
    constexpr ScopeIndex scope_count = 8;
    for (unsigned seed = 0; seed < 300; ++seed) {
        std::mt19937 random_generator(seed);
        const auto draw = [&](unsigned limit) { return static_cast<ScopeIndex>(random_generator() % limit); };
        Recording recording;
        recording.scopes.resize(scope_count);
        std::vector<std::set<ScopeIndex>> expected(scope_count);
        for (int index = 0; index < 20; ++index) {
            const StateAccess access{draw(2), draw(scope_count), std::to_string(draw(3)), draw(2) == 0};
            for (const StateAccess& earlier : recording.state_accesses)
                if (!access.is_write && earlier.is_write && earlier.key == access.key &&
                    earlier.process == access.process)
                    expected[access.scope].insert(earlier.scope);
            recording.state_accesses.push_back(access);
        }
        link_state_readers(recording);
        for (ScopeIndex scope = 0; scope < scope_count; ++scope) {
            auto actual = collect_writers(recording, scope, scope_count);
            actual.erase(scope);
            expected[scope].erase(scope);
            CHECK(actual == expected[scope]);
        }
    }
}

TEST_CASE("a reader of a file uses its writers in other processes, whatever the order of their events") {
    Recording recording;
    recording.scopes.resize(4);
    recording.state_accesses = {{0, 2, "file:/a", false}, {1, 3, "file:/a", true}};
    link_state_readers(recording);
    CHECK(recording.scopes[2].uses == std::vector<ScopeIndex>{3});
}

TEST_CASE("the number of uses is linear in the number of accesses") {
    constexpr ScopeIndex scope_count = 2000;
    Recording recording;
    recording.scopes.resize(scope_count);
    for (ScopeIndex scope = 0; scope < scope_count; ++scope)
        for (const bool is_write : {false, true})
            recording.state_accesses.push_back({0, scope, "counter", is_write});
    link_state_readers(recording);
    std::size_t use_count = 0;
    for (const RecordedScope& scope : recording.scopes)
        use_count += scope.uses.size();
    CHECK(use_count <= 3 * scope_count);
}

} // namespace
} // namespace whichtests
