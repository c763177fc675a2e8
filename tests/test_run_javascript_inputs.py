"""What jest and vitest tests depend on besides the functions that they call."""

import pytest

from support.javascript import record_suite

PROJECT_FILES = {
    ".gitignore": "node_modules\nout\n",
    "assets/logo.txt": "",
    "assets/icons/a.svg": "",
    "src/themes/light.js": "export default 1;\n",
    "src/rates.js": """\
        function loadRates() { return { standard: 19 }; }
        let rates;
        export function getRate() { return (rates ??= loadRates()).standard; }
        function memoize(compute) { let value; return () => (value ??= compute()); }
        function computeLimit() { return 50; }
        export const getLimit = memoize(computeLimit);
        class Counter {
          #count = 0;
          add(step) { return (this.#count += step); }
        }
        export const counter = new Counter();
        export const getStep = () => 7;
        export const getName = () => "crate";
        export const getHeader = () => "id,name";
        export const getMode = () => "fast";
        export const getPort = () => 8080;
        export class Basket {
          items = [];
        }
        export const getApple = () => "apple";
        """,
    "src/commands.js": """\
        class Commands {
          start() { return "started"; }
        }
        const commands = new Commands();
        export const runCommand = (name) => commands[name]?.() ?? "unknown";
        export const getVersion = () => 1;
        """,
    "test/state.test.js": """\
        import fs from "node:fs";
        import { Basket, counter, getRate, getLimit, getStep, getName } from "../src/rates.js";
        import { getHeader, getMode, getPort, getApple } from "../src/rates.js";
        const names = [];
        test("fills lazy value", () => { getRate(); });
        test("reads lazy value", () => expect(getRate()).toBe(19));
        test("fills closure", () => { getLimit(); });
        test("reads closure", () => expect(getLimit()).toBe(50));
        test("writes private field", () => { counter.add(getStep()); });
        test("reads private field", () => expect(counter.add(0)).toBe(7));
        test("writes list", () => { names.push(getName()); });
        test("independent", () => expect(1).toBe(1));
        test("reads list", () => expect(names).toEqual(["crate"]));
        test("writes file", () => {
          fs.mkdirSync("out", { recursive: true });
          fs.writeFileSync("out/a", getHeader());
        });
        test("reads file", () => expect(fs.readFileSync("out/a", "utf8")).toBe("id,name"));
        test("writes variable", () => { process.env.CRATE_MODE = getMode(); });
        test("reads variable", () => expect(process.env.CRATE_MODE).toBe("fast"));
        describe("basket", () => {
          let basket;
          beforeEach(() => { basket = new Basket(); });
          test("adds", () => { basket.items.push(getApple()); expect(basket.items).toEqual(["apple"]); });
          test("is empty", () => expect(basket.items).toEqual([]));
        });
        test("writes global", () => { globalThis.port = getPort(); });
        test("reads global", () => expect(port).toBe(8080));
        """,
    "test/inputs.test.js": """\
        import fs from "node:fs";
        import { getVersion, runCommand } from "../src/commands.js";
        const loadTheme = (name) => import(`../src/themes/${name}.js`).then(() => true, () => false);
        test("version", () => expect(getVersion()).toBe(1));
        test("unknown command", () => expect(runCommand("stop")).toBe("unknown"));
        test("lstat", () => expect(fs.lstatSync("assets/logo.txt").size).toBe(0));
        test("glob", () => expect(fs.globSync("assets/**/*.svg")).toHaveLength(1));
        test("variable", () => expect(process.env.CRATE_REGION).toBeUndefined());
        test("missing theme", async () => expect(await loadTheme("dark")).toBe(false));
        """,
    "test/database.test.js": """\
        const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
        test("sqlite", () => new DatabaseSync("assets/empty.db", { readOnly: true }).exec("pragma schema_version"));
        """,
    "assets/empty.db": "",
}
RATES = "src/rates.js"
# The edit, the test that it breaks, and an unaffected test.
EDITS = {
    "lazy value": ((RATES, "19", "20"), "reads lazy value", "reads closure"),
    "closure": ((RATES, "50", "51"), "reads closure", "reads lazy value"),
    "private field": ((RATES, "7", "8"), "reads private field", "reads list"),
    "list": ((RATES, '"crate"', '"box"'), "reads list", "reads private field"),
    "written file": ((RATES, "id,name", "id;name"), "reads file", "reads list"),
    "written variable": ((RATES, "fast", "slow"), "reads variable", "reads list"),
    "global": ((RATES, "8080", "8081"), "reads global", "reads list"),
    "object of beforeEach": ((RATES, '"apple"', '"pear"'), "basket > adds", "basket > is empty"),
    "computed key": (
        ("src/commands.js", "  start()", "  stop() { return 0; }\n  start()"),
        "unknown command",
        "sqlite",
    ),
    "lstat": (("assets/logo.txt", None, "logo"), "lstat", "version"),
    "glob": (("assets/icons/b.svg", None, ""), "glob", "version"),
    "sqlite": (("assets/empty.db", None, "not a database" * 10), "sqlite", "version"),
    "failed import": (("src/themes/dark.js", None, "export default 2;\n"), "missing theme", "sqlite"),
}


