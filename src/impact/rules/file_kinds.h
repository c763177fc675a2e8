#pragma once

#include "model/language_traits.h"

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace whichtests {

/// What a file is to the tests.
enum class FileKind : std::uint8_t {
    build_artifact, ///< Uncommitted output of a build, a coverage tool or an editor.
    documentation,  ///< For people, or for tools that have no part in testing.
    manifest,       ///< Defines a module and its dependencies.
    build,          ///< A lock file, or the settings of a compiler or a runner.
    data,           ///< In a format that programs read at run time.
    other,          ///< Source code, or a file that a build may turn into code.
};

struct FileClass {
    FileKind kind = FileKind::other;
    Family family = Family::none; ///< For a manifest or build file of one language.

    bool is_build_input() const { return kind == FileKind::manifest || kind == FileKind::build; }
};

/// Classifies files by their paths, each once.
class FileClassifier {
public:
    explicit FileClassifier(std::function<bool(std::string_view)> is_committed)
        : m_is_committed(std::move(is_committed)) {}

    FileClass classify(const std::string& path) const;
    /// The same as asking classify(), but quick enough for every file of a tree.
    bool is_manifest(const std::string& path) const;
    /// Whether it is data in a text format, in which a framework can find the names of types and methods.
    bool may_name_code(const std::string& path) const;

private:
    std::function<bool(std::string_view)> m_is_committed;
    mutable std::unordered_map<std::string, FileClass> m_classes;
};

/// Whether it is in a directory of test data, where neither a README nor a pom has its usual meaning.
bool is_test_data(std::string_view path);
/// Whether its name suggests settings that a build or a framework reads before any test starts.
bool is_configuration_file(std::string_view path);

} // namespace whichtests
