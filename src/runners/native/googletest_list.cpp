#include "runners/native/googletest_list.h"

#include "formats/test_name.h"
#include "util/files.h"
#include "util/json_value.h"
#include "util/paths.h"

#include <unordered_map>

namespace whichtests {

std::optional<std::vector<ListedGoogleTest>> list_google_tests(const Plan& plan) {
    const std::string list = join_path(plan.scratch_directory, "googletest-list.json");
    // The prefix keeps this extra start out of the user's coverage files.
    Invocation listing{.arguments = plan.command,
                       .variables = {{"GCOV_PREFIX", join_path(plan.scratch_directory, "listing")}}};
    listing.arguments.insert(listing.arguments.end(), {"--gtest_list_tests", "--gtest_output=json:" + list});
    run_captured(listing);
    const auto document = JsonValue::parse(read_file_if_present(list).value_or(""));
    if (!document)
        return std::nullopt;

    std::vector<ListedGoogleTest> tests;
    std::unordered_map<std::string, std::size_t> positions;
    for (const JsonValue& suite : (*document)["testsuites"].items()) {
        for (const JsonValue& test : suite["testsuite"].items()) {
            std::string name = suite["name"].text() + "." + test["name"].text();
            const auto [entry, is_new] = positions.try_emplace(get_googletest_id(name), tests.size());
            if (is_new)
                tests.push_back(
                    {entry->first, test["file"].text(), static_cast<std::uint32_t>(test["line"].integer())});
            tests[entry->second].cases.push_back(std::move(name));
        }
    }
    return tests;
}

} // namespace whichtests
