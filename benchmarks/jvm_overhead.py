"""Times a Maven suite on the JUnit Platform alone, recorded by whichtests, and with JaCoCo dumped after each test.

The project's pom must take its argLine from the property, as JaCoCo needs. Compile the project first.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from timing import PROGRAM, Cost, measure, measure_median

JACOCO_VERSION = "0.8.16"
LISTENER_LIBRARIES = [
    f"org.jacoco:org.jacoco.agent:{JACOCO_VERSION}:jar:runtime",
    "org.junit.platform:junit-platform-launcher:6.1.3",
    "org.junit.platform:junit-platform-engine:6.1.3",
    "org.apiguardian:apiguardian-api:1.1.2",
]


def get_jacoco_options(maven: str, directory: Path) -> list[str]:
    """Builds the listener that dumps, and returns what Maven needs to use it."""
    for artifact in LISTENER_LIBRARIES:
        copy = ["dependency:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={directory}"]
        subprocess.run([maven, "--batch-mode", "--quiet", *copy], cwd=directory, check=True)
    classes = directory / "classes"
    listener = Path(__file__).resolve().with_name("DumpPerTest.java")
    subprocess.run(["javac", "-Xlint:all", "-cp", f"{directory}/*", "-d", str(classes), str(listener)], check=True)
    services = classes / "META-INF/services"
    services.mkdir(parents=True)
    (services / "org.junit.platform.launcher.TestExecutionListener").write_text("DumpPerTest\n")
    return [f"-Dmaven.test.additionalClasspath={classes}", f"-Ddumps={directory / 'dumps.exec'}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("command", nargs="+", help="the Maven command, after --")
    arguments = parser.parse_args()
    maven, *goals = arguments.command
    os.chdir(arguments.project)

    with tempfile.TemporaryDirectory() as directory:
        prepare_agent = f"org.jacoco:jacoco-maven-plugin:{JACOCO_VERSION}:prepare-agent"
        alone = [maven, *goals, "-Djacoco.skip"]
        commands = {
            "alone": alone,
            "whichtests": [PROGRAM, "run", "--all", "--store", f"{directory}/store", "--", *alone],
            "JaCoCo per test": [maven, prepare_agent, *goals, *get_jacoco_options(maven, Path(directory))],
        }
        costs: dict[str, list[Cost]] = {name: [] for name in commands}
        for _ in range(arguments.rounds):
            for name, command in commands.items():
                costs[name].append(measure(*command))
        if not Path(directory, "dumps.exec").stat().st_size:
            parser.error("JaCoCo dumped nothing")

    base = measure_median(costs["alone"])
    for name, rounds in costs.items():
        cost = measure_median(rounds)
        wall, cpu = cost.seconds / base.seconds - 1, cost.cpu_seconds / base.cpu_seconds - 1
        print(f"{name:16} {cost}  {wall:+7.1%} wall  {cpu:+7.1%} CPU")


if __name__ == "__main__":
    main()
