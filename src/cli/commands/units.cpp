#include "cli/command.h"
#include "cli/output.h"
#include "model/unit_names.h"
#include "syntax/parse.h"
#include "util/encoding.h"
#include "util/error.h"
#include "util/files.h"
#include "util/text.h"

#include <format>

namespace whichtests {
namespace {

FilePtr read_source_file(const std::string& path) {
    const std::string_view language = detect_language(path);
    if (language.empty())
        throw Error(
            std::format("{} is in no language that whichtests reads", path),
            std::format("Name a file with one of these extensions: {:n:s}.", get_combined_traits().extensions.words()));
    FileVersion file;
    file.path = path;
    file.outline = std::make_shared<Outline>(parse_outline(language, decode_text(read_file(path))));
    return std::make_shared<FileVersion>(std::move(file));
}

std::vector<std::string> get_flag_names(const Unit& unit) {
    std::vector<std::string> names;
    for (const auto& [flag, name] : unit_flag_names)
        if (unit.has(flag))
            names.emplace_back(name);
    return names;
}

void write_units(JsonWriter& json, const FilePtr& file) {
    const Outline& outline = *file->outline;
    json.field("path", file->path);
    json.field("language", outline.language);
    json.field("generated", outline.generated);
    if (!outline.problem.empty())
        json.field("problem", outline.problem);
    json.objects("units", outline.units, [&](const Unit& unit) {
        write_unit(json, {file, static_cast<std::int32_t>(&unit - outline.units.data())});
        json.field("form", get_name(unit.kind));
        json.field("signature", unit.signature);
        json.field("traits", get_flag_names(unit));
        json.field("fingerprint", to_hex(unit.fingerprint));
    });
}

void print_units(const Terminal& terminal, const FileVersion& file) {
    const Outline& outline = *file.outline;
    terminal.line({{file.path, Style::bold},
                   std::format(": {} in {}", format_count(outline.units.size(), "unit"), outline.language)});
    if (!outline.problem.empty())
        terminal.line({{std::format("  Any edit changes {}: {}",
                                    outline.is_opaque() ? "the whole file" : "an unparsed unit", outline.problem),
                        Style::warning}});
    std::vector<std::vector<Span>> rows;
    rows.reserve(outline.units.size());
    for (const Unit& unit : outline.units)
        rows.push_back({{std::format("{}-{}", unit.line, unit.end_line), Style::dim},
                        std::string(get_name(unit.kind)),
                        unit.signature.empty() ? unit.name : std::format("{}({})", unit.name, unit.signature),
                        {join(get_flag_names(unit), " "), Style::dim}});
    terminal.table(rows);
}

int run_units(Session& session) {
    const std::vector<std::string>& paths = session.arguments.operands;
    if (paths.empty())
        throw Error("no file was named", "Run `whichtests units FILE...`.");
    if (session.arguments.format == "text") {
        for (const std::string& path : paths)
            print_units(session.terminal, *read_source_file(path));
        return 0;
    }
    print_json(session.terminal, [&](JsonWriter& json) {
        json.objects("files", paths, [&](const std::string& path) { write_units(json, read_source_file(path)); });
    });
    return 0;
}

Command describe_units() {
    return {.name = "units",
            .position = 79,
            .summary = "The functions, tests and declarations that whichtests sees in source files",
            .operands = "FILE...",
            .run = run_units};
}

const Registered<Command> units_registration(describe_units);

} // namespace
} // namespace whichtests
