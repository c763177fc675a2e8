"""Recording and selecting with real GoogleTest programs and CTest, and manual runs."""

import pytest

from support.logged_suite import LoggedSuite
from support.repository import Repository, require_success
from support.runs import Suite, interrupt_run

CART, TESTS = "src/cart.cpp", "test/shop_test.cpp"
FILES = {
    ".gitignore": "/out\n",
    "CMakeLists.txt": """\
        cmake_minimum_required(VERSION 3.20)
        project(shop C CXX)
        find_package(GTest REQUIRED)
        enable_testing()
        add_library(cart SHARED src/cart.cpp)
        add_executable(tests test/shop_test.cpp)
        target_link_libraries(tests cart GTest::gtest_main)
        gtest_discover_tests(tests)
        add_executable(check test/check.c src/sum.c)
        add_test(NAME "sum (1+1)" COMMAND check)
        add_test(NAME prepare COMMAND sh -c "echo prepare >> $RAN_LOG")
        set_tests_properties(prepare PROPERTIES FIXTURES_SETUP data)
        set_tests_properties("sum (1+1)" PROPERTIES FIXTURES_REQUIRED data)
        """,
    "src/sum.c": "int sum(int a, int b) { return a + b; }\n",
    "test/check.c": """\
        #include <stdio.h>
        #include <stdlib.h>
        int sum(int, int);
        int main(void) {
            fputs("sum\\n", fopen(getenv("RAN_LOG"), "a"));
            return sum(1, 1) != 2;
        }
        """,
    CART: """\
        int total(int n) { return n + 1; }
        int weight(int n) { return n * 2; }
        int prepare() { return 44; }
        static int load() { return 55; }
        int table() {
            static const int rows = load();
            return rows;
        }
        """,
    TESTS: """\
        #include <fstream>
        #include <gtest/gtest.h>
        int total(int), weight(int), prepare(), table();
        void ran(const char* name) { std::ofstream(std::getenv("RAN_LOG"), std::ios::app) << name << "\\n"; }
        TEST(Shop, Total) { ran("total"); EXPECT_EQ(total(1), 2); }
        TEST(Shop, TableFirst) { ran("first"); EXPECT_GT(table(), 0); }
        TEST(Shop, TableSecond) { ran("second"); EXPECT_EQ(table(), 55); }
        TEST(Shop, Skipped) { GTEST_SKIP(); }
        TEST(Shop, DISABLED_Off) { ran("off"); }
        struct Sizes : testing::TestWithParam<int> {};
        TEST_P(Sizes, Weigh) { ran("weight"); EXPECT_EQ(weight(GetParam()), 2 * GetParam()); }
        INSTANTIATE_TEST_SUITE_P(Small, Sizes, testing::Values(1, 2));
        int prepared;
        struct Shared : testing::Test {
            static void SetUpTestSuite() { prepared = prepare(); }
        };
        TEST_F(Shared, One) { ran("one"); }
        TEST_F(Shared, Two) { ran("two"); EXPECT_EQ(prepared, 44); }
        """,
}
COMMANDS = {"gtest": ["out/tests"], "ctest": ["ctest", "--test-dir", "out"]}


@pytest.fixture(scope="module")
def suites(tmp_path_factory):
    """Both runners share one build, whose test program takes long to compile."""
    repo = Repository.create(tmp_path_factory.mktemp("cpp") / "my shop")
    repo.commit(FILES)
    require_success(repo.execute("cmake", "-B", "out", "-G", "Ninja", CFLAGS="--coverage", CXXFLAGS="--coverage"))
    return {
        name: LoggedSuite(repo, command, ["cmake", "--build", "out"], name).record()
        for name, command in COMMANDS.items()
    }


@pytest.fixture(params=COMMANDS)
def suite(request, suites):
    return suites[request.param].reset()


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("n + 1", "n + 2", {"total"}),
        ("n * 2", "n * 3", {"weight"}),
        ("44", "45", {"one", "two"}),
        ("55", "56", {"first", "second"}),
    ],
    ids=["plain", "parameters", "suite set-up", "static"],
)
def test_a_fault_selects_the_tests_that_it_breaks_until_they_pass(suite, old, new, expected):
    always = {"prepare", "sum"} if suite.command[0] == "ctest" else set()  # They depend on a shell script.
    assert suite.run_after_edit(CART, old, new) == expected | always
    assert suite.process.returncode not in (0, 2)
    assert set(suite.run()) & expected


