#pragma once

#include "model/run.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

/// The inputs of selection.
namespace whichtests {

/// The identity of one command's tests, with the fields of RunInfo.
struct Suite {
    std::string runner{};
    std::string directory{};
    SuiteEnvironment environment{};
    std::vector<std::string> languages{};
    Hash filter = 0;
};

/// The files under test, and what their snapshot cannot tell. Without a `differs` function, nothing differs.
struct TestedTree {
    const Snapshot* files = nullptr;
    /// Whether the file is committed, and so is no build artifact, whatever its path.
    std::function<bool(std::string_view path)> is_committed{};
    /// Whether a file that git ignores differs from this version of it.
    std::function<bool(const FileEntry&)> ignored_file_differs{};
    std::function<bool(const EnvironmentInput&)> environment_input_differs{};
};

enum class Order : std::uint8_t {
    likely,   ///< The highest probability of a failure per second.
    greedy,   ///< The most changed code not yet executed per second.
    shortest, ///< The shortest duration.
};

struct Budget {
    double amount = 0;
    bool is_percentage = false; ///< Of the whole suite's duration; otherwise seconds.
};

struct Shard {
    std::size_t number = 1; ///< From 1.
    std::size_t count = 1;
};

struct SelectionRequest {
    /// With a base, the tests that the change from there can affect, whether or not they have passed since.
    const Snapshot* base = nullptr;
    std::optional<Suite> suite{};
    bool everything = false;
    std::vector<std::string> always{}; ///< Wildcard patterns for ids.
    Order order = Order::likely;
    std::optional<Budget> budget{};
    Shard shard{};
};

} // namespace whichtests
