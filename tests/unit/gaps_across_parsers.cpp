#include "gaps/analysis.h"
#include "store/run_objects.h"
#include "syntax/parse.h"
#include "util/files.h"

#include <doctest/doctest.h>

namespace whichtests {
namespace {

constexpr std::string_view recorded_source = "def kept():\n    return 1\ndef edited():\n    return 2\n"
                                             "def unexecuted():\n    return 3\n";

/// Stands for another release's parser: its hashes differ, and it finds an extra unit before the others.
class OtherParser final : public ContentSource {
public:
    std::vector<OutlinePtr> outlines(std::span<const FileEntry* const> /*files*/) override {
        Outline outline = parse_outline("python", recorded_source);
        for (Unit& unit : outline.units)
            unit.fingerprint = unit.shape = unit.header = unit.line;
        outline.units.emplace(outline.units.begin())->kind = UnitKind::statement;
        return {std::make_shared<const Outline>(std::move(outline))};
    }
    std::optional<std::string> text(const FileEntry& /*file*/) override { return std::nullopt; }
};

TEST_CASE("a run of another parser closes the gaps of unchanged functions") {
    const TemporaryDirectory directory;
    const std::string path = directory.path() + "/shop.py";
    write_file(path, recorded_source);
    REQUIRE(run_captured({{"git", "init", "--quiet", directory.path()}}).status == 0);
    {
        Workspace workspace(directory.path(), "", [](auto...) {});
        workspace.repository().run_git({"add", "shop.py"});
        const Snapshot executed(workspace.working_tree().files(), std::make_shared<OtherParser>(), workspace.roles());
        const Run run{.info = {.stage = "unit", .runner = "pytest", .edited = true},
                      .dependency_sets = {{.label = "", .executed = {{FileId{}, 1}, {FileId{}, 2}}}}};
        store_run(workspace.run_store(), run, executed, get_syntax_version() + 1);
    }
    const auto list_tested = [&] {
        Workspace workspace(directory.path(), "", [](auto...) {});
        std::vector<std::string> names;
        for (const Method& method : analyse_gaps(workspace, resolve_range(workspace, {}), {}).methods)
            if (method.tested())
                names.push_back(method.unit().name);
        return names;
    };
    CHECK(list_tested() == std::vector<std::string>{"kept", "edited"});
    write_file(path, std::string(recorded_source).replace(recorded_source.find('2'), 1, "4"));
    CHECK(list_tested() == std::vector<std::string>{"kept"});
}

} // namespace
} // namespace whichtests
