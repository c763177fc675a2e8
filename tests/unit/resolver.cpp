#include "symbols/resolver.h"
#include "syntax/parse.h"
#include "util/text.h"

#include <doctest/doctest.h>

#include <format>
#include <map>

namespace whichtests {
namespace {

using SourceFiles = std::map<std::string, std::string>;

class MemoryContents final : public ContentSource {
public:
    explicit MemoryContents(SourceFiles files) : m_files(std::move(files)) {}

    std::vector<OutlinePtr> outlines(std::span<const FileEntry* const> files) override {
        std::vector<OutlinePtr> parsed;
        for (const FileEntry* file : files) {
            const std::string_view language = detect_language(file->path);
            Outline outline = language.empty() ? Outline{} : parse_outline(language, m_files.at(file->path));
            REQUIRE(outline.problem == "");
            for (Unit& unit : outline.units)
                unit.qualifiers = keeps_qualifiers ? unit.qualifiers : std::nullopt;
            parsed.push_back(language.empty() ? nullptr : std::make_shared<const Outline>(std::move(outline)));
        }
        load_count += files.size();
        return parsed;
    }
    std::optional<std::string> text(const FileEntry& file) override { return m_files.at(file.path); }

    bool keeps_qualifiers = true;
    std::size_t load_count = 0;

private:
    SourceFiles m_files;
};

struct Project {
    explicit Project(const SourceFiles& files)
        : contents(std::make_shared<MemoryContents>(files)),
          snapshot(files | std::views::keys | std::views::transform([](const std::string& path) {
                       return FileEntry{path};
                   }) | std::ranges::to<std::vector>(),
                   contents, std::make_shared<RoleClassifier>()) {}

    std::string describe_unit(UnitId id) const {
        return resolver.index.get_path(id.file) + ":" + resolver.index.get_unit(id).name;
    }

    UnitId find_unit(std::string_view own_name) const {
        for (const FileId file : snapshot.file_ids())
            for (UnitId id{file, 0}; id.unit < resolver.index.get_units(file).size(); ++id.unit)
                if (resolver.index.get_unit(id).own_name() == own_name)
                    return id;
        throw std::invalid_argument(std::format("no unit is named {}", own_name));
    }

    /// The grade and the candidates of the last mention of `floor` in the function `user`.
    std::string resolve_floor() const {
        const UnitId user = find_unit("user");
        const auto mentions =
            find_mention_indexes(resolver.index.get_unit(user), make_symbol("floor")) | std::ranges::to<std::vector>();
        REQUIRE(!mentions.empty());
        const Resolution resolution = resolver.resolve_reference(user, mentions.back());
        std::string text = std::array{"external", "possible", "exact"}[std::to_underlying(resolution.grade)];
        for (const UnitId id : resolution.units)
            text += " " + describe_unit(id);
        return text;
    }

