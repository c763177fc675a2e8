"""Recording and selection with jest and vitest."""

import json
import os
import shutil
from pathlib import Path

import pytest

from support.javascript import install_packages, record_suite
from support.repository import Repository
from support.runs import Suite, list_untested

STOCK = "src/stock.ts"
PROJECT_FILES = {
    ".gitignore": "node_modules\ncoverage\n",
    "src/unrelated.js": "export function unrelated() { return 1; }\n",
    "src/lazy.js": "function build() { return 600; }\nexport const built = build();\n",
    "src/routes.txt": "north",
    "src/docks/a.txt": "",
    "src/child.cjs": "function inChild() { return 500; }\nfunction idle() { return 0; }\nconsole.log(inChild());\n",
    STOCK: """\
        import { readFileSync, readdirSync } from "node:fs";
        export interface Crate {
          weight: number;
        }
        export function count(n: number): number {
          return n + 100;
        }
        export const label = () => "é😀"; export const left = () => 200; export const right = () => 300;
        export function routes(): string {
          return readFileSync("src/routes.txt", "utf8");
        }
        export const docks = () => readdirSync("src/docks");
        export class Link {
          close = () => 0;
          async connect(): Promise<number> {
            return 400;
          }
        }
        """,
    "test/unrelated.test.js": 'import { unrelated } from "../src/unrelated.js";\n'
    'test("unrelated", () => expect(unrelated()).toBe(1));\n',
    "test/(odd) [name]/stock.test.ts": """\
        import { execFileSync, spawnSync } from "node:child_process";
        import { count, docks, left, Link, right, routes } from "../../src/stock";
        test("count (1) is $ok", () => expect(count(1)).toBe(101));
        test.each([1, 2])("left %i", () => expect(left()).toBe(200));
        test("right", () => expect(right()).toMatchSnapshot());
        test("routes", () => expect(routes()).toBe("north"));
        test("docks", () => expect(docks()).toHaveLength(1));
        test("child", () => expect(String(execFileSync("node", ["src/child.cjs"]))).toBe("500\\n"));
        test("signal", () => expect(spawnSync("node", ["-e", "process.kill(process.pid)"]).signal).toBe("SIGTERM"));
        test.skip("later", () => {});
        """,
    "test/link.test.ts": """\
        import { Link } from "../src/stock";
        describe("link", () => {
          let link: number;
          const rows = 2;
          beforeAll(async () => { link = await new Link().connect(); });
          test("opens", () => expect(link).toBeGreaterThan(rows));
          test("answers", () => expect(link).toBe(400));
        });
        """,
    "test/table.test.js": """\
        describe("count", () => {
          const rows = [1];
          test("first", () => expect(Math.abs(-1)).toBe(1));
          test.each(rows)("row %i", (n) => expect(n).toBeGreaterThan(0));
        });
        """,
    "test/lazy.test.js": """\
        test("loads", async () => expect((await import("../src/lazy.js")).built).toBeTruthy());
        test("reuses", async () => expect(Object.values(await import("../src/lazy.js"))).toEqual([600]));
        """,
}
COUNT = "count (1) is $ok"
# The edit, the tests that it breaks, and an unaffected test.
EDITS = {
    "body": ((STOCK, "100", "101"), [COUNT], "routes"),
    "one of a line's functions": ((STOCK, "200", "201"), ["left 1", "left 2"], "right"),
    "data file": (("src/routes.txt", "north", "south"), ["routes"], COUNT),
    "listed directory": (("src/docks/b.txt", None, ""), ["docks"], COUNT),
    "snapshot": (("test/(odd) [name]/__snapshots__/stock.test.ts.snap", "300", "301"), ["right"], "loads"),
    "beforeAll": ((STOCK, "400", "401"), ["link > answers"], COUNT),
    "child": (("src/child.cjs", "500", "501"), ["child"], COUNT),
    "lazy import": (("src/lazy.js", "600", "601"), ["reuses"], COUNT),
}


