"""Recording and selecting with the real `go test`."""

import re

import pytest

from support.logged_suite import LoggedSuite
from support.repository import Repository, require_success
from support.runs import Suite

CART, TESTS = "cart/cart.go", "cart/cart_test.go"
FILES = {
    "go.mod": "module example.org/shop\n\ngo 1.18\n",
    "ran/ran.go": """\
        package ran

        import "os"

        func Note(name string) {
            log, _ := os.OpenFile(os.Getenv("RAN_LOG"), os.O_APPEND|os.O_WRONLY, 0)
            defer log.Close()
            log.WriteString(name + "\\n")
        }
        """,
    "cart/banner.txt": "hello",
    "cart/testdata/rates.txt": "19",
    "cart/testdata/early.txt": "1",
    CART: """\
        package cart

        import (
            _ "embed"
            "os"
            "sync"
        )

        //go:embed banner.txt
        var Banner string
        var Early, _ = os.ReadFile("testdata/early.txt")
        var once sync.Once
        var table int
        var Hook = func() int { return 77 }

        func Total(n int) int  { return n + 1 }
        func Weight(n int) int { return n * 2 }
        func Late() int        { return 33 }
        func Shown() int       { return 44 }
        func load() int        { return 55 }
        func Closed() bool     { return 6 > 5 }

        func Table() int {
            once.Do(func() { table = load() })
            return table
        }
        """,
    TESTS: """\
        package cart

        import (
            "example.org/shop/ran"
            "fmt"
            "os"
            "testing"
        )

        func expect(t *testing.T, name string, ok bool) {
            ran.Note(name)
            if !ok {
                t.Fail()
            }
        }

        func TestMain(m *testing.M) {
            status := m.Run()
            if !Closed() {
                status = 1
            }
            os.Exit(status)
        }

        func TestLate(t *testing.T) {
            t.Parallel()
            expect(t, "late", Late() == 33)
        }

        func TestTotal(t *testing.T) {
            t.Run("one (1)", func(t *testing.T) { t.Parallel(); expect(t, "total", Total(1) == 2) })
            t.Run("two", func(t *testing.T) {})
        }

        func TestTotalWeight(t *testing.T) { expect(t, "weight", Weight(1) == 2) }
        func TestTableFirst(t *testing.T)  { expect(t, "first", Table() > 0) }
        func TestTableSecond(t *testing.T) { expect(t, "second", Table() == 55) }
        func TestHook(t *testing.T)        { expect(t, "hook", Hook() == 77) }
        func TestSkipped(t *testing.T)     { t.Skip() }

        func TestRates(t *testing.T) {
            text, _ := os.ReadFile("testdata/rates.txt")
            expect(t, "rates", string(text) == "19")
        }

        func ExampleShown() {
            ran.Note("example")
            fmt.Println(Shown())
            // Output: 44
        }
        """,
    "other/other_test.go": """\
        package other_test

        import (
            "example.org/shop/ran"
            "testing"
        )

        func TestTotal(t *testing.T) { ran.Note("other") }
        """,
}
CART_TESTS = {"late", "total", "weight", "first", "second", "hook", "rates", "example"}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    repo = Repository.create(tmp_path_factory.mktemp("go") / "my shop")
    repo.commit(FILES)
    return LoggedSuite(repo, ["go", "test", "./..."]).record()


@pytest.fixture
def suite(recorded):
    return recorded.reset()


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ((CART, "n + 1", "n + 2"), {"total"}),
        ((CART, "return 33", "return 34"), {"late"}),
        ((CART, "return 44", "return 45"), {"example"}),
        ((CART, "return 55", "return 56"), {"first", "second"}),
        ((CART, "return 77", "return 78"), {"hook"}),
        ((CART, "n * 2", "[]int{}[n]"), {"weight"}),
        (("cart/testdata/rates.txt", "19", "20"), {"rates"}),
    ],
    ids=["subtest", "parallel", "example", "once", "literal", "panic", "data"],
)
def test_a_fault_selects_the_tests_that_it_breaks_until_they_pass(suite, edit, expected):
    suite.repo.replace(*edit)
    assert set(suite.run()) - {"weight"} == expected - {"weight"}
    assert suite.process.returncode == 1
    assert "example.org/shop/other" not in suite.process.stdout
    suite.run()
    assert suite.process.returncode == 1


