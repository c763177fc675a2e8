"""Dependencies of Python tests other than the functions that they run: files, variables, packages, types and state."""

import os
import sys

import pytest

from support.repository import Repository
from support.runs import Suite

# An installed framework in miniature. It caches what it loads, and reads declarations that no project code names.
FRAMEWORK = {
    "site-packages/webkit-1.0.dist-info/RECORD": "webkit/__init__.py,,\n",
    "site-packages/webkit/__init__.py": """\
        import importlib, pathlib
        _templates = {}
        _routes = None
        _banner = None
        def _read(path):
            with open(path) as file:
                return file.read()
        def render(name):
            if name not in _templates:
                _templates[name] = _read("templates/" + name)
            return _templates[name]
        def get_banner():
            global _banner
            _banner = _banner or _read("templates/banner.txt")
            return _banner
        def _get_routes():
            global _routes
            _routes = _routes or importlib.import_module("shop.routes")
            return _routes
        def request(url):
            return _get_routes().ROUTES[url]().respond() + getattr(_get_routes(), "SUFFIX", "")
        def require(check):
            def decorate(function):
                return lambda size: function() if size <= check.__defaults__[0] else "rejected"
            return decorate
        _compiled = {}
        def compile_template(name, compiler):
            if name not in _compiled:
                _compiled[name] = compiler(_read(pathlib.Path("templates", name)))
            return _compiled[name]
        class View:
            def respond(self):
                return self.decorate(self.Meta.text)
            def decorate(self, text):
                return text
        """,
    "site-packages/tax_rates-1.0.dist-info/RECORD": "rates.py,sha256=1,\n",
    "site-packages/rates.py": "RATE = 19\n",
}
SHOP = {
    ".gitignore": "__pycache__\n.pytest_cache\n/output\n",
    "templates/home.txt": "home",
    "templates/help.txt": "help",
    "templates/banner.txt": "sale",
    "manual/index.txt": "",
    "deploy.sh": "",
    "shop/__init__.py": "",
    "shop/routes.py": "from shop import views\nROUTES = {'/': views.Home}\n",
    "shop/views.py": "import webkit\nclass Home(webkit.View):\n    class Meta:\n        text = 'welcome'\n",
    "shop/checks.py": "def check_size(limit=5):\n    pass\n",
    "shop/api.py": """\
        import webkit
        from shop.checks import check_size
        @webkit.require(check_size)
        def upload():
            return "stored"
        def compile_text(text):
            return text.upper()
        """,
    "tests/test_api.py": """\
        import webkit
        from shop import api
        def test_rejected():
            assert api.upload(6) == "rejected"
        def test_first_compilation():
            assert webkit.compile_template("footer.txt", api.compile_text)
        def test_compiled():
            assert webkit.compile_template("footer.txt", api.compile_text) == "BYE"
        """,
    "templates/footer.txt": "bye",
    "shop/values.py": "".join(f"def get_{number}():\n    return {number}\n" for number in range(101, 112)),
    "shop/store.py": """\
        from shop import values
        MODE = "normal"
        BASKET = []
        class Settings:
            __slots__ = ("limit",)
            def get_limit(self):
                if not hasattr(self, "limit"):
                    self.limit = values.get_101()
                return self.limit
        settings = Settings()
        _price = None
        def get_price():
            global _price
            if _price is None:
                _price = values.get_102()
            return _price
        def get_mode():
            return MODE
        """,
    "tests/test_files.py": """\
        import glob, os, pathlib
        def test_isdir():
            assert not os.path.isdir("legacy") and os.path.isdir("manual")
        def test_lexists():
            assert os.path.lexists("deploy.sh")
        def test_access():
            assert not os.access("deploy.sh", os.X_OK)
        def test_size():
            assert pathlib.Path("deploy.sh").stat().st_size == 0
        def test_glob():
            assert glob.glob("manual/index.txt")
        def test_lookup():
            try:
                from shop import overrides
            except ImportError:
                return
            assert False
        """,
    "tests/test_environment.py": """\
        import os
        def test_patched(monkeypatch):
            monkeypatch.setenv("SHOP_REGION", "us")
            assert os.environ["SHOP_REGION"] == "us"
        def test_variable():
            assert os.getenv("SHOP_REGION", "eu") == "eu"
        def test_prefix():
            assert not [name for name in os.environ if name.startswith("SHOP_EXTRA")]
        def test_first_rate():
            import rates
        def test_rate():
            import rates
            assert rates.RATE == 19
        """,
    "tests/test_framework.py": """\
        import webkit
        def test_first_use():
            assert webkit.render("home.txt") and webkit.get_banner() and webkit.request("/")
        def test_home():
            assert webkit.render("home.txt") == "home"
        def test_help():
            assert webkit.render("help.txt") == "help"
        def test_banner():
            assert webkit.get_banner() == "sale"
        def test_request():
            assert webkit.request("/") == "welcome"
        """,
    "tests/test_database.py": """\
        import sqlite3
        from shop import values
        connection = sqlite3.connect(":memory:")
        connection.executescript("CREATE TABLE users (id); CREATE TABLE carts (id)")
        def test_insert():
            with connection:
                connection.execute("INSERT INTO users VALUES (?)", [values.get_110()])
        def test_rolled_back():
            connection.execute("INSERT INTO carts VALUES (?)", [values.get_111()])
            connection.rollback()
            assert values.get_111() == 111
        def test_no_carts():
            assert connection.execute("SELECT * FROM carts").fetchall() == []
        def test_select():
            assert connection.execute("SELECT * FROM users").fetchall() == [(110,)]
        """,
    "tests/test_state.py": """\
        import pathlib, pytest
        from shop import store, values
        def test_first_limit():
            assert store.settings.get_limit()
        def test_limit():
            assert store.settings.get_limit() == 101
        def test_first_price():
            assert store.get_price() and values.get_103() == 103
        def test_price():
            assert store.get_price() == 102
        ORDERS = []
        def test_order():
            ORDERS.append(values.get_104())
        def test_last_order():
            assert ORDERS[-1] == 104
        def test_export():
            pathlib.Path("output").mkdir(exist_ok=True)
            pathlib.Path("output/total").write_text(str(values.get_105()))
        def test_exported():
            assert pathlib.Path("output/total").read_text() == "105"
        def test_patched_mode(monkeypatch):
            monkeypatch.setattr(store, "MODE", values.get_106())
            assert store.get_mode() == 106
        def test_mode():
            assert store.get_mode() == "normal"
        @pytest.fixture
        def basket():
            store.BASKET.clear()
        def test_full_basket(basket):
            store.BASKET.append(values.get_107())
            assert store.BASKET == [107]
        def test_empty_basket(basket):
            assert store.BASKET == []
        @pytest.fixture(scope="module")
        def session():
            return {}
        class TestSteps:
            def test_create(self):
                type(self).created = values.get_108()
            def test_created(self):
                assert self.created == 108
        def test_login(session):
            session["user"] = values.get_109()
        def test_logged_in(session):
            assert session["user"] == 109
        """,
}


