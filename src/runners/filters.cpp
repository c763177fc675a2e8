#include "command/options.h"
#include "runners/runner.h"
#include "util/paths.h"
#include "util/regex_escape.h"
#include "util/text.h"

#include <format>

#include <algorithm>
#include <unordered_set>

/// The values of `impacted --format` for pytest, jest, vitest, `dotnet test` and cargo-nextest. Each ignores the tests
/// of other languages, and selects a superset where it cannot be exact. With no test, the runner exits with status 0.
namespace whichtests {
namespace {

using FilterTests = const std::vector<PlannedTest>&;

constexpr std::string_view node_extensions = ".js .jsx .cjs .mjs .ts .tsx .cts .mts";

/// Returns the distinct filter terms, in order, of the tests whose file is unknown or has one of `extensions`.
template <class GetTerm>
std::vector<std::string> collect_filter_terms(FilterTests tests, std::string_view extensions, const GetTerm& get_term) {
    std::vector<std::string> terms;
    std::unordered_set<std::string> seen;
    for (const auto& test : tests)
        if (test.file.empty() || is_one_of(get_extension(test.file), extensions))
            if (auto term = get_term(test); seen.insert(term).second)
                terms.push_back(std::move(term));
    return terms;
}

/// An empty term represents a test that the filter cannot name.
bool names_every_test(const std::vector<std::string>& terms) {
    return std::ranges::find(terms, "") == terms.end();
}

/// A filter that is one argument must fit the system's limit for one.
std::string format_single_argument(const std::vector<std::string>& terms, std::string_view before,
                                   std::string_view after, const TestFilter& filter) {
    constexpr std::size_t max_filter_length = 100'000;
    if (terms.empty())
        return filter.nothing;
    const auto text = std::format("{}{}{}", before, join(terms, "|"), after);
    return names_every_test(terms) && text.size() < max_filter_length ? text : filter.everything;
}

std::string format_argument_lines(const std::vector<std::string>& terms, const TestFilter& filter) {
    if (terms.empty())
        return filter.nothing;
    return names_every_test(terms) ? join(terms, "\n") : filter.everything;
}

/// Keeps a runner from parsing `path` as an option or as a file of arguments.
std::string escape_path_argument(const std::string& path) {
    return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

/// Returns "total" for "Shop.CartTest.total(1)" and "cart::tests::total".
std::string get_simple_name(const PlannedTest& test) {
    if (test.id == test.file)
        return "";
    const auto whole = test.name.empty() ? test.id.substr(0, test.id.find('(')) : test.name;
    return whole.substr(whole.find_last_of(".:+#") + 1);
}

TestFilter describe_pytest_filter() {
    // One id that pytest does not know stops the whole run, so a test with an uncertain id is replaced by its file.
    const auto write = [](FilterTests tests) {
        std::unordered_set<std::string> whole_files;
        for (const auto& test : tests)
            if (test.is_guessed || !test.id.starts_with(test.file + "::") || contains(test.id, "\n"))
                whole_files.insert(test.file);
        const auto argument = [&](const PlannedTest& test) {
            return escape_path_argument(test.file.empty() || whole_files.contains(test.file) ? test.file : test.id);
        };
        return format_argument_lines(collect_filter_terms(tests, ".py .rst .txt", argument), describe_pytest_filter());
    };
    return {.name = "pytest", .write = write, .nothing = "--collect-only\n-qq", .everything = "--rootdir="};
}

TestFilter describe_jest_filter() {
    const auto write = [](FilterTests tests) {
        const auto path = [](const PlannedTest& test) { return escape_regex(test.file); };
        return format_single_argument(collect_filter_terms(tests, node_extensions, path), "(^|/)(", ")$",
                                      describe_jest_filter());
    };
    return {.name = "jest", .write = write, .nothing = "--version", .everything = "."};
}

TestFilter describe_vitest_filter() {
    const auto write = [](FilterTests tests) {
        const auto path = [](const PlannedTest& test) { return escape_path_argument(test.file); };
        return format_argument_lines(collect_filter_terms(tests, node_extensions, path), describe_vitest_filter());
    };
    return {.name = "vitest",
            .write = write,
            .nothing = "whichtests-selected-no-test\n--passWithNoTests",
            .everything = "."};
}

TestFilter describe_dotnet_filter() {
    // Frameworks differ in how they write nested classes and arguments, and a test can be inherited: the method's
    // name is what they agree on.
    const auto write = [](FilterTests tests) {
        const auto condition = [](const PlannedTest& test) {
            const auto name = get_simple_name(test);
            const bool is_plain = !name.empty() && name.find_first_of("\\()&|=!~, ") == std::string::npos;
            return is_plain ? "FullyQualifiedName~" + name : "";
        };
        return format_single_argument(collect_filter_terms(tests, ".cs", condition), "", "", describe_dotnet_filter());
    };
    return {.name = "dotnet",
            .write = write,
            .nothing = "FullyQualifiedName=WhichTests.SelectedNoTest",
            .everything = "FullyQualifiedName!=WhichTests.SelectedNoTest"};
}

TestFilter describe_nextest_filter() {
    // A macro such as rstest makes a module of cases out of one function.
    const auto write = [](FilterTests tests) {
        const auto name = [](const PlannedTest& test) {
            return replace_all(escape_regex(get_simple_name(test)), "/", "\\/");
        };
        return format_single_argument(collect_filter_terms(tests, ".rs", name), "test(/(^|::)(", ")(::|$)/)",
                                      describe_nextest_filter());
    };
    return {.name = "nextest", .write = write, .nothing = "none()", .everything = "all()"};
}

const Registered<TestFilter> pytest_filter_registration(describe_pytest_filter);
const Registered<TestFilter> jest_filter_registration(describe_jest_filter);
const Registered<TestFilter> vitest_filter_registration(describe_vitest_filter);
const Registered<TestFilter> dotnet_filter_registration(describe_dotnet_filter);
const Registered<TestFilter> nextest_filter_registration(describe_nextest_filter);

} // namespace
} // namespace whichtests