@pytest.mark.parametrize(
    "edit", [("cart/banner.txt", "hello", "bye"), ("cart/testdata/early.txt", "1", "2"), (CART, "6 > 5", "7 > 5")]
)
def test_work_of_the_whole_program_counts_for_each_of_its_tests(suite, edit):
    assert suite.run_after_edit(*edit) == CART_TESTS
    assert suite.run() == []


def test_a_failure_in_test_main_is_not_hidden_by_another(suite):
    suite.repo.replace("other/other_test.go", 'ran.Note("other")', 'ran.Note("other"); t.Fail()')
    suite.run_after_edit(CART, "6 > 5", "5 > 6")
    suite.repo.replace("other/other_test.go", "; t.Fail()", "")
    suite.run()
    assert suite.process.returncode == 1


def test_a_new_test_runs_and_one_with_a_child_process_runs_on_any_change(suite):
    suite.repo.replace(TESTS, '"os"', '"os"\n"os/exec"')
    child = 'exec.Command(os.Args[0], "-test.run=TestTotalWeight").Run()'
    assert suite.run_after_edit(
        TESTS, "func TestHook", f'func TestNew(t *testing.T) {{ expect(t, "new", {child} == nil) }}\nfunc TestHook'
    ) >= {"new", "weight"}
    assert suite.run_after_edit(CART, "n * 2", "2 * n") == {"new", "weight"}


def test_the_users_filter_still_applies(suite):
    suite.repo.replace(CART, "n + 1", "1 + n")
    suite.repo.replace(CART, "n * 2", "2 * n")
    assert suite.run(arguments=["-run", "Weight"]) == ["weight"]
    require_success(suite.process)
    assert suite.run(arguments=["-run", "Total$/two"]) == []
    assert suite.run() == ["total"]


def test_fail_fast_runs_the_failed_test_first_and_confirms_it_in_source_order(suite):
    suite.repo.replace(CART, "return 77", "return 78")
    suite.run()
    suite.repo.replace(CART, "n * 2", "2 * n")
    assert suite.run("--fail-fast") == ["hook", "weight", "hook"]
    assert suite.process.returncode == 1


def test_output_and_coverage_profile_stay_as_they_were(suite):
    def strip_durations(output):
        return sorted(re.sub(r"[\d.]+s\b", "", output).splitlines())

    repo, profile = suite.repo, suite.repo.root.parent / "cover.out"
    flags = ["-count=1", "-v", f"-coverprofile={profile}"]
    repo.replace(CART, "n * 2", "2 * n")
    plain = (
        require_success(repo.execute(*suite.command, *flags, RAN_LOG=str(suite.log))),
        sorted(profile.read_text().split("\n")),
    )
    suite.run("--all", arguments=flags)
    assert (strip_durations(suite.process.stdout), sorted(profile.read_text().split("\n"))) == (
        strip_durations(plain[0]),
        plain[1],
    )
    assert [method["tested"] for method in repo.get_json("gaps", "--base", "HEAD")["methods"]] == [True]
    assert repo.git("status", "--porcelain", "--ignored") == f"M {CART}"
    profile.unlink()
    assert suite.run(arguments=flags) == []
    assert profile.exists()
    assert suite.run_after_edit(CART, "n + 1", "1 + n") == {"total"}


def test_cgo_generics_and_build_constraints(suite):
    source = """\
        //go:build linux || darwin

        // Package other calls C.
        package other

        // static int two(void) { return 2; }
        import "C"

        func Two[T ~int]() T { return T(C.two()) }
        """
    suite.repo.write({"other/two.go": source})
    suite.repo.replace("other/other_test.go", '"testing"', '"example.org/shop/other"\n"testing"')
    assert "other" in suite.run_after_edit(
        "other/other_test.go", 'ran.Note("other")', 'ran.Note("other"); other.Two[int]()'
    )
    require_success(suite.process)
    assert suite.run_after_edit("other/two.go", "T(C.two())", "T(C.two()) + 1") == {"other"}


def test_a_compiler_error_points_at_the_users_file(suite):
    suite.run_after_edit(CART, "n + 1", "missing")
    assert f"cart.go:{suite.repo.find_line(CART, 'missing')}:33: undefined: missing" in suite.process.stderr
    assert suite.process.returncode != 0


def test_filter_for_go_test(suite):
    assert suite.repo.get_output("impacted", "--format", "go", RAN_LOG=str(suite.log)) == "^$\n"
    suite.repo.replace(CART, "n + 1", "n + 2")
    assert suite.repo.get_output("impacted", "--format", "go", RAN_LOG=str(suite.log)) == "^(TestTotal)$\n"


