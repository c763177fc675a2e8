"""Times `import` on generated reports: megabytes a second, and whether memory follows the lines or the file's size.

Each report describes the same generated Java sources again and again, as joined reports do, until it has its size.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import PROGRAM, measure, measure_median

METHODS = 40
STATEMENTS = 5
METHOD_LINES = STATEMENTS + 3


def format_source(name: str) -> str:
    body = "        n += n * 3;\n" * STATEMENTS
    methods = "".join(f"    void step{method}(int n) {{\n{body}    }}\n\n" for method in range(METHODS))
    return f"package shop;\nclass {name} {{\n{methods}}}\n"


def list_methods() -> list[tuple[str, range, int]]:
    """Each method's name, its lines with statements, and how often it ran."""
    starts = [4 + method * METHOD_LINES for method in range(METHODS)]
    return [(f"step{method}", range(start, start + STATEMENTS), method % 3 * 17) for method, start in enumerate(starts)]


def format_lcov(name: str) -> str:
    functions = "".join(f"FN:{lines[0]},{method}\nFNDA:{hits},{method}\n" for method, lines, hits in list_methods())
    counts = "".join(f"DA:{line},{hits}\n" for _, lines, hits in list_methods() for line in lines)
    branches = "".join(f"BRDA:{lines[0]},0,{side},{hits}\n" for _, lines, hits in list_methods() for side in (0, 1))
    return f"SF:/build/src/shop/{name}.java\n{functions}{counts}{branches}end_of_record\n"


def format_jacoco(name: str) -> str:
    def format_counters(hits: int) -> str:
        kinds = ("INSTRUCTION", "LINE", "COMPLEXITY", "METHOD")
        return "".join(f'<counter type="{kind}" missed="{int(not hits)}" covered="{hits}"/>' for kind in kinds)

    records = "".join(
        f'<method name="{method}" desc="(I)V" line="{lines[0]}">{format_counters(hits)}</method>'
        for method, lines, hits in list_methods()
    )
    counts = "".join(
        f'<line nr="{line}" mi="{int(not hits)}" ci="{hits}" mb="0" cb="0"/>'
        for _, lines, hits in list_methods()
        for line in lines
    )
    return (
        f'<package name="shop"><class name="shop/{name}" sourcefilename="{name}.java">{records}</class>'
        f'<sourcefile name="{name}.java">{counts}</sourcefile></package>'
    )


def format_cobertura(name: str) -> str:
    counts = "".join(
        f'\t\t\t\t\t\t<line number="{line}" hits="{hits}" branch="false"/>\n'
        for _, lines, hits in list_methods()
        for line in lines
    )
    return f'<class name="shop.{name}" filename="shop/{name}.java"><methods/><lines>\n{counts}</lines></class>\n'


def format_gcov(name: str) -> str:
    counts = [
        {"line_number": line, "count": hits, "function_name": method, "unexecuted_block": False, "branches": []}
        for method, lines, hits in list_methods()
        for line in lines
    ]
    return json.dumps({"gcc_version": "12.2.0", "files": [{"file": f"src/shop/{name}.java", "lines": counts}]}) + "\n"


FORMATS: dict[str, tuple[str, Callable[[str], str], str]] = {
    "lcov": ("", format_lcov, ""),
    "jacoco": ('<report name="shop">', format_jacoco, "</report>"),
    "cobertura": (
        "<coverage><packages><package><classes>",
        format_cobertura,
        "</classes></package></packages></coverage>",
    ),
    "gcov": ("", format_gcov, ""),
}


def write_report(path: Path, kind: str, names: list[str], megabytes: int) -> None:
    start, section, end = FORMATS[kind]
    template = section("@")
    with path.open("w") as report:
        report.write(start)
        for index in range(megabytes * 10**6 // len(template)):
            report.write(template.replace("@", names[index % len(names)]))
        report.write(end)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=500, help="source files, each with 200 measured lines")
    parser.add_argument("--megabytes", type=int, nargs="+", default=[20, 200])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    names = [f"Part{index}" for index in range(options.files)]
    with tempfile.TemporaryDirectory() as directory:
        root, report = Path(directory, "repo"), Path(directory, "report")
        (root / "src/shop").mkdir(parents=True)
        for name in names:
            (root / f"src/shop/{name}.java").write_text(format_source(name))
        subprocess.run(["git", "init", "--quiet", root], check=True)
        for kind in FORMATS:
            for megabytes in options.megabytes:
                write_report(report, kind, names, megabytes)
                cost = measure_median([measure(PROGRAM, "-C", root, "import", report) for _ in range(options.repeats)])
                rates = f"{megabytes / cost.seconds:4.0f} MB/s  {megabytes / cost.cpu_seconds:4.0f} MB/s of CPU"
                print(f"{kind:10} {megabytes:5} MB {cost}  {rates}")


if __name__ == "__main__":
    main()
