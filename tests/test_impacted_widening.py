"""What an imported report cannot show, and selection must find by names, types and modules."""

import pytest

from support.testwise import Result, import_results, list_selected

MAIN = "core/src/main/java/zoo/"
TEST = "core/src/test/java/zoo/"
FILES = {
    "pom.xml": "<project><artifactId>parent</artifactId><module>core</module><module>shop</module></project>",
    "core/pom.xml": "<project><artifactId>zoo-core</artifactId></project>",
    "shop/pom.xml": "<project><artifactId>zoo-shop</artifactId><dependency>zoo-core</dependency></project>",
    "maps/pom.xml": "<project><artifactId>zoo-maps</artifactId></project>",
    "core/src/test/resources/beans.xml": '<bean init-method="wake"/>',
    MAIN + "Limits.java": """
        package zoo;
        class Limits {
            static final int BASE = 4;
            static final int UNUSED = 5;
        }
        """,
    MAIN + "Diet.java": """
        package zoo;
        class Diet {
            static final int DAILY = Limits.BASE * 2;
            static int ration() {
                return DAILY;
            }
            static int weigh(long grams) {
                return 1;
            }
            static int weigh(long grams, long tare) {
                return 2;
            }
        }
        """,
    MAIN + "Animal.java": """
        package zoo;
        class Animal {
            String sound() {
                return "...";
            }
            void wake() {
                System.gc();
            }
        }
        """,
    MAIN + "Lion.java": "package zoo;\nclass Lion extends Animal implements Iterable<Cub> {\n}\n",
    MAIN + "Size.java": "package zoo;\nenum Size {\n    SMALL,\n    LARGE\n}\n",
    MAIN + "Keeper.java": """
        package zoo;
        class Keeper {
            private static String roster;
            static String today() {
                if (roster == null) roster = draw();
                return roster;
            }
            static String draw() {
                return "early";
            }
        }
        """,
    TEST + "Cages.java": "package zoo;\nclass Cages {\n    static int count() {\n        return 3;\n    }\n}\n",
    TEST + "ZooTest.java": """
        package zoo;
        import org.junit.jupiter.api.*;
        class ZooTest {
            @Test void ration() { Diet.ration(); }
            @Test void weighOne() { Diet.weigh(1); }
            @Test void weighTwo() { Diet.weigh(1, 2); }
            @Test void roars() { new Lion().sound(); }
            @Test void hums() { new Animal().sound(); }
            @Test void sizes() { Size.values(); }
            @Test void draws() { Keeper.today(); }
            @Test void reuses() { Keeper.today(); }
            @Test void cages() { Cages.count(); }
            @BeforeEach void open() { }
            @Test void reflects() { Keeper.class.getDeclaredMethods(); }
        }
        """,
    TEST + "GateTest.java": """
        package zoo;
        import org.junit.jupiter.api.*;
        class GateTest {
            @BeforeEach void open() { System.setProperty("gate", "open"); }
            @Test void enters() { System.getProperty("gate"); }
        }
        """,
    "shop/src/test/java/shop/TillTest.java": "package shop;\nclass TillTest {\n    @Test void rings() { }\n}\n",
    "maps/src/test/java/maps/PathTest.java": "package maps;\nclass PathTest {\n    @Test void leads() { }\n}\n",
}
COVERAGE = {
    "zoo/ZooTest/ration": [("Diet", "return DAILY")],
    "zoo/ZooTest/weighOne": [("Diet", "return 1")],
    "zoo/ZooTest/weighTwo": [("Diet", "return 2")],
    "zoo/ZooTest/roars": [("Animal", 'return "..."')],
    "zoo/ZooTest/hums": [("Animal", 'return "..."'), ("Animal", "System.gc")],
    "zoo/ZooTest/sizes": [],
    "zoo/ZooTest/draws": [("Keeper", "return roster"), ("Keeper", 'return "early"')],
    "zoo/ZooTest/reuses": [("Keeper", "return roster")],
    "zoo/ZooTest/cages": [],
    "zoo/ZooTest/reflects": [],
    "zoo/GateTest/enters": [],
    "shop/TillTest/rings": [],
    "maps/PathTest/leads": [],
}
CORE = " ".join(name.rpartition("/")[2] for name in COVERAGE if name.startswith("zoo/"))

