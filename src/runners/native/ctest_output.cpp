#include "runners/native/ctest_output.h"

#include "util/json_value.h"
#include "util/regex.h"
#include "util/text.h"

#include <unordered_map>

namespace whichtests {
namespace {

void append_json_texts(std::vector<std::string>& texts, const JsonValue& list) {
    for (const JsonValue& item : list.items())
        texts.push_back(item.text());
}

Outcome parse_ctest_outcome(std::string_view status) {
    if (status.starts_with("Passed"))
        return Outcome::passed;
    return status.starts_with("***Skipped") || status.starts_with("***Not Run (Disabled)") ? Outcome::skipped
                                                                                           : Outcome::failed;
}

class CTestLogReader {
public:
    void parse_line(std::string_view line) {
        static const Regex start(R"(^ +Start +(\d+): (.*)$)");
        static const Regex result(R"(^(?: *\d+/\d+)? +Test +#(\d+): (.*)$)");
        if (m_awaiting_status) {
            parse_status(line);
        } else if (const auto started = start.find_first_match(line); !started.empty()) {
            m_running[started[1]] = m_attempts.size();
            m_attempts.push_back({.name = started[2]});
        } else if (const auto ended = result.find_first_match(line); !ended.empty() && m_running.contains(ended[1])) {
            const std::string& name = m_attempts[m_running[ended[1]]].name;
            if (!ended[2].starts_with(name))
                return;
            m_awaiting_status = m_running.extract(ended[1]).mapped();
            parse_status(std::string_view(ended[2]).substr(name.size()));
        }
    }

    std::vector<CTestAttempt> finish() { return std::move(m_attempts); }

private:
    /// The status follows a row of dots, or is on a later line.
    void parse_status(std::string_view text) {
        static const Regex duration(R"(([\d.]+) sec$)");
        const auto seconds = duration.find_first_match(text);
        if (seconds.empty())
            return;
        CTestAttempt& attempt = m_attempts[*m_awaiting_status];
        attempt.outcome = parse_ctest_outcome(text.substr(text.find_first_not_of(". ")));
        attempt.seconds = parse_number(seconds[1]).value_or(0);
        m_awaiting_status.reset();
    }

    std::vector<CTestAttempt> m_attempts;
    std::unordered_map<std::string, std::size_t> m_running; ///< By CTest's number.
    std::optional<std::size_t> m_awaiting_status;
};

} // namespace

std::vector<ListedCTest> decode_ctest_list(std::string_view json) {
    std::vector<ListedCTest> tests;
    const auto document = JsonValue::parse(json.substr(std::min(json.find('{'), json.size())));
    for (const JsonValue& entry : document ? (*document)["tests"].items() : std::vector<JsonValue>{}) {
        ListedCTest& test = tests.emplace_back();
        test.name = entry["name"].text();
        append_json_texts(test.command, entry["command"]);
        for (const JsonValue& property : entry["properties"].items()) {
            const std::string name = property["name"].text();
            if (name == "WORKING_DIRECTORY")
                test.working_directory = property["value"].text();
            else if (name == "FIXTURES_REQUIRED")
                append_json_texts(test.required_fixtures, property["value"]);
            else if (name == "FIXTURES_SETUP" || name == "FIXTURES_CLEANUP")
                append_json_texts(test.provided_fixtures, property["value"]);
            else if (name == "DEPENDS")
                append_json_texts(test.runs_after, property["value"]);
        }
    }
    return tests;
}

std::vector<CTestAttempt> decode_ctest_log(std::string_view text) {
    CTestLogReader reader;
    for (const std::string_view line : split_lines(text))
        if (contains(line, "Start") || contains(line, "Test") || line.ends_with(" sec"))
            reader.parse_line(line);
    return reader.finish();
}

} // namespace whichtests
