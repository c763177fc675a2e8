#include "impact/rules/file_kinds.h"

#include "model/language_traits.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <array>

namespace whichtests {
namespace {

/// Wildcard patterns in lower case, separated by spaces.
bool matches_any(std::string_view patterns, std::string_view name) {
    while (!patterns.empty()) {
        const std::string_view pattern = patterns.substr(0, patterns.find(' '));
        if (matches_wildcard(pattern, name))
            return true;
        patterns.remove_prefix(std::min(patterns.size(), pattern.size() + 1));
    }
    return false;
}

bool is_in_any_directory(std::string_view directories, std::string_view path) {
    const std::vector<std::string_view> segments = split(get_parent_directory(path), '/');
    return std::ranges::any_of(segments, [&](std::string_view segment) { return matches_any(directories, segment); });
}

constexpr std::string_view artifact_names =
    ".coverage .coverage.* coverage.xml coverage*.json coverage.out cover.out lcov.info coverage.info *.lcov "
    "clover.xml cobertura*.xml jacoco*.xml junit*.xml test-results.xml *.exec *.trx *.gcda *.gcno *.gcov *.profraw "
    "*.profdata *.pyc *.class *.o *.log *.orig *.rej *.bak *.swp *~ *.tsbuildinfo .ds_store .testmondata* nohup.out";
constexpr std::string_view artifact_directories =
    "__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv htmlcov lcov-report .nyc_output "
    "node_modules .gradle .ekstazi surefire-reports failsafe-reports maven-status cmakefiles *.egg-info";
constexpr std::string_view output_directories = "target build out dist coverage";

constexpr std::string_view documentation_stems =
    "readme license licence license-* copying notice authors contributors changelog "
    "changes history news release-notes todo codeowners";
constexpr std::string_view documentation_names =
    "*.md *.markdown *.rst *.adoc changes.xml citation.cff .mailmap .gitignore .gitattributes .git-blame-ignore-revs "
    ".editorconfig .dockerignore .npmignore .whichtests* .pre-commit-* .readthedocs.* .asf.yaml .travis.yml "
    ".gitlab-ci.yml jenkinsfile *codecov.y*ml renovate.json .clang-* .prettier* .eslint* .flake8 *ruff.toml mypy.ini "
    "mkdocs.yml";
constexpr std::string_view documentation_directories =
    "doc docs site changes changelog.d .github .changeset .circleci .idea .vscode .devcontainer";

constexpr std::string_view text_data_names =
    "*.json *.jsonl *.json5 *.xml *.yaml *.yml *.toml *.ini *.cfg *.conf *.properties *.txt *.csv *.tsv *.html *.htm "
    "*.j2 *.jinja* *.mustache *.hbs *.ftl *.vm *.tmpl *.feature *.snap *.sql";
constexpr std::string_view binary_data_names =
    "*.png *.jpg *.jpeg *.gif *.svg *.ico *.pdf *.zip *.gz *.tar *.dat *.bin *.db *.sqlite *.pem *.golden *.mo *.css";

bool is_build_output(std::string_view lower_path) {
    // A package may be called `build` too, so the directory must come before any `src` or `tests`.
    for (const std::string_view segment : split(get_parent_directory(lower_path), '/')) {
        if (matches_any("src lib test tests", segment))
            return false;
        if (matches_any(output_directories, segment))
            return true;
    }
    return false;
}

bool is_artifact(std::string_view lower_path) {
    return is_in_any_directory(artifact_directories, lower_path) || is_build_output(lower_path) ||
           (!is_test_data(lower_path) && matches_any(artifact_names, get_file_name(lower_path)));
}

FileClass classify_source_path(std::string_view lower_path) {
    const std::string_view name = get_file_name(lower_path);
    const bool is_data = is_test_data(lower_path);
    const bool is_in_documentation = !is_data && is_in_any_directory(documentation_directories, lower_path);
    const auto classify_for = [&](const LanguageTraits& traits) -> FileClass {
        if (traits.manifest_files.matches(name))
            return {FileKind::manifest, traits.family};
        const bool is_build_file = (!is_in_documentation && traits.build_files.matches(name)) ||
                                   traits.build_directories.has(get_file_name(get_parent_directory(lower_path)));
        return {is_build_file ? FileKind::build : FileKind::other, traits.family};
    };
    if (const FileClass common = classify_for(get_combined_traits()); common.is_build_input()) {
        for (const LanguageTraits& traits : get_languages())
            if (const FileClass own = classify_for(traits); own.kind == common.kind)
                return own;
        return common;
    }
    const bool is_plain_text = get_extension(name).empty() || get_extension(name) == ".txt";
    if (is_in_documentation || (!is_data && (matches_any(documentation_names, name) ||
                                             (is_plain_text && matches_any(documentation_stems, get_stem(name))))))
        return {FileKind::documentation};
    const bool is_known_format = matches_any(text_data_names, name) || matches_any(binary_data_names, name);
    return {is_data || is_known_format ? FileKind::data : FileKind::other};
}

} // namespace

FileClass FileClassifier::classify(const std::string& path) const {
    const auto [known, is_new] = m_classes.try_emplace(path);
    if (is_new) {
        const std::string lower_path = to_lower_case(path);
        const bool is_output = is_artifact(lower_path) && !(m_is_committed && m_is_committed(path));
        known->second = is_output ? FileClass{FileKind::build_artifact} : classify_source_path(lower_path);
    }
    return known->second;
}

bool FileClassifier::is_manifest(const std::string& path) const {
    return get_combined_traits().manifest_files.matches(to_lower_case(get_file_name(path))) &&
           classify(path).kind == FileKind::manifest;
}

bool FileClassifier::may_name_code(const std::string& path) const {
    const std::string name = to_lower_case(get_file_name(path));
    if ((!matches_any(text_data_names, name) && !path.contains("META-INF/")) || name.contains("lock"))
        return false;
    const FileKind kind = classify(path).kind;
    return kind != FileKind::build_artifact && kind != FileKind::documentation;
}

bool is_test_data(std::string_view path) {
    return !path.starts_with("doc") &&
           is_in_any_directory("resources testdata test-data test_data fixtures __fixtures__ templates", path);
}

bool is_configuration_file(std::string_view path) {
    return matches_any(".* *config* *.properties application* log*", get_file_name(path)) ||
           is_in_any_directory("META-INF mockito-extensions", path);
}

} // namespace whichtests