def change_value(number):
    return ("shop/values.py", f"return {number}", "return 1")


HOOK = "    def decorate(self, text):\n        return text.upper()\n    class Meta"
# name: (the edit, the tests that it breaks, tests that must not run)
EDITS = {
    "new directory": (("legacy/notes.txt", None, ""), ["test_isdir"], ["test_lexists"]),
    "file size": (("deploy.sh", None, "exit\n"), ["test_size"], ["test_lexists"]),
    "failed import": (("shop/overrides.py", None, ""), ["test_lookup"], ["test_size"]),
    "cached template": (("templates/home.txt", "home", "start"), ["test_home"], ["test_help", "test_request"]),
    "cached file without a key": (("templates/banner.txt", "sale", "new"), ["test_banner"], ["test_home"]),
    "variable read by a library": (("shop/routes.py", "'/'", "'/home'"), ["test_first_use", "test_request"], []),
    "new variable": (("shop/routes.py", "ROUTES", "SUFFIX = '!'\nROUTES"), ["test_request"], ["test_size"]),
    "renamed variable": (("shop/routes.py", "ROUTES", "URLS"), ["test_first_use", "test_request"], ["test_size"]),
    "renamed class": (("shop/views.py", "Meta", "Options"), ["test_first_use", "test_request"], ["test_size"]),
    "nested class": (("shop/views.py", "welcome", "hello"), ["test_request"], ["test_size"]),
    "new hook": (("shop/views.py", "    class Meta", HOOK), ["test_request"], ["test_size"]),
    "signature read by a library": (("shop/checks.py", "5", "9"), ["test_rejected"], ["test_size"]),
    "callback of a cached load": (("shop/api.py", "upper", "title"), ["test_compiled"], ["test_rejected"]),
    "lazy attribute": (change_value(101), ["test_limit"], ["test_price"]),
    "lazy global": (change_value(102), ["test_price"], ["test_limit"]),
    "other work of the first user": (change_value(103), ["test_first_price"], ["test_price"]),
    "module-level list": (change_value(104), ["test_last_order"], ["test_price"]),
    "written file": (change_value(105), ["test_exported"], ["test_price"]),
    "restored value": (change_value(106), ["test_patched_mode"], ["test_mode"]),
    "list cleared in set-up": (change_value(107), ["test_full_basket"], ["test_empty_basket"]),
    "class attribute": (change_value(108), ["test_created"], ["test_price"]),
    "shared fixture value": (change_value(109), ["test_logged_in"], ["test_price"]),
    "database table": (change_value(110), ["test_select"], ["test_no_carts"]),
    "database rollback": (change_value(111), ["test_rolled_back"], ["test_no_carts", "test_select"]),
    "reader runs with its writer": (
        ("tests/test_state.py", "[-1] == 104", "[-1] == 1"),
        ["test_last_order"],
        [],
    ),
}