@pytest.fixture(scope="module")
def recorded_suite(installed_runner):
    return record_suite(installed_runner, "inputs", PROJECT_FILES)


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_selects_the_test_that_it_breaks(recorded_suite, name):
    edit, failing_test, unaffected_test = EDITS[name]
    recorded_suite.check_edit(edit, [failing_test], ["independent", unaffected_test])


def test_a_reader_runs_with_the_test_that_writes_its_state(recorded_suite):
    result = recorded_suite.run_after_edit("test/state.test.js", 'toEqual(["crate"])', "toHaveLength(1)")
    assert result.ran == {"writes list": "passed", "reads list": "passed"}


def test_a_changed_variable_selects_only_its_readers(recorded_suite, monkeypatch):
    monkeypatch.setitem(recorded_suite.variables, "CRATE_JOB", "2")
    assert recorded_suite.run_passing("--no-record") == set()
    monkeypatch.setitem(recorded_suite.variables, "CRATE_REGION", "eu")
    assert recorded_suite.run_command("--no-record").ran == {"variable": "failed"}


def test_an_upgraded_package_selects_only_the_files_that_load_it(installed_runner):
    runner, directory = installed_runner
    package_directory = directory / "node_modules/crate-size"
    package_directory.mkdir()

    def install_package(version):
        (package_directory / "package.json").write_text(f'{{"name": "crate-size", "version": "{version}.0.0"}}')
        (package_directory / "index.js").write_text(f"exports.size = {version};")

    install_package(1)
    files = {
        "size.test.js": 'import { size } from "crate-size";\ntest("size", () => expect(size).toBe(1));\n',
        "other.test.js": 'test("other", () => {});\n',
    }
    suite = record_suite(installed_runner, "packages", files)
    install_package(2)
    assert suite.run_command().ran == {"size": "failed"}, runner


def test_appends_to_one_file_are_independent_of_each_other(installed_runner):
    files = {
        ".gitignore": "node_modules\n",
        "src/marks.js": 'export const getFirst = () => "a";\nexport const getSecond = () => "b";\n',
        "test/log.test.js": """\
            import fs from "node:fs";
            import { getFirst, getSecond } from "../src/marks.js";
            test("first", () => { fs.appendFileSync("../appends.log", getFirst()); });
            test("second", () => { fs.appendFileSync("../appends.log", getSecond()); });
            """,
    }
    suite = record_suite(installed_runner, "appends", files)
    assert set(suite.run_after_edit("src/marks.js", '"a"', '"c"').ran) == {"first"}
