"""Fuzzes the readers under AddressSanitizer and UndefinedBehaviorSanitizer. Run `./dev build` first.

Needs clang-22 and libclang-rt-22-dev. The corpus and the inputs that caused faults are kept in build/fuzz.
"""

import argparse
import os
import re
import sqlite3
import subprocess
import sys
from compression import zstd
from contextlib import closing
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
OUTPUT_DIRECTORY = PROJECT / "build/fuzz"
sys.path.insert(0, str(PROJECT / "tests"))

from support.reports import JUNIT, REPORTS, TRX, format_lcov  # noqa: E402

GCC_DIRECTORY = Path(subprocess.check_output(["g++", "-print-libgcc-file-name"], text=True).strip()).parent
COMPILER = [
    "clang++-22",
    f"--gcc-install-dir={GCC_DIRECTORY}",
    "-std=c++23",
    "-O1",
    "-gline-tables-only",
    "-D_GLIBCXX_ASSERTIONS",
    "-fno-sanitize-recover=all",
]
UNITS = {
    "util": ["util/*.cpp"],
    "model": ["model/*.cpp", "store/run_codec.cpp", "store/sections.cpp"],
    "formats": ["formats/**/*.cpp"],
    "runners": [
        "recording/events.cpp",
        "recording/recording.cpp",
        "runners/native/gcov_notes.cpp",
        "runners/native/process_log.cpp",
        "runners/native/ctest_output.cpp",
        "../tests/fuzz/targets.cpp",
    ],
}
LIBRARIES = [PROJECT / "build/libresources.a", "-static-libstdc++", "-l:libboost_json.a", "-l:libboost_container.a"]
LIBRARIES += ["-lz", "-lexpat", "-lxxhash", "-lzstd", "-lre2"]
IN_MEMORY = {"TMPDIR": "/dev/shm"} if os.path.isdir("/dev/shm") else {}  # Some readers take their input as a file.
TEXT_SEEDS = {
    "reports": [
        *REPORTS.values(),
        JUNIT,
        TRX,
        "TN:Cart_tax\n" + format_lcov({5: 1}, "a.js", "FN:4,total\nFNDA:1,total\nFNL:0,9\nFNA:0,1,_ZN4Cart3taxEv\n"),
        '{"files": {"a.py": {"contexts": {"5": ["", "tests/test_a.py::Cart::tax[1]|setup"]}}}}',
        '{"tests": [{"uniformPath": "[engine:a]/[class:shop.Cart]/[method:tax()]", "duration": 1,'
        ' "paths": [{"path": "b/shop", "files": [{"fileName": "Cart.java", "coveredLines": "5-6"}]}]}]}',
    ],
    "events": [
        "code\t1\ta\\tb\t2:3\tf\th\nstart\tt\nhit\ttest:t\t1\nuse\tprocess\tx\nspawn\tx\ty\t/\tsh\n"
        "load\tx\ta\nread\tx\ta\nfound\tt\ta\t1\tf\ncases\tt\t2\nend\tt\tpassed\t0.5\nbroken\ta\ncomplete\n"
    ],
    "gcov-notes": ["oncg*22B" + "\0" * 16 + "\0\0\0\1\x28\0\0\0" + "\0" * 40 + "\0\0\x45\1\x08\0\0\0" + "\1" * 8],
    "gcov-log": ["directory /\0argument a\0binary /a\0hit 0 1 2\0blind \0time 5\0googletest event=TestEnd\0end \0"],
    "ctest-log": ["    Start 1: a b\n1/6 Test #1: a b ......   Passed    0.00 sec\n"],
    "elf": ["\x7fELF\2" + "\0" * 200],
}
STORE_TARGETS = ["outline", "run-header", "run-body", "run-page"]
TARGETS = [*TEXT_SEEDS, *STORE_TARGETS]


def list_seeds(target):
    if target not in STORE_TARGETS:
        return [seed.encode() for seed in TEXT_SEEDS[target]]
    with closing(sqlite3.connect(f"file:{PROJECT}/tests/fixtures/format-1/runs.db?immutable=1", uri=True)) as store:
        objects = [zstd.decompress(row[0]) for row in store.execute("SELECT packed FROM objects")]
    # The short ones also as section 0 of format 2, followed by another section.
    return objects + [b"\x80\0\0%c%b\4\0" % (len(data), data) for data in objects if len(data) < 0x80]


def build_fuzzer():
    """Compiles each unit whose text has changed."""
    OUTPUT_DIRECTORY.mkdir(parents=True, exist_ok=True)
    compile_unit = [*COMPILER, "-fsanitize=fuzzer-no-link,address,undefined", f"-I{PROJECT}/src"]
    for name, patterns in UNITS.items():
        sources = sorted(path for pattern in patterns for path in (PROJECT / "src").glob(pattern))
        text = "".join(f'#include "{path}"\n' for path in sources)
        preprocessed = subprocess.check_output([*compile_unit, "-E", "-xc++", "-"], input=text.encode())
        unit = OUTPUT_DIRECTORY / f"{name}.ii"
        if not unit.with_suffix(".o").exists() or unit.read_bytes() != preprocessed:
            unit.with_suffix(".o").unlink(missing_ok=True)
            unit.write_bytes(preprocessed)
            subprocess.run([*compile_unit, "-w", "-c", unit, "-o", unit.with_suffix(".o")], check=True)
    objects = [OUTPUT_DIRECTORY / f"{name}.o" for name in UNITS]
    subprocess.run(
        [*COMPILER, "-fsanitize=fuzzer,address,undefined", *objects, *LIBRARIES, "-o", OUTPUT_DIRECTORY / "fuzzer"],
        check=True,
    )


def run_target(target, seconds):
    """Returns whether it found no fault."""
    corpus = OUTPUT_DIRECTORY / target
    corpus.mkdir(exist_ok=True)
    for index, seed in enumerate(list_seeds(target)):
        (corpus / f"seed-{index}").write_bytes(seed)
    options = [
        f"-max_total_time={seconds}",
        "-timeout=10",
        "-max_len=4096",
        "-malloc_limit_mb=512",
        "-print_final_stats=1",
    ]
    arguments = [OUTPUT_DIRECTORY / "fuzzer", *options, f"-artifact_prefix={OUTPUT_DIRECTORY}/{target}-", corpus]
    result = subprocess.run(
        arguments,
        env=os.environ | IN_MEMORY | {"FUZZ_TARGET": target},
        capture_output=True,
        errors="replace",
        check=False,
    )
    runs = re.findall(r"number_of_executed_units: (\d+)", result.stderr)
    print(f"{target:12} {int(runs[0]) if runs else 0:10,} runs  {'FAULT' if result.returncode else 'no fault'}")
    if result.returncode:
        print("\n".join(line for line in result.stderr.splitlines() if not line.startswith("#"))[-4000:])
    return result.returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)} (default: all)")
    parser.add_argument("--seconds", type=int, default=15, help="for each target")
    options = parser.parse_args()
    build_fuzzer()
    results = [run_target(target, options.seconds) for target in options.targets or TARGETS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
