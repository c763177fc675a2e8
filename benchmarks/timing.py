"""Times programs as users call them."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

PROGRAM = Path(os.environ.get("WHICHTESTS", Path(__file__).resolve().parents[1] / "build/bin/whichtests"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:8.3f} s  {self.cpu_seconds:8.3f} s CPU  {self.megabytes:5.0f} MB"


def measure(*arguments: object) -> Cost:
    """Runs a program, which must succeed, without its output."""
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, arguments)), stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{arguments[0]} failed")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure_median(costs: list[Cost]) -> Cost:
    return Cost(*(statistics.median(getattr(cost, part) for cost in costs) for part in vars(costs[0])))