def test_a_named_test_runs_although_it_is_unaffected(suite):
    assert suite.run(arguments=["-run", "^TestHook$"]) == ["hook"]


def test_a_package_without_a_selected_test_is_compiled_against_a_changed_import(suite):
    suite.repo.write({"ran/unused.go": "package ran\n\nfunc Unused() int { return 1 }\n"})
    suite.repo.write(
        {"other/user.go": 'package other\nimport "example.org/shop/ran"\nfunc F() int { return ran.Unused() }\n'}
    )
    suite.run()
    require_success(suite.process)
    suite.repo.replace("ran/unused.go", "int { return 1 }", 'string { return "" }')
    suite.repo.replace(CART, "n + 1", "1 + n")
    for _ in range(2):
        suite.run()
        assert suite.process.returncode == 1
        assert "user.go" in suite.process.stderr + suite.process.stdout


def test_a_failed_build_is_remembered_although_no_file_changed(suite):
    suite.run("--all", GOCACHE="relative/path")
    assert suite.process.returncode != 0
    suite.run(GOCACHE="relative/path")
    assert suite.process.returncode != 0


STATEFUL = {
    ".gitignore": "report.txt\n",
    "go.mod": FILES["go.mod"],
    "stock/stock.go": """\
        package stock

        type Registry struct{ names map[string]bool }

        var Default = &Registry{names: map[string]bool{}}
        var Prices = map[string]int{"lamp": 0}
        var Mode string

        func (r *Registry) Add(name string)      { r.names[name] = true }
        func (r *Registry) Has(name string) bool { return r.names[name] }
        func GetName() string                    { return "desk" }
        func GetPrice() int                      { return 30 }
        func GetMode() string                    { return "quiet" }
        func GetReport() string                  { return "empty" }
        """,
    "stock/stock_test.go": """\
        package stock_test

        import (
            "example.org/shop/stock"
            "os"
            "testing"
        )

        func check(t *testing.T, ok bool) {
            if !ok {
                t.Fail()
            }
        }

        func TestAdd(t *testing.T)       { stock.Default.Add(stock.GetName()) }
        func TestHas(t *testing.T)       { check(t, stock.Default.Has("desk")) }
        func TestSetPrice(t *testing.T)  { stock.Prices["lamp"] = stock.GetPrice() }
        func TestGetPrice(t *testing.T)  { check(t, stock.Prices["lamp"] == 30) }
        func TestSetMode(t *testing.T)   { stock.Mode = stock.GetMode(); t.Cleanup(func() { stock.Mode = "" }) }
        func TestGetMode(t *testing.T)   { check(t, stock.Mode == "") }
        func TestWrite(t *testing.T)     { os.WriteFile("report.txt", []byte(stock.GetReport()), 0o600) }
        func TestRead(t *testing.T)      { text, _ := os.ReadFile("report.txt"); check(t, string(text) == "empty") }
        func TestRegion(t *testing.T)    { check(t, os.Getenv("SHOP_REGION") == "") }
        """,
}


STATE_EDITS = [
    ('"desk"', '"sofa"', {"TestAdd": "passed", "TestHas": "failed"}),
    ("30", "31", {"TestSetPrice": "passed", "TestGetPrice": "failed"}),
    ('"quiet"', '"loud"', {"TestSetMode": "passed"}),
    ('"empty"', '"full"', {"TestWrite": "passed", "TestRead": "failed"}),
]


@pytest.mark.parametrize(
    ("command", "edits"),
    [("go test", STATE_EDITS), ("go test -race -cover", STATE_EDITS[:1]), ("go1.18 test", STATE_EDITS[:1])],
    ids=["current", "race and cover", "oldest"],
)
def test_a_reader_of_shared_state_runs_with_its_writer(repo, command, edits):
    suite = Suite(repo, *command.split(), "./...").record(STATEFUL)
    for old, new, expected in edits:
        assert suite.run_after_edit("stock/stock.go", old, new).ran == expected


def test_an_environment_variable_selects_only_its_readers(repo):
    Suite(repo, "go", "test", "./...").record(STATEFUL)
    suite = Suite(repo, "go", "test", "./...", SHOP_REGION="eu", JOB_NUMBER="7")
    assert suite.run_command().ran == {"TestRegion": "failed"}