@pytest.fixture(scope="module")
def recorded_suite(installed_runner):
    return record_suite(installed_runner, "project", PROJECT_FILES)


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_selects_the_tests_that_it_breaks(recorded_suite, name):
    edit, failing_tests, unaffected_test = EDITS[name]
    recorded_suite.check_edit(edit, failing_tests, ["unrelated", unaffected_test])


def test_only_functions_that_ran_close_gaps(recorded_suite):
    start = recorded_suite.repo.git("rev-list", "--max-parents=0", "HEAD")
    assert list_untested(recorded_suite.repo, start) == {"idle", "label", "Link.close"}


def test_a_file_without_a_selected_test_is_not_loaded(recorded_suite):
    assert "lazy.test.js" not in recorded_suite.run_after_edit("src/unrelated.js", "1", "2").stderr


def test_a_variable_of_a_describe_block_selects_no_other_file_by_its_name_or_the_title(recorded_suite):
    ran = recorded_suite.run_after_edit("test/table.test.js", "[1]", "[1, 3]").ran
    assert set(ran) == {"count > first", "count > row 1", "count > row 3", "later"}


def test_deselected_tests_are_reported_as_skipped(recorded_suite):
    report = recorded_suite.repo.write_outside("results.json", "")
    arguments = ["--reporter=json" if recorded_suite.runner == "vitest" else "--json", f"--outputFile={report}"]
    recorded_suite.repo.replace(STOCK, "200", "201")
    result = recorded_suite.run_command("--no-record", arguments=arguments)
    recorded_suite.repo.git("checkout", "--", ".")
    counts = json.loads(report.read_text())
    executed_count = sum(outcome != "skipped" for outcome in result.ran.values())
    assert counts["numPendingTests"] == counts["numTotalTests"] - executed_count > 0


def test_fail_fast(recorded_suite):
    recorded_suite.repo.replace(STOCK, "200", "201")
    result = recorded_suite.run_command("--fail-fast", "--no-record")
    recorded_suite.repo.git("checkout", "--", ".")
    assert list(result.ran.values()).count("failed") == 1


def test_the_user_name_filter_applies(recorded_suite):
    pattern = {"jest": "link opens|later", "vitest": "link > opens|later"}[recorded_suite.runner]
    ran = recorded_suite.run_command("--all", "--no-record", arguments=["-t", pattern]).ran
    assert set(ran) == {"link > opens", "later"}


@pytest.mark.parametrize("provider", ["v8", "istanbul"])
def test_recording_does_not_change_coverage_figures(recorded_suite, provider):
    jest_option = f"--coverageProvider={provider.replace('istanbul', 'babel')}"
    options = ["--coverage", jest_option if recorded_suite.runner == "jest" else f"--coverage.provider={provider}"]
    tables = [
        [line for line in output.splitlines() if "stock.ts " in line]
        for output in (
            recorded_suite.repo.execute(*recorded_suite.command, *options).stdout,
            recorded_suite.run_command("--all", "--no-record", arguments=options).stderr,
        )
    ]
    assert tables[0] == tables[1] != []


def test_a_failure_outside_tests_is_reported_again(installed_runner):
    tests = 'import { unrelated } from "./unrelated.js";\n'
    tests += 'test("a", () => {});\nafterAll(() => expect(unrelated()).toBe(1));\n'
    other = 'test("b", () => expect(1).toBe(1));\n'
    suite = record_suite(
        installed_runner,
        "after",
        {"unrelated.js": PROJECT_FILES["src/unrelated.js"], "a.test.js": tests, "b.test.js": other},
    )
    suite.repo.replace("unrelated.js", "1", "2")
    suite.repo.replace("b.test.js", "toBe(1)", "toBe(2)")
    assert suite.run_command().returncode == 1
    suite.repo.replace("b.test.js", "toBe(2)", "toBe(1)")
    assert suite.run_command().returncode == 1


