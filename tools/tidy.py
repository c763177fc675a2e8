"""Runs clang-tidy on the project's C++, one module at a time. The argument is the build directory."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def run_clang_tidy(build_directory: Path, compiler: str, source: str) -> str:
    """Returns the findings in one translation unit, parsed with the standard library of `compiler`."""
    libgcc = Path(subprocess.check_output([compiler, "-print-libgcc-file-name"], text=True).strip())
    command = ["clang-tidy-22", "--quiet", "-p", str(build_directory), "--config-file=.clang-tidy", source]
    command.append(f"--extra-arg=--gcc-install-dir={libgcc.parent}")
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    return process.stdout + process.stderr if process.returncode else ""


def main() -> int:
    build_directory = Path(sys.argv[1])
    entries = json.loads((build_directory / "compile_commands.json").read_text())
    compilers = {entry["file"]: entry["command"].split()[0] for entry in entries if not entry["file"].endswith(".c")}
    sources = sorted(compilers, key=os.path.getsize, reverse=True)
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        findings = "".join(pool.map(lambda source: run_clang_tidy(build_directory, compilers[source], source), sources))
    print(findings, end="")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
