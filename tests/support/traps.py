"""Edits that break a test which executed no changed line. As a program, it commits and reverts each in turn:

python3 -m support.traps python|java DIRECTORY
"""

import sys
from dataclasses import dataclass

from support.repository import Repository


@dataclass
class Trap:
    """Replaces `old` in `path`. Without `old`, `new` is the whole file, or None to delete it."""

    path: str
    old: str | None
    new: str | None
    breaks: str

    def apply(self, repo):
        if self.old is None:
            repo.write({self.path: self.new})
        else:
            repo.replace(self.path, self.old, self.new)


PYTHON_FILES = {
    ".gitignore": "__pycache__\n.pytest_cache\n.testmondata*\nreport.xml\n",
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "inn/__init__.py": "from inn.guests import MAX_GUESTS\nfrom inn.pets import MAX_PETS as PET_LIMIT\n",
    "inn/pets.py": "MAX_PETS = 2\n",
    "inn/guests.py": "MAX_GUESTS = 4\n",
    "inn/limits.py": "FLOORS = 3\nROOMS = FLOORS * 10\n",
    "inn/compat.py": "from math import floor as rounded\n",
    "inn/menu.json": '{"soup": 4}\n',
    "inn/prices.json": '{"night": 80}\n',
    "inn/addons/__init__.py": "",
    "inn/addons/sauna.py": "NAME = 'sauna'\n",
    "inn/optional.py": "ENABLED = True\n",
    "inn/routes.py": """
        TABLE = {}
        def route(path):
            def register(function):
                TABLE[path] = function
                return function
            return register
        @route("/book")
        def book():
            return "booked"
        """,
    "inn/rooms.py": """
        import enum
        class View(enum.Enum):
            SEA = 1
            YARD = 2
        class Room:
            beds = 1
            def label(self):
                return "room"
        class Suite(Room):
            pass
        class Cleaner:
            def clean(self, kind):
                return getattr(self, "clean_" + kind, lambda: "swept")()
        """,
    "inn/desk.py": """
        import functools
        import json
        import pathlib
        import pkgutil
        from inn import addons
        from inn.compat import rounded
        from inn.limits import ROOMS as CAPACITY
        HERE = pathlib.Path(__file__).parent
        _ledger = None
        def capacity():
            return CAPACITY
        def tip(amount):
            return rounded(amount)
        def menu():
            return json.loads((HERE / "menu.json").read_text())
        @functools.cache
        def prices():
            return json.loads((HERE / "prices.json").read_text())
        def opening_balance():
            return 100
        def ledger():
            global _ledger
            if _ledger is None:
                _ledger = {"balance": opening_balance()}
            return _ledger
        def addon_names():
            return [module.name for module in pkgutil.iter_modules(addons.__path__)]
        def greeting():
            return "welcome"
        def has_option():
            try:
                from inn import optional
            except ImportError:
                return False
            return True
        """,
    "apart.py": "def nothing():\n    return 0\n",
    "tests/test_apart.py": "import apart\ndef test_apart():\n    assert apart.nothing() == 0\n",
    "tests/inn/test_guests.py": """
        import time
        import inn
        MAX_GUESTS = 4
        def test_guests():
            time.sleep(0.1)  # Keeps it from being selected as the fastest test that loads the module.
            assert inn.MAX_GUESTS == MAX_GUESTS
        def test_pets():
            time.sleep(0.1)
            assert getattr(inn, "PET_LIMIT") == 2
        """,
    "tests/inn/test_inn.py": """
        import os
        import subprocess
        import sys
        import pytest
        from inn import desk, rooms, routes
        @pytest.fixture(scope="module")
        def greeting():
            return desk.greeting()
        def test_capacity():
            assert desk.capacity() == 30
        def test_tip():
            assert desk.tip(1.5) == 1
        def test_menu():
            assert desk.menu()["soup"] == 4
        def test_prices_fill():
            assert desk.prices()
        def test_prices():
            assert desk.prices()["night"] == 80
        def test_ledger_fill():
            assert desk.ledger()
        def test_ledger():
            assert desk.ledger()["balance"] == 100
        def test_addons():
            assert desk.addon_names() == ["sauna"]
        def test_option():
            assert desk.has_option()
        def test_greeting_fill(greeting):
            assert greeting
        def test_greeting(greeting):
            assert greeting == "welcome"
        def test_label():
            assert rooms.Suite().label() == "room"
        def test_truth():
            assert rooms.Suite()
        def test_beds():
            assert rooms.Suite().beds == 1
        def test_views():
            assert len(rooms.View) == 2
        def test_kinds():
            assert len(rooms.Room.__subclasses__()) == 1
        def test_clean():
            assert rooms.Cleaner().clean("pool") == "swept"
        def test_routes():
            assert list(routes.TABLE) == ["/book"]
        def test_season():
            assert "INN_SEASON" not in os.environ
        def test_child():
            code = "from inn import routes; print(routes.book())"
            assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "booked"
        """,
}
AUTOUSE = (
    "import pytest\n@pytest.fixture(autouse=True)\ndef season(monkeypatch):\n"
    "    monkeypatch.setenv('INN_SEASON', 'high')\n"
)
PYTHON_TRAPS = {
    "constant through a chain and an alias": Trap("inn/limits.py", "= 3", "= 4", "test_capacity"),
    "re-exported import": Trap("inn/compat.py", "floor", "ceil", "test_tip"),
    "re-exported constant with a homonym": Trap("inn/guests.py", "4", "5", "test_guests"),
    "constant that is looked up by its alias": Trap("inn/pets.py", "2", "3", "test_pets"),
    "data file": Trap("inn/menu.json", "4", "5", "test_menu"),
    "data file behind a cache": Trap("inn/prices.json", "80", "90", "test_prices"),
    "lazy singleton": Trap("inn/desk.py", "return 100", "return 0", "test_ledger"),
    "shared fixture": Trap("inn/desk.py", '"welcome"', '"hello"', "test_greeting"),
    "discovered module": Trap("inn/addons/gym.py", None, "NAME = 'gym'\n", "test_addons"),
    "deleted module": Trap("inn/optional.py", None, None, "test_option"),
    "new override": Trap("inn/rooms.py", "    pass", "    def label(self):\n        return 'suite'", "test_label"),
    "new special method": Trap("inn/rooms.py", "    pass", "    def __len__(self):\n        return 0", "test_truth"),
    "new class attribute": Trap("inn/rooms.py", "    pass", "    beds = 2", "test_beds"),
    "new enum member": Trap("inn/rooms.py", "YARD = 2", "YARD = 2\n    PARK = 3", "test_views"),
    "new subclass": Trap("inn/rooms.py", "class Cleaner", "class Loft(Room):\n    pass\nclass Cleaner", "test_kinds"),
    "method found by name": Trap(
        "inn/rooms.py", "class Cleaner:", "class Cleaner:\n    def clean_pool(self):\n        return 1", "test_clean"
    ),
    "decorator argument": Trap("inn/routes.py", "/book", "/reserve", "test_routes"),
    "new automatic fixture": Trap("tests/inn/conftest.py", None, AUTOUSE, "test_season"),
    "child process": Trap("inn/routes.py", '"booked"', '"full"', "test_child"),
}

