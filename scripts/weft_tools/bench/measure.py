"""Running the benchmark's programs."""

import json
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..process import CORES, attempt, output_of
from .build import Benchmark
from .results import SWEPT, Figure, Results, Row

OVERHEADS = ("launch", "100 team barriers")
OVERSUBSCRIBED = ", 4 threads a core"

# The runtime's own bookkeeping, and pages of code that a first call touches.
MEMORY_LIMITS = {"allocations": 0, "MiB": 0.01, "host": 0.02}


@dataclass(frozen=True)
class Selection:
    """Which workloads to run, and on how many elements, as powers of two."""

    pattern: str
    cached: int
    large: int | None
    sweep: Sequence[int]


def describe_cpu() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{CORES} cores of {model[1] if model else 'an unknown CPU'}"


def describe_gpu() -> str:
    return output_of(["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]).splitlines()[0]


def absorb(lines: str, backend: str, suffix: str, results: Results) -> None:
    for entry in map(json.loads, lines.splitlines()):
        if quantity := entry.get("quantity"):
            limit = MEMORY_LIMITS[quantity.split()[0]]
            results.figures.append(Figure(backend, quantity, entry["value"], at_most=limit))
            continue
        name = entry["workload"].split(",")[0] + suffix if suffix else entry["workload"]
        row = results.row(backend, name)
        if row is None:
            row = Row(backend, name)
            results.rows.append(row)
        row.microseconds[entry["implementation"]] = entry["microseconds"]
        row.agrees &= entry["agrees"]


def measure(
    benchmark: Benchmark, selection: Selection, modules: Sequence[Path], results: Results
) -> bool:
    """Adds one back end's figures to the results, and returns whether every workload ran."""
    results.hardware[benchmark.backend] = describe_gpu() if benchmark.on_gpu else describe_cpu()
    large = selection.large or (28 if benchmark.on_gpu else 27)
    threads = int(os.environ.get("WEFT_NUM_THREADS", CORES))

    def run(pattern: str, count: int, suffix: str = "", size: int = large) -> bool:
        environment = {"WEFT_NUM_THREADS": str(count), "OMP_NUM_THREADS": str(count)}
        command = [benchmark.executable, pattern, str(selection.cached), str(size), *modules]
        done = attempt([*map(str, command)], environment)
        print(done.stderr, end="", file=sys.stderr)
        if done.returncode != 0:
            print(f"the {benchmark.backend} benchmark ended with status {done.returncode}")
        absorb(done.stdout, benchmark.backend, suffix, results)
        return done.returncode == 0

    good = run(selection.pattern, threads)
    crowded = [name for name in OVERHEADS if re.search(selection.pattern, name + OVERSUBSCRIBED)]
    if crowded and benchmark.backend == "pthreads":
        good &= run("|".join(crowded), 4 * CORES, OVERSUBSCRIBED)
    for size in selection.sweep:
        good &= run(f"^({'|'.join(SWEPT)})(, in memory)?$", threads, f", 2^{size}", size)
    return good
