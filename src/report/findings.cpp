#include "report/findings.h"

#include "util/text.h"

#include <format>

#include <algorithm>
#include <unordered_set>

namespace whichtests {
namespace {

Finding make_gap_finding(const Method& method) {
    const std::string author = method.author.empty() ? "" : " by " + method.author;
    const std::string tickets = method.tickets.empty() ? "" : " (" + join(method.tickets, ", ") + ")";
    return {&gap_rule, method.location.path(), method.unit().line, method.unit().end_line,
            std::format("{} was {}{}{} and is untested: {}.", method.unit().name, get_name(method.status), author,
                        tickets, get_explanation(method.cause))};
}

Finding make_lines_finding(const Method& method) {
    return {&lines_rule, method.location.path(), method.unexecuted_lines.front(), method.unexecuted_lines.back(),
            std::format("Tests executed {}, but not its changed {}.", method.unit().name,
                        format_line_ranges(method.unexecuted_lines))};
}

} // namespace

std::vector<Finding> list_findings(const GapAnalysis& analysis) {
    std::vector<Finding> findings;
    std::unordered_set<Hash> taken;
    for (const Method& method : analysis.methods) {
        if (!method.is_gap() && method.unexecuted_lines.empty())
            continue;
        Finding finding = method.is_gap() ? make_gap_finding(method) : make_lines_finding(method);
        Hash identity = hash_bytes(
            join({std::string(finding.rule->id), finding.path, method.unit().name, method.unit().signature}, "\n"));
        while (!taken.insert(identity).second)
            identity = mix(identity, 1);
        finding.fingerprint = to_hex(identity);
        findings.push_back(std::move(finding));
    }
    for (const UnanalyzedCode& code : analysis.unanalyzed)
        findings.push_back({&unanalyzed_rule, code.path, code.line, code.end_line, code.describe(),
                            to_hex(hash_bytes(code.path, hash_bytes(unanalyzed_rule.id)))});
    std::stable_partition(findings.begin(), findings.end(),
                          [](const Finding& finding) { return finding.is_warning(); });
    return findings;
}

std::string format_line_ranges(const std::vector<std::uint32_t>& lines) {
    std::vector<std::string> spans;
    for (std::size_t first = 0; first < lines.size();) {
        std::size_t last = first;
        while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1)
            ++last;
        spans.push_back(first == last ? std::to_string(lines[first]) : std::format("{}-{}", lines[first], lines[last]));
        first = last + 1;
    }
    return (lines.size() == 1 ? "line " : "lines ") + join(spans, ", ");
}

} // namespace whichtests