# The file, the old text (None to write the whole file), the new text, and exactly the tests to select.
CASES = {
    "constant through a chain": (MAIN + "Limits.java", "= 4", "= 6", "ration"),
    "unused constant": (MAIN + "Limits.java", "= 5", "= 6", ""),
    "new override": (MAIN + "Lion.java", "{\n", '{\n    String sound() { return "roar"; }\n', "roars"),
    "new implicit method": (MAIN + "Lion.java", "{\n", '{\n    public String toString() { return ""; }\n', "roars"),
    "new override of a default": (MAIN + "Lion.java", "{\n", "{\n    public void forEach(Consumer c) { }\n", "roars"),
    "new unused method": (MAIN + "Lion.java", "{\n", "{\n    int age() { return 1; }\n", ""),
    "new class with a common field": (MAIN + "Rota.java", None, "package zoo;\nclass Rota { String sound; }", ""),
    "new overload": (MAIN + "Diet.java", "Diet {", "Diet {\n    static int weigh(int g) { return 3; }", "weighOne"),
    "new supertype": (MAIN + "Lion.java", "implements", "implements Runnable,", "roars"),
    "new enum member": (MAIN + "Size.java", "LARGE", "LARGE,\n    HUGE", "sizes"),
    "lazy value": (MAIN + "Keeper.java", "early", "late", "draws reuses"),
    "helper of tests": (TEST + "Cages.java", "3", "4", "cages"),
    "set-up": (TEST + "GateTest.java", '"open"', '"shut"', "enters"),
    "deleted file": (MAIN + "Lion.java", None, None, "roars"),
    "syntax error": (MAIN + "Diet.java", "return 2;", "return 2 (;", "ration weighOne weighTwo"),
    "pure rename": (MAIN + "Limits.java", "UNUSED", "SPARE", ""),
    "rename seen by reflection": (MAIN + "Keeper.java", "draw(", "pick(", "draws reflects reuses"),
    "rename seen by a data file": (MAIN + "Animal.java", "wake", "rise", "hums roars"),
    "build file of a library": ("core/pom.xml", "</project>", "<x/></project>", CORE + " rings"),
    "build file of a leaf": ("maps/pom.xml", "</project>", "<x/></project>", "leads"),
    "root build file": ("pom.xml", "</project>", "<x/></project>", CORE + " rings leads"),
    "lock file of another language": ("package-lock.json", None, "{}", ""),
    "data file": ("shop/src/main/resources/prices.csv", None, "1,2", "rings"),
    "prose as test data": ("shop/src/test/resources/README.md", None, "Hello", "rings"),
    "code in another language": ("shop/scripts/till.py", None, "def ring():\n    pass\n", "rings"),
    "discovered class": ("maps/src/main/java/maps/Gps.java", None, "package maps;\n@Component class Gps {}", "leads"),
    "prose": ("docs/visit.html", None, "Welcome", ""),
    "stray output": ("core/target/jacoco.exec", None, "binary", ""),
}


@pytest.mark.parametrize("case", CASES)
def test_widening(repo, case):
    repo.commit(FILES)
    import_results(
        repo,
        {
            f"{name}()": Result([(f"{MAIN}{type_}.java", text) for type_, text in lines])
            for name, lines in COVERAGE.items()
        },
    )
    path, old, new, expected = CASES[case]
    if old is None:
        repo.write({path: new})
    else:
        repo.replace(path, old, new)
    assert sorted(list_selected(repo)) == sorted(expected.split())