def test_a_run_closes_gaps_of_what_ran_this_time_only(suite):
    suite.repo.replace(CART, "n + 1", "1 + n")
    suite.repo.replace(CART, "n * 2", "2 * n")
    filter_options = ["-R", "Total"] if suite.command[0] == "ctest" else ["--gtest_filter=*Total"]
    require_success(suite.repo.execute(*suite.build))
    suite.repo.execute("out/tests", RAN_LOG=str(suite.log))  # Leaves counts of every test in the .gcda files.
    assert suite.run(arguments=filter_options) == ["total"]
    require_success(suite.process)
    methods = suite.repo.get_json("gaps", "--base", "HEAD")["methods"]
    assert {method["name"]: method["tested"] for method in methods} == {"total": True, "weight": False}
    assert "weight" in suite.run()
    assert suite.run() == []


def test_a_program_older_than_its_sources_proves_nothing(suite):
    require_success(suite.repo.execute(*suite.build))
    suite.repo.replace(CART, "n + 1", "n + 2")
    assert "total" in suite.run(build=False)
    assert "older than src/cart.cpp" in suite.process.stderr
    assert "total" in suite.run()
    assert suite.process.returncode != 0


def test_a_crash_keeps_the_tests_that_finished(suites):
    suite = suites["gtest"].reset()
    suite.repo.replace(CART, "n + 1", "1 + n")
    assert suite.run_after_edit(CART, "return n * 2", "__builtin_trap()") == {"total", "weight"}
    assert suite.run() == ["weight"]


def test_fail_fast_claims_nothing_for_the_rest(suites):
    suite = suites["gtest"].reset()
    suite.repo.replace(CART, "n + 1", "n + 2")
    suite.repo.replace(CART, "n * 2", "2 * n")
    assert suite.run("--fail-fast") == ["total"]
    assert set(suite.run()) == {"total", "weight"}


def test_ctest_in_parallel_keeps_its_report(suites):
    suite = suites["ctest"].reset()
    suite.repo.replace("src/sum.c", "a + b", "a - b")
    assert suite.run(arguments=["-j2", "--output-junit", "results.xml"]) == ["prepare", "sum"]
    assert suite.process.returncode == 8
    assert 'name="sum (1+1)"' in suite.repo.read("out/results.xml")


def test_filters_run_what_is_selected(suite):
    name = "ctest" if suite.command[0] == "ctest" else "gtest"

    def run_filter():
        pattern = suite.repo.run_command("impacted", "--format", name).stdout.strip()
        suite.log.write_text("")
        options = ["-R", pattern] if name == "ctest" else [f"--gtest_filter={pattern}"]
        suite.repo.execute(*suite.command, *options, RAN_LOG=str(suite.log))
        return set(suite.log.read_text().split()) - {"prepare", "sum"}

    assert run_filter() == set()
    suite.repo.replace(CART, "n * 2", "2 * n")
    assert run_filter() == {"weight"}


APPLICATION = """\
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
int idle(void) { return 1; }
int in_child(void) { return 0; }
int serve(void) { return fclose(fopen("out/ready", "w")) + pause(); }
int main(void) {
    if (fork() == 0)
        _exit(in_child());
    wait(NULL);
    return serve();
}
"""


@pytest.mark.parametrize("compiler", ["gcc", "clang-22"])
def test_an_application_is_recorded_until_ctrl_c(repo, compiler):
    repo.commit({".gitignore": "/out\n"})
    repo.write({"app.c": APPLICATION, "out/keep": ""})
    require_success(repo.execute(compiler, "--coverage", "-c", "app.c", "-o", "out/app.o"))
    require_success(repo.execute(compiler, "--coverage", "out/app.o", "-o", "out/app"))
    status, errors = interrupt_run(repo, repo.root / "out/ready", "run", "--manual", "try it", "--", "out/app")
    assert status == 0, errors
    assert [
        method["name"] for method in repo.get_json("gaps", "--base", "HEAD")["methods"] if not method["tested"]
    ] == ["idle"]


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--coverage -O2", "-O0"),
        ("--coverage -O1", "-O0"),
        ("--coverage -Og -fno-omit-frame-pointer", "-O0"),
        ("", "--coverage"),
    ],
)
def test_a_build_that_hides_functions_selects_more_and_says_so(repo, flags, advice):
    project = "cmake_minimum_required(VERSION 3.20)\nproject(shop C)\nenable_testing()\n"
    project += "add_executable(check test/check.c)\nadd_test(NAME sum COMMAND check)\n"
    source = FILES["test/check.c"].replace("int sum(int, int);", "static int sum(int a, int b) { return a + b; }")
    repo.commit({".gitignore": "/out\n", "CMakeLists.txt": project, "test/check.c": source})
    require_success(repo.execute("cmake", "-B", "out", "-G", "Ninja", CFLAGS=flags))
    suite = LoggedSuite(repo, COMMANDS["ctest"], ["cmake", "--build", "out"]).record()
    assert advice in suite.process.stderr
    assert suite.run_after_edit("test/check.c", "a + b", "a - b") == {"sum"}