JAVA_SOURCES = {
    "Limits": "class Limits {\n    static final int FLOORS = 3;\n}",
    "Room": 'class Room {\n    int beds = 1;\n    String label() { return "room"; }\n}',
    "Suite": "class Suite extends Room {\n}",
    "View": "enum View { SEA, YARD }",
    "Addon": "public interface Addon { }",
    "Sauna": "public class Sauna implements Addon { }",
    "Rates": "class Rates {\n    static final int[] NIGHTS = load();\n"
    "    static int[] load() { return new int[] {80}; }\n}",
    "Balance": "class Balance {\n    static int opening() { return 100; }\n}",
    "Ledger": "class Ledger {\n    private static Integer balance;\n    static int balance() {\n"
    "        if (balance == null) balance = Balance.opening();\n        return balance;\n    }\n}",
    "Desk": "class Desk {\n    static int rooms() { return Limits.FLOORS * 10; }\n"
    '    static String kind(long n) { return "long"; }\n}',
}
JAVA_CHECKS = {
    "apart": "assertEquals(2, 1 + 1)",
    "rooms": "assertEquals(30, Desk.rooms())",
    "kind": 'assertEquals("long", Desk.kind(1))',
    "label": 'assertEquals("room", new Suite().label())',
    "beds": "assertEquals(1, new Suite().beds)",
    "views": "assertEquals(2, View.values().length)",
    "marks": "assertEquals(0, Suite.class.getAnnotations().length)",
    "addons": "assertFalse(java.util.ServiceLoader.load(Addon.class).iterator().hasNext())",
    "menu": "assertEquals('4', getClass().getResourceAsStream(\"/menu.txt\").read())",
    "season": 'assertEquals("low", System.getProperty("season"))',
    "ratesFirst": "assertEquals(80, Rates.NIGHTS[0])",
    "ratesSecond": "assertEquals(80, Rates.NIGHTS[0])",
    "ledgerFirst": "assertEquals(100, Ledger.balance())",
    "ledgerSecond": "assertEquals(100, Ledger.balance())",
}
JAVA = "src/main/java/inn/"
JAVA_FILES = {
    ".gitignore": "target\n.ekstazi\n",
    "pom.xml": """\
        <project xmlns="http://maven.apache.org/POM/4.0.0">
          <modelVersion>4.0.0</modelVersion>
          <groupId>org.example</groupId><artifactId>inn</artifactId><version>1</version>
          <properties>
            <maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target>
          </properties>
          <dependencies><dependency>
            <groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version><scope>test</scope>
          </dependency></dependencies>
          <build><plugins>
            <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.11.0</version></plugin>
            <plugin><artifactId>maven-surefire-plugin</artifactId><version>2.22.2</version><configuration>
              <systemPropertyVariables><season>low</season></systemPropertyVariables>
            </configuration></plugin>
          </plugins></build>
        </project>
        """,
    "src/main/resources/menu.txt": "4\n",
    **{f"{JAVA}{name}.java": f"package inn;\n{source}\n" for name, source in JAVA_SOURCES.items()},
    # A class for each check, so that tools which select whole classes cannot catch one by selecting another.
    **{
        f"src/test/java/inn/{name.title()}Test.java": "package inn;\nimport static org.junit.Assert.*;\n"
        f"public class {name.title()}Test {{\n"
        f"    @org.junit.Test public void {name}() throws Exception {{ {check}; }}\n}}\n"
        for name, check in JAVA_CHECKS.items()
    },
}
JAVA_TRAPS = {
    "inlined constant": Trap(JAVA + "Limits.java", "3", "4", "rooms"),
    "new overload": Trap(JAVA + "Desk.java", "Desk {", 'Desk {\n    static String kind(int n) { return ""; }', "kind"),
    "new override": Trap(JAVA + "Suite.java", "Room {", 'Room {\n    String label() { return ""; }', "label"),
    "inherited field": Trap(JAVA + "Room.java", "= 1", "= 2", "beds"),
    "new enum member": Trap(JAVA + "View.java", "YARD", "YARD, PARK", "views"),
    "new annotation": Trap(JAVA + "Suite.java", "class", "@Deprecated class", "marks"),
    "new service": Trap("src/main/resources/META-INF/services/inn.Addon", None, "inn.Sauna\n", "addons"),
    "resource": Trap("src/main/resources/menu.txt", "4", "5", "menu"),
    "build file": Trap("pom.xml", ">low<", ">high<", "season"),
    "class initialiser": Trap(JAVA + "Rates.java", "80", "90", "ratesFirst ratesSecond"),
    "lazy singleton": Trap(JAVA + "Balance.java", "100", "0", "ledgerFirst ledgerSecond"),
}
PROJECTS = {"python": (PYTHON_FILES, PYTHON_TRAPS), "java": (JAVA_FILES, JAVA_TRAPS)}


def commit_traps(language, directory):
    files, traps = PROJECTS[language]
    repo = Repository.create(directory)
    repo.commit(files, "Start")
    for name, trap in traps.items():
        trap.apply(repo)
        repo.commit(message=name)
        repo.git("revert", "--no-edit", "HEAD")


if __name__ == "__main__":
    commit_traps(*sys.argv[1:])