@pytest.fixture(scope="module", params=[sys.executable, "python3.9"], ids=["latest", "oldest"])
def shop(request, tmp_path_factory):
    repo = Repository.create(tmp_path_factory.mktemp("shop") / "repo")
    repo.write({f"../{path}": text for path, text in FRAMEWORK.items()})
    variables = {"PYTHONPATH": str(repo.root.parent / "site-packages"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return Suite(repo, request.param, "-m", "pytest", "-q", **variables).record(SHOP)


def check_run(shop, failed, unaffected, **variables):
    result = Suite(shop.repo, *shop.command, **shop.variables | variables).run_command("--no-record")
    assert {name for name, outcome in result.ran.items() if outcome == "failed"} == set(failed), result.stderr
    assert not set(unaffected) & set(result.ran)


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_selects_the_tests_that_it_breaks(shop, name):
    exported = shop.repo.read("output/total")
    try:
        shop.check_edit(*EDITS[name])
    finally:
        shop.repo.write({"output/total": exported})


@pytest.mark.parametrize(
    ("command", "failed"),
    [("rm -r manual", ["test_isdir", "test_glob"]), ("chmod +x deploy.sh", ["test_access"])],
    ids=["deleted directory", "file mode"],
)
def test_file_checks(shop, command, failed):
    shop.repo.execute("sh", "-c", command)
    try:
        check_run(shop, failed, ["test_lexists", "test_mode"])
    finally:
        shop.repo.git("checkout", "--", ".")


def test_variables(shop):
    check_run(shop, ["test_variable"], ["test_patched", "test_mode"], SHOP_REGION="us")
    check_run(shop, ["test_prefix"], ["test_variable", "test_mode"], SHOP_EXTRA_TAX="1", BUILD_NUMBER="7")


def test_an_upgraded_package_selects_its_users(shop):
    paths = ("site-packages/tax_rates-1.0.dist-info/RECORD", "site-packages/rates.py")
    shop.repo.write({f"../{path}": FRAMEWORK[path].replace("1", "2") for path in paths})
    try:
        check_run(shop, ["test_rate"], ["test_variable", "test_home"])
    finally:
        shop.repo.write({f"../{path}": FRAMEWORK[path] for path in paths})


def record_sum_suite(repo):
    files = {
        ".gitignore": SHOP[".gitignore"],
        "sums.py": "def one():\n    return 1\n",
        "test_sums.py": "import sums\ndef test_one():\n    assert sums.one() == 1\ndef test_other():\n    pass\n",
    }
    return Suite(repo, sys.executable, "-m", "pytest", "-q", PYTHONDONTWRITEBYTECODE="").record(files)


@pytest.mark.parametrize("path", ["sums.py", "test_sums.py"])
def test_an_edit_that_keeps_size_and_time_does_not_run_stale_bytecode(repo, path):
    suite = record_sum_suite(repo)
    modification_time = (repo.root / path).stat().st_mtime
    repo.replace(path, "1", "2")
    os.utime(repo.root / path, (modification_time, modification_time))
    assert suite.run_command().ran["test_one"] == "failed"


def test_status_5_only_if_the_plain_command_finds_no_test(repo):
    suite = record_sum_suite(repo)
    repo.replace("sums.py", "1", "2")
    assert suite.run_command(arguments=["-k", "nothing"]).returncode == 5
    assert suite.run_command(arguments=["-k", "other"]).returncode == 0


def test_state_tracking_keeps_no_object_alive(repo):
    tests = """\
        import weakref
        class Item:
            pass
        ITEMS = [Item()]
        def count_items():
            return len(ITEMS)
        def test_count():
            assert count_items() == 1
        def test_collected():
            reference = weakref.ref(ITEMS[0])
            assert count_items() == 1
            ITEMS.clear()
            assert reference() is None
        """
    suite = Suite(repo, sys.executable, "-m", "pytest", "-q").record({"test_items.py": tests})
    assert suite.everything == {"test_count", "test_collected"}