    std::shared_ptr<MemoryContents> contents;
    Snapshot snapshot;
    Resolver resolver{snapshot};
};

struct ResolutionCase {
    std::string_view title;
    std::string path;
    std::string source;
    std::string_view expected;
};

void check_resolutions(const SourceFiles& common_files, std::initializer_list<ResolutionCase> cases) {
    for (const ResolutionCase& row : cases) {
        INFO(row.title);
        SourceFiles files = common_files;
        files[row.path] = row.source;
        CHECK(Project(files).resolve_floor() == row.expected);
    }
}

const SourceFiles python_files = {
    {"shop/__init__.py", "from .levels import floor\nfrom . import rooms\n"},
    {"shop/levels.py", "def floor(n): return n\n"},
    {"shop/math.py", "def floor(n): return n\n"},
    {"shop/everything.py", "from shop.levels import *\nfrom shop.everything import *\n"},
    {"shop/rooms.py",
     "class Room:\n def floor(self): return 1\nclass Suite(Room): pass\ndef book() -> Suite: return Suite()\n"},
};

TEST_CASE("Python names resolve through imports, re-exports and receivers") {
    constexpr std::string_view function = "exact shop/levels.py:floor";
    constexpr std::string_view method = "exact shop/rooms.py:Room.floor";
    check_resolutions(
        python_files,
        {
            {"imported name", "a.py", "from shop.levels import floor\ndef user(): floor(1)", function},
            {"relative import", "shop/a.py", "from .levels import floor\ndef user(): floor(1)", function},
            {"import in the function", "a.py", "def user():\n from shop.levels import floor\n floor(1)", function},
            {"submodule", "a.py", "from shop import levels\ndef user(): levels.floor(1)", function},
            {"dotted module", "a.py", "import shop.levels\ndef user(): shop.levels.floor(1)", function},
            {"module alias", "a.py", "import shop.levels as other\ndef user(): other.floor(1)", function},
            {"re-export beside a homonym", "a.py", "import shop\nfloor = 1\ndef user(): shop.floor(1)", function},
            {"cyclic wildcards", "a.py", "from shop.everything import *\ndef user(): floor(1)", function},
            {"own declaration", "a.py", "import shop\nfloor = 1\ndef user(): return floor", "exact a.py:floor"},
            {"library module", "a.py", "import decimal\ndef floor(): pass\ndef user(): decimal.floor(1)", "external"},
            {"library name", "a.py", "from numpy import floor\ndef user(): floor(1)", "external"},
            {"no import", "a.py", "def user(): floor(1)", "external"},
            {"module with a library's name", "shop/a.py", "import math\ndef user(): math.floor(1)",
             "possible shop/math.py:floor"},
            {"library wildcard", "a.py", "from shop.levels import *\nfrom numpy import *\ndef user(): floor(1)",
             "possible shop/levels.py:floor"},
            {"fallback import", "a.py", "from shop import floor\nfrom numpy import floor\ndef user(): floor(1)",
             "possible shop/levels.py:floor"},
            {"method is no bare name", "a.py", "class A:\n def floor(self): pass\n def user(self): floor()",
             "external"},
            {"inherited through self", "a.py",
             "from shop.rooms import Suite\nclass A(Suite):\n def user(self): self.floor()", method},
            {"library supertype first", "a.py",
             "from shop.rooms import Room\nclass A(Thread, Room):\n def user(self): self.floor()",
             "possible shop/rooms.py:Room.floor"},
            {"constructed local", "a.py", "import shop\ndef user():\n room = shop.rooms.Room()\n room.floor()", method},
            {"annotated parameter", "a.py", "from shop.rooms import Room\ndef user(room: Room): room.floor()", method},
            {"result of a call", "a.py", "from shop.rooms import book\ndef user(): book().floor()", method},
            {"reassigned local", "a.py", "from shop.rooms import Room\ndef user():\n x = Room()\n x = g()\n x.floor()",
             "possible"},
            {"untyped parameter", "a.py", "from shop import floor\ndef user(x): x.floor()", "possible"},
            {"result of a library's function", "a.py", "from copy import copy\ndef user(x): copy(x).floor()",
             "possible"},
            {"keyword argument", "a.py", "from shop import floor\ndef user(): g(floor=1)", "possible"},
        });
}

TEST_CASE("Java names resolve through packages, static imports and supertypes") {
    constexpr std::string_view function = "exact shop/Levels.java:Levels.floor";
    constexpr std::string_view method = "exact shop/Room.java:Room.floor";
    check_resolutions(
        {{"shop/Levels.java", "package shop; public class Levels { public static int floor(int n) { return n; } }"},
         {"shop/Room.java",
          "package shop; public class Room { int floor() { return 1; } Room next() { return this; } }"}},
        {
            {"same package", "shop/A.java", "package shop; class A { void user() { Levels.floor(1); } }", function},
            {"imported type", "A.java", "import shop.Levels; class A { void user() { Levels.floor(1); } }", function},
            {"wildcard", "A.java", "import shop.*; class A { void user() { Levels.floor(1); } }", function},
            {"static import", "A.java", "import static shop.Levels.floor; class A { void user() { floor(1); } }",
             function},
            {"static wildcard", "A.java", "import static shop.Levels.*; class A { void user() { floor(1); } }",
             function},
            {"import hides the package", "shop/A.java",
             "package shop; import lib.Levels; class A { void user() { Levels.floor(1); } }", "external"},
            {"library type", "shop/A.java", "package shop; class A extends Levels { void user() { Math.floor(1); } }",
             "external"},
            {"inherited", "shop/A.java", "package shop; class A extends Room { void user() { floor(); } }", method},
            {"outer type", "shop/A.java", "package shop; class A extends Room { class B { void user() { floor(); } } }",
             method},
            {"field", "shop/A.java", "package shop; class A { Room room; void user() { this.room.next().floor(); } }",
             method},
            {"parameter", "shop/A.java", "package shop; class A { void user(Room room) { room.floor(); } }", method},
            {"qualified homonym", "shop/A.java", "package shop; class A { void user(lib.Room room) { room.floor(); } }",
             "possible"},
            {"lambda parameter", "shop/A.java",
             "package shop; class A extends Room { void user() { g(x -> x.floor()); } }", "possible"},
            {"lambda body", "shop/A.java", "package shop; class A extends Room { void user() { g(x -> floor()); } }",
             method},
            {"anonymous class", "shop/A.java",
             "package shop; class A extends Room { void user() { new B() { void floor() {} }; } }", "possible"},
        });
}

TEST_CASE("JavaScript names resolve through barrel files and require") {
    constexpr std::string_view function = "exact src/levels.js:floor";
    check_resolutions(
        {{"src/levels.js", "export function floor(n) { return n }"},
         {"src/index.js", "export * from './levels.js'\nexport { floor as round } from './levels'"}},
        {
            {"named import", "a.js", "import { floor } from './src/levels.js'\nfunction user() { floor(1) }", function},
            {"barrel", "a.ts", "import * as shop from './src'\nfunction user() { shop.floor(1) }", function},
            {"renamed twice", "a.js", "import { round as floor } from './src/index.js'\nfunction user() { floor(1) }",
             function},
            {"require", "a.js", "const levels = require('./src/levels')\nfunction user() { levels.floor(1) }",
             function},
            {"destructured require", "a.js", "const { floor } = require('./src/levels')\nfunction user() { floor(1) }",
             function},
            {"global object", "a.js", "import { floor } from './src'\nfunction user() { Math.floor(1) }", "external"},
            {"package or path alias", "a.js", "import { floor } from 'levels'\nfunction user() { floor(1) }",
             "possible src/levels.js:floor"},
            {"object key", "a.js", "import { floor } from './src'\nfunction user() { g({ floor: 1 }) }", "possible"},
        });
}

TEST_CASE("Go, Rust, C++, C# and Kotlin names resolve by their import styles") {
    check_resolutions(
        {{"go.mod", "module example.com/shop\n"},
         {"levels/levels.go", "package levels\nfunc floor() {}\ntype Room struct{}\n"},
         {"levels/room.go", "package levels\nfunc (r *Room) floor() {}\n"},
         {"src/levels.rs", "pub fn floor() {}\npub struct Room;\nimpl Room { pub fn floor(&self) {} }"},
         {"levels.cpp", "namespace shop { int floor(int n) { return n; } }"},
         {"Levels.cs", "namespace Shop { class Levels { public static void floor() {} } }"},
         {"Levels.kt", "package shop\nfun floor(n: Int) = n\n"}},
        {
            {"Go package", "levels/a.go", "package levels\nfunc user() { floor() }\n", "exact levels/levels.go:floor"},
            {"Go receiver", "levels/a.go", "package levels\nfunc (r Room) user() { r.floor() }\n",
             "exact levels/room.go:Room.floor"},
            {"Go import", "a.go", "package main\nimport \"example.com/shop/levels\"\nfunc user() { levels.floor() }\n",
             "exact levels/levels.go:floor"},
            {"Go library with the directory's name", "a.go",
             "package main\nimport \"example.org/levels\"\nfunc user() { levels.floor() }\n",
             "possible levels/levels.go:floor"},
            {"Rust use", "src/a.rs", "use crate::levels::floor;\nfn user() { floor() }", "exact src/levels.rs:floor"},
            {"Rust mod", "src/lib.rs", "mod levels;\nfn user() { levels::floor() }", "exact src/levels.rs:floor"},
            {"Rust method", "src/a.rs", "use crate::levels::Room;\nfn user(r: &Room) { r.floor() }",
             "exact src/levels.rs:Room.floor"},
            {"Rust primitive", "src/a.rs", "use crate::levels::floor;\nfn user(x: f64) { assert!(x.floor()) }",
             "possible"},
            {"C++ namespace", "a.cpp", "void user() { shop::floor(1); }", "exact levels.cpp:floor"},
            {"C++ library namespace", "a.cpp", "namespace shop { void user() { std::floor(1); } }", "possible"},
            {"C++ outside the namespace", "a.cpp", "void user() { floor(1); }", "possible levels.cpp:floor"},
            {"C++ qualifier with a file's name", "a.cpp", "void user() { levels::floor(1); }",
             "possible levels.cpp:floor"},
            {"C# using", "A.cs", "using Shop;\nclass A { void user() { Levels.floor(); } }",
             "exact Levels.cs:Levels.floor"},
            {"Kotlin import", "A.kt", "import shop.floor\nfun user() = floor(1)\n", "exact Levels.kt:floor"},
            {"Kotlin library", "A.kt", "package shop\nimport kotlin.math.floor\nfun user() = floor(1.0)\n", "external"},
        });
}

TEST_CASE("a mention in an outline without qualifiers never resolves exactly") {
    const Project project(SourceFiles{{"a.py", "import math\ndef floor(): pass\ndef user(): math.floor(1)"}});
    project.contents->keeps_qualifiers = false;
    CHECK(project.resolve_floor() == "possible a.py:floor");
}

TEST_CASE("the referrers of a declaration are all units that may mean it") {
    const SourceFiles files = {
        {"shop/__init__.py", "from shop.limits import LIMIT\n"},
        {"shop/limits.py", "LIMIT = 5\n"},
        {"shop/other.py", "LIMIT = 6\n"},
        {"tests/a.py",
         "import shop\nLIMIT = 7\ndef qualified(): shop.LIMIT\ndef own(): LIMIT\ndef unknown(x): x.LIMIT\n"},
        {"tests/b.py", "from shop.other import LIMIT\ndef elsewhere(): LIMIT\n"},
        {"tests/c.py", "from shop.limits import *\nfrom shop.other import *\ndef wildcard(): LIMIT\n"},
    };
    const Project old_project(files);
    const UnitRef declaration = old_project.snapshot.get_unit(old_project.find_unit("LIMIT"));
    REQUIRE(declaration.path() == "shop/limits.py");
    for (const std::optional<std::string> new_source : {std::optional("LIMIT = 4\n"), {""}, {}}) {
        INFO("shop/limits.py: ", new_source.value_or("deleted"));
        SourceFiles new_files = files;
        new_files.erase("shop/limits.py");
        if (new_source)
            new_files["shop/limits.py"] = *new_source;
        const Project project(new_files);
        std::vector<std::string> functions;
        for (const UnitId id : project.resolver.find_referrers(declaration, make_symbol("LIMIT")))
            if (project.resolver.index.get_unit(id).is_function())
                functions.push_back(project.resolver.index.get_unit(id).name);
        CHECK(join(functions, " ") ==
              (new_source ? "qualified unknown wildcard" : "qualified unknown elsewhere wildcard"));
    }
}

TEST_CASE("an override is a possible target only for receivers of related types") {
    const Project project(
        SourceFiles{{"A.java", "class Base { void floor() {} } class Sibling extends Base {}\n"
                               "class Users { void base(Base x) { x.floor(); } void sibling(Sibling x) { x.floor(); }\n"
                               "  void own(Room x) { x.floor(); } void library() { Math.floor(1); } }"},
                    {"Room.java", "class Room extends Base { void floor() {} }"}});
    const UnitRef method = project.snapshot.get_unit({project.snapshot.find("Room.java").value(), 1});
    for (const auto& [user, expected] : std::map<std::string_view, Grade>{{"own", Grade::exact},
                                                                          {"base", Grade::possible},
                                                                          {"sibling", Grade::external},
                                                                          {"library", Grade::external}}) {
        INFO(user);
        CHECK(project.resolver.grade_referrer(project.find_unit(user), method, make_symbol("floor")) == expected);
    }
}

TEST_CASE("a type hierarchy follows an import's alias") {
    const Project project(
        SourceFiles{{"a.py", "class Room: pass\n"}, {"b.py", "from a import Room as Base\nclass Suite(Base): pass\n"}});
    const std::vector hierarchy = {project.find_unit("Room"), project.find_unit("Suite")};
    CHECK(project.resolver.types.add_descendants({hierarchy.front()}) == hierarchy);
    CHECK(project.resolver.types.add_ancestors({hierarchy.back()}).back() == hierarchy.front());
}

TEST_CASE("a very long chain of supertypes does not overflow the stack") {
    std::string source = "class C0:\n def floor(self): pass\n";
    for (int depth = 1; depth <= 3000; ++depth)
        source += std::format("class C{}(C{}): pass\n", depth, depth - 1);
    CHECK(Project(SourceFiles{{"a.py", source + "def user(): C3000().floor()\n"}}).resolve_floor() == "possible");
}

TEST_CASE("a resolver loads no outline until it is asked for a name") {
    const Project project(python_files);
    CHECK(project.resolver.modules.find_files_by_name("shop.levels", get_traits("python").family).size() == 1);
    CHECK(project.contents->load_count == 0);
    CHECK(project.resolver.index.get_units(project.snapshot.find("shop/levels.py").value()).size() == 1);
    CHECK(project.contents->load_count == 1);
}

} // namespace
} // namespace whichtests
