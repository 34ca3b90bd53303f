"""How long weftc takes, alone and with nvcc."""

import json
import os
import shlex
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from ..process import Command, Failure, quoted
from ..toolchain import Toolchain, installed_modes
from . import BENCH
from .build import configure_kokkos
from .measure import describe_cpu
from .results import Figure, Results, Row

ONE_KERNEL = BENCH / "build_time/one_kernel.cpp"


def cost_of(command: Command, folder: Path | None = None) -> tuple[float, float]:
    """The microseconds and the peak GiB of one run."""
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise Failure(f"failed: {quoted(command)}")
    return 1e6 * (time.perf_counter() - start), usage.ru_maxrss / 2**20


def median_time(command: Command, folder: Path | None = None) -> float:
    return statistics.median(cost_of(command, folder)[0] for _ in range(3))


def many_kernels(count: int, work: Path) -> Path:
    include, kernel = ONE_KERNEL.read_text().split("\n", 1)
    source = work / f"kernels_{count}.cpp"
    source.write_text(include + "".join(kernel.replace("dot", f"dot{n}") for n in range(count)))
    return source


def kokkos_time(installation: Path, work: Path) -> float:
    database = configure_kokkos(installation.resolve(), True, work) / "compile_commands.json"
    entries = json.loads(database.read_text())
    entry = next(entry for entry in entries if entry["file"].endswith("one_kernel.cpp"))
    return median_time(shlex.split(entry["command"]), Path(entry["directory"]))


def measure_build_times(prefix: Path, kokkos: Path | None, work: Path, results: Results) -> None:
    results.hardware["build"] = describe_cpu()
    tools = Toolchain(prefix, installed_modes(prefix, ["cuda", "pthreads"])[0])
    generated = work / f"one_kernel{tools.mode.suffix}"
    weftc = median_time(tools.translate(ONE_KERNEL, generated))

    if clang := shutil.which("clang++-22"):
        flags = ["-fsyntax-only", "-Wno-unknown-attributes", *tools.source_flags]
        times = {"Weft": weftc, "clang": median_time([clang, *flags, ONE_KERNEL])}
        results.rows.append(Row("build", "weftc, one kernel", times))

    if tools.mode.name == "cuda" and kokkos and kokkos.is_dir():
        nvcc = median_time(tools.compile(generated, work / "one_kernel.o"))
        times = {"Weft": weftc + nvcc, "Kokkos": kokkos_time(kokkos, work)}
        results.rows.append(Row("build", "weftc and nvcc, one kernel", times))

    (hundred, _), (thousand, memory) = (
        cost_of(tools.translate(many_kernels(count, work), generated)) for count in (100, 1000)
    )
    results.figures += [
        Figure("build", "weftc's time for 1000 kernels over 100", thousand / hundred, at_most=10),
        Figure("build", "weftc's GiB for 1000 kernels", memory, at_most=1),
    ]