def test_impacted_prints_a_filter_for_the_runner(recorded_suite):
    def list_test_files():
        filter_arguments = recorded_suite.repo.get_output("impacted", "--format", recorded_suite.runner).splitlines()
        command = {"jest": ["jest", "--listTests"], "vitest": ["vitest", "list", *filter_arguments, "--filesOnly"]}[
            recorded_suite.runner
        ]
        output = recorded_suite.repo.execute(
            "npx", *command, *(filter_arguments if recorded_suite.runner == "jest" else [])
        ).stdout
        return [line.rpartition("/")[2] for line in output.splitlines() if ".test." in line]

    assert list_test_files() == []
    recorded_suite.repo.replace(STOCK, "100", "101")
    selected = list_test_files()
    recorded_suite.repo.git("checkout", "--", ".")
    assert selected == ["stock.test.ts"]


@pytest.mark.parametrize("packages", ["jest@29.7.0", "vitest@3.2.7 vite@6.3.5", "vitest@4.1.12"])
def test_oldest_supported_versions_select_by_function(tmp_path, packages):
    runner = packages.partition("@")[0]
    install_packages(tmp_path, packages.split())
    node_directory = Path(shutil.which("node20")).resolve().parent
    command = [tmp_path / "node_modules/.bin" / runner, *(["run", "--globals"] if runner == "vitest" else [])]
    suite = Suite(Repository.create(tmp_path / "project"), *command, PATH=f"{node_directory}:{os.environ['PATH']}")
    test_source = """\
        function getWidth() { return 10; }
        function getHeight() { return 20; }
        test("width", () => expect(getWidth() + 1).toBe(11));
        test("height", () => expect(getHeight()).toBe(20));
        test("version", () => expect(process.version).toMatch(/^v20/));
        """
    suite.record({".gitignore": "node_modules\n", "package.json": "{}", "box.test.js": test_source})
    suite.check_edit(("box.test.js", "10", "12"), ["width"], ["height"])


COMPONENT_SCRIPT = "const getUnused = () => 1;\nfunction double(n) {\n  return n * 2;\n}\n"
COMPONENT_FILES = {
    ".gitignore": "node_modules\n",
    "package.json": '{"type": "module"}',
    "vite.config.js": """\
        import { svelte } from "@sveltejs/vite-plugin-svelte";
        import vue from "@vitejs/plugin-vue";
        export default { plugins: [vue(), svelte()] };
        """,
    "Label.vue": f"<script setup>\n{COMPONENT_SCRIPT}</script>\n<template><p>{{{{ double(3) }}}}</p></template>\n"
    "<style>p { color: red; }</style>\n",
    "Label.svelte": f"<script>\n{COMPONENT_SCRIPT}</script>\n<p>{{double(3)}}</p>\n",
    "vue.test.js": """\
        import { createSSRApp } from "vue";
        import { renderToString } from "vue/server-renderer";
        import Label from "./Label.vue";
        test("vue", async () => expect(await renderToString(createSSRApp(Label))).toBe("<p>6</p>"));
        test("vue import", () => {});
        """,
    "svelte.test.js": """\
        import { render } from "svelte/server";
        import Label from "./Label.svelte";
        test("svelte", () => expect(render(Label).body).toContain("<p>6</p>"));
        test("svelte import", () => {});
        """,
}


def test_vue_and_svelte_components(tmp_path):
    plugins = ["@vitejs/plugin-vue@6.1.2", "vue@3.5.49", "@sveltejs/vite-plugin-svelte@7.5.0", "svelte@5.66.0"]
    install_packages(tmp_path, ["vitest@5.1.2", *plugins])
    repo = Repository.create(tmp_path / "project")
    start = repo.commit()
    suite = Suite(repo, tmp_path / "node_modules/.bin/vitest", "run", "--globals").record(COMPONENT_FILES)
    assert list_untested(repo, start) == {"getUnused"}
    for framework, other_framework in [("vue", "svelte"), ("svelte", "vue")]:
        suite.check_edit(
            (f"Label.{framework}", "n * 2", "n * 3"), [framework], [other_framework, f"{framework} import"]
        )
        suite.check_edit((f"Label.{framework}", "double(3)", "double(4)"), [framework], [other_framework])
