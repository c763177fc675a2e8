#include "gaps/accepted.h"

#include "syntax/parse.h"
#include "util/encoding.h"
#include "util/error.h"
#include "util/file_lock.h"
#include "util/files.h"
#include "util/json_value.h"
#include "util/json_writer.h"
#include "util/paths.h"
#include "util/text.h"

#include <format>

#include <algorithm>

namespace whichtests {
namespace {

struct AcceptedGap {
    std::string path;
    std::string method; ///< With the signature, where there is one.
    std::string fingerprint;
    std::string syntax_version; ///< Of the parser that computed `fingerprint`; empty for release 0.1.0.
    std::string reason;
    ObservedRevision revision;
    std::string line; ///< As written, so that keys which people add survive.
};

std::string format_method_name(const Unit& unit) {
    return to_valid_utf8(unit.signature.empty() ? unit.name : unit.name + "(" + unit.signature + ")");
}

AcceptedGap parse_accepted_gap(std::string_view line, std::size_t line_number) {
    const JsonValue json = JsonValue::parse(line).value_or(JsonValue());
    AcceptedGap gap{.path = json["path"].text(),
                    .method = json["method"].text(),
                    .fingerprint = json["fingerprint"].text(),
                    .syntax_version = json["syntax"].text(),
                    .reason = json["reason"].text(),
                    .revision = {.commit = ObjectId::from_hex(json["commit"].text()).value_or(ObjectId{}),
                                 .commit_time = json["commit_time"].integer(),
                                 .edited = true},
                    .line = std::string(line)};
    if (gap.path.empty() || gap.method.empty() || gap.fingerprint.empty() || trim(gap.reason).empty())
        throw Error(std::format("{}:{}: this is not a JSON object with a path, method, fingerprint and reason",
                                accepted_gaps_file, line_number),
                    "Fix or delete the line. `whichtests gaps accept` writes such lines.");
    return gap;
}

std::vector<AcceptedGap> parse_accepted_gaps(std::string_view text) {
    std::vector<AcceptedGap> gaps;
    std::size_t line_number = 0;
    for (const std::string_view line : split_lines(text)) {
        ++line_number;
        if (!trim(line).empty())
            gaps.push_back(parse_accepted_gap(to_valid_utf8(trim(line)), line_number));
    }
    return gaps;
}

std::string read_accepted_gaps_text(const Snapshot& snapshot) {
    const auto file = snapshot.find(accepted_gaps_file);
    return file ? snapshot.text(*file).value_or("") : "";
}

/// Null if `snapshot` has no method with the path and name of `gap`.
const Unit* find_method(const Snapshot& snapshot, const AcceptedGap& gap) {
    const auto file = snapshot.find(gap.path);
    if (const OutlinePtr outline = file ? snapshot.version(*file)->outline : nullptr)
        for (const Unit& unit : outline->units)
            if (format_method_name(unit) == gap.method)
                return &unit;
    return nullptr;
}

/// Translates the fingerprint of an entry that another parser wrote.
class FingerprintTranslator {
public:
    FingerprintTranslator(Workspace& workspace, const ObjectId& head) : m_workspace(workspace), m_head(head) {}

    /// Whether `function` is as it was in the commit that added the line of `gap`.
    bool matches(const AcceptedGap& gap, const Unit& function) {
        if (gap.syntax_version == to_hex(get_syntax_version()) || m_head.is_none())
            return false;
        if (!m_commits_by_line)
            read_log();
        const auto commit = m_commits_by_line->find(gap.line);
        // The first commit of a shallow clone seems to add every line.
        if (commit == m_commits_by_line->end() || m_workspace.repository().commit(commit->second).shallow)
            return false;
        const Unit* accepted = find_method(m_workspace.snapshot(commit->second), gap);
        return accepted != nullptr && accepted->fingerprint == function.fingerprint;
    }

private:
    void read_log() {
        m_commits_by_line.emplace();
        const std::string log = m_workspace.repository().run_git(
            {"log", "--format=%H", "--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv",
             "--no-show-signature", m_head.hex(), "--", std::string(accepted_gaps_file)});
        ObjectId commit;
        for (const std::string_view line : split_lines(log)) {
            commit = ObjectId::from_hex(line).value_or(commit);
            if (line.starts_with("+{")) // Newest first, so the oldest commit remains.
                (*m_commits_by_line)[std::string(trim(line.substr(1)))] = commit;
        }
    }

    Workspace& m_workspace;
    ObjectId m_head;
    std::optional<std::map<std::string, ObjectId>> m_commits_by_line;
};

AcceptedGap make_accepted_gap(const Method& method, const std::string& reason, const Commit& head) {
    JsonWriter json;
    json.object([&] {
        json.field("path", method.location.path());
        json.field("method", format_method_name(method.unit()));
        json.field("reason", reason);
        json.field("fingerprint", to_hex(method.unit().fingerprint));
        json.field("syntax", to_hex(get_syntax_version()));
        json.field("commit", head.id.hex());
        json.field("commit_time", head.time);
    });
    return parse_accepted_gap(json.text(), 0);
}

} // namespace

void apply_accepted_gaps(Workspace& workspace, const Range& range, Timeline& timeline, GapAnalysis& analysis) {
    std::multimap<std::string, AcceptedGap> by_method;
    for (const AcceptedGap& gap : parse_accepted_gaps(read_accepted_gaps_text(*range.after)))
        by_method.emplace(gap.method, gap);
    FingerprintTranslator translator(workspace, range.head);
    for (Method& method : analysis.methods) {
        if (by_method.empty() || !method.is_gap())
            continue;
        const auto [first, last] = by_method.equal_range(format_method_name(method.unit()));
        for (const AcceptedGap& gap : std::ranges::subrange(first, last) | std::views::values) {
            // An entry follows its method to another file, but does not cover a copy.
            if (gap.path != to_valid_utf8(method.location.path()) && find_method(*range.after, gap) != nullptr)
                continue;
            if ((gap.fingerprint == to_hex(method.unit().fingerprint) || translator.matches(gap, method.unit())) &&
                timeline.check_validity(gap.revision, method.location) != Validity::superseded)
                method.accepted = gap.reason;
        }
    }
}

void accept_gaps(Workspace& workspace, const std::vector<const Method*>& methods, const std::string& reason) {
    const Repository& repository = workspace.repository();
    const auto head = repository.head();
    const Commit commit = head ? repository.commit(*head) : Commit();
    const std::string path = join_path(repository.root(), accepted_gaps_file);
    make_directories(workspace.store_directory());
    const FileLock lock(join_path(workspace.store_directory(), "accept.lock"));

    std::vector<AcceptedGap> gaps = parse_accepted_gaps(decode_text(read_file_if_present(path).value_or("")));
    std::vector<std::string> lines;
    for (const Method* method : methods) {
        const AcceptedGap entry = make_accepted_gap(*method, reason, commit);
        std::erase_if(gaps,
                      [&](const AcceptedGap& old) { return old.path == entry.path && old.method == entry.method; });
        lines.push_back(entry.line);
    }
    for (const AcceptedGap& gap : gaps)
        lines.push_back(gap.line);
    std::ranges::sort(lines);
    write_file(path, join(lines, "\n") + "\n");
}

} // namespace whichtests