THROWING = """\
void refuse(int n) { if (n == 7) throw n; }
int pay(int n) {
    refuse(n + 6);
    if (n > 3)
        return 1;
    return 2;
}
"""


@pytest.mark.parametrize("compiler", ["g++", "clang++-22"])
def test_a_function_that_an_exception_leaves_still_selects_its_test(repo, compiler):
    check = "int pay(int);\nint main() { try { return pay(1); } catch (int) { return 0; } }\n"
    repo.commit({".gitignore": "/out\n", "src/pay.cpp": THROWING, "test/check.cpp": check})
    repo.write({"out/CTestTestfile.cmake": "add_test(pays check)\n"})
    require_success(
        repo.execute(compiler, "--coverage", "../src/pay.cpp", "../test/check.cpp", "-o", "check", directory="out")
    )
    repo.get_output("run", "--", *COMMANDS["ctest"])
    repo.replace("src/pay.cpp", "n + 6", "n + 5")
    assert repo.get_output("impacted", "--format", "list") == "pays\n"


PRESET_PROJECT = {
    ".gitignore": "/out\n",
    "CMakePresets.json": """\
        {
          "version": 10,
          "configurePresets": [
            {"name": "ci", "binaryDir": "out", "generator": "Ninja", "cacheVariables": {"CMAKE_C_FLAGS": "--coverage"}}
          ],
          "testPresets": [{"name": "ci", "configurePreset": "ci", "output": {"quiet": true}}]
        }
        """,
    "CMakeLists.txt": """\
        cmake_minimum_required(VERSION 4.4)
        project(shop C)
        enable_testing()
        add_custom_command(OUTPUT joined.c COMMAND cat ${PROJECT_SOURCE_DIR}/src/tax.c >joined.c DEPENDS src/tax.c)
        add_executable(count test/count.c)
        add_executable(rate test/rate.c joined.c)
        add_test(NAME count COMMAND count)
        add_test(NAME rate COMMAND rate)
        """,
    "src/tax.c": "int get_rate(void) { return 19; }\n",
    "test/rate.c": "int get_rate(void);\nint main(void) { return get_rate() != 19; }\n",
    "test/count.c": "#ifndef LIMIT\n#define LIMIT 2\n#endif\nint main(int count, char**) { return count > LIMIT; }\n",
}


@pytest.fixture
def preset_suite(repo):
    repo.write(PRESET_PROJECT)
    build_preset(repo)
    return Suite(repo, "ctest", "--preset", "ci").record({})


def build_preset(repo, *options):
    require_success(repo.execute("cmake", "--preset", "ci", *options))
    require_success(repo.execute("cmake", "--build", "out"))


def test_a_preset_depends_on_the_cache_of_its_build_directory(preset_suite):
    assert (preset_suite.everything, preset_suite.run_passing()) == ({"count", "rate"}, set())
    build_preset(preset_suite.repo, "-DCMAKE_C_FLAGS=--coverage -DLIMIT=0")
    assert preset_suite.run_command().ran["count"] == "failed"


def test_ctest_forwards_only_the_users_arguments_to_the_tests(preset_suite):
    assert preset_suite.run_passing(arguments=["--", "-N"]) == {"count", "rate"}
    preset_suite.repo.replace("test/count.c", "count > LIMIT", "LIMIT < count")
    build_preset(preset_suite.repo)
    assert preset_suite.run_passing("--fail-fast", arguments=["--", "-N"]) == {"count"}
    assert preset_suite.run_command(arguments=["--", "-N", "-R"]).ran["count"] == "failed"


def test_a_source_in_an_amalgamation_selects_its_tests(preset_suite):
    preset_suite.repo.replace("src/tax.c", "19", "20")
    build_preset(preset_suite.repo)
    assert preset_suite.run_command().ran == {"rate": "failed"}
