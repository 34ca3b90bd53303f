"""The benchmark's figures, and the targets that they are held to."""

import json
import statistics
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

# In place of a back end: whole programs that were timed apart, and merged in.
PUBLIC = "public programs"
TWELVE = (
    "triad",
    "axpy",
    "sum",
    "dot",
    "count",
    "minloc",
    "scan",
    "compaction",
    "stencil",
    "row sums",
    "dot of 4096",
    "triad of 4096",
)
IN_CACHE = tuple(f"{name}, in cache" for name in ("sum", "dot", "minloc", "row sums"))
SWEPT = ("triad", "sum", "minloc", "scan")
TEAM_ALGORITHMS = ("spmv", "transpose", "sgemm", "softmax")
APPLICATIONS = ("conjugate gradients", "Lennard-Jones")
ORDINARY_MEMORY = {
    "std::vector": {"baseline": 1.2},
    "resident step": {"Array": 1.05},
    "host sweep": {"baseline": 1.5},
    "small malloc and free": {"plain": 1.2},
}
# Over the baseline on a GPU.
LIBRARY = {
    "sort of 32 bits": 1.15,
    "sort of 64 bits": 1.15,
    "sort by a comparison": 1.3,
    "random fill": 1.1,
}
PLAIN_LOOPS = {
    "plain matvec": 1.15,
    "plain matvec_t": 1.15,
    "plain transpose": 1.1,
    "plain softmax": 1.3,
    "plain jacobi_outer": 1.1,
    "plain jacobi_flat": 1.1,
    "plain conv5x5": 1.2,
    "plain gemm": 1.7,
    "plain spmv": 1.0,
    "plain nbody": 1.1,
    "plain particles": 1.1,
    "plain atomic_bins": 1.2,
    "plain chain": 1.1,
    "plain heat_small": 1.2,
    "plain cg_small": 1.5,
    "plain cg_large": 1.05,
}


@dataclass
class Row:
    """The times of one workload on one back end, by implementation."""

    backend: str
    workload: str
    microseconds: dict[str, float] = field(default_factory=dict)
    agrees: bool = True

    @property
    def checked(self) -> bool:
        return self.agrees and len(self.microseconds) > 1

    @property
    def swept_size(self) -> str | None:
        """Such as '2^20', if the row is one of a sweep over sizes."""
        last = self.workload.split(", ")[-1]
        return last if last.startswith("2^") else None

    def time_of(self, name: str) -> float | None:
        """The baseline is the faster of hand-written code and a vendor's library."""
        names = ("hand-written", "CUB", "cuBLAS") if name == "baseline" else (name,)
        return min((self.microseconds[n] for n in names if n in self.microseconds), default=None)

    def ratios(self) -> dict[str, float]:
        """Weft's time over each peer's."""
        peers = ("baseline", "OpenMP", "Kokkos", "plain", "Array", "clang")
        times = {peer: self.time_of(peer) for peer in peers}
        return {peer: self.microseconds["Weft"] / time for peer, time in times.items() if time}

    def limits(self) -> dict[str, float]:
        """The greatest ratios that meet the targets."""
        name = self.workload.split(",")[0]
        on_gpu = self.backend == "cuda"
        if self.swept_size:
            return {}
        if self.backend == "build":
            return {"Kokkos": 0.5, "clang": 1.5}
        if name.startswith("reproducible"):
            return {} if "in cache" in self.workload else {"plain": 1.3 if on_gpu else 2}
        if name in ORDINARY_MEMORY:
            return ORDINARY_MEMORY[name]
        if name in PLAIN_LOOPS and on_gpu:
            return {"baseline": PLAIN_LOOPS[name]}
        if name in PLAIN_LOOPS:
            return {"baseline": 1.2, "OpenMP": 1 / 0.95, "plain": 1.3}
        if name in LIBRARY:
            return {"baseline": LIBRARY[name], "OpenMP": 1}
        if name in APPLICATIONS:
            return {"Kokkos": 1 / 1.2}
        if name in TEAM_ALGORITHMS:
            return {"baseline": 1.15}
        if name in (*TWELVE, "histogram"):
            tight = on_gpu and name not in ("scan", "compaction")
            return {"baseline": 1.05 if tight else 1.10, "OpenMP": 1, "Kokkos": 1}
        return {"Kokkos": 1, "OpenMP": 1} if self.backend == "pthreads" else {"Kokkos": 1}

    def misses(self) -> list[str]:
        limits = self.limits()
        return [peer for peer, ratio in self.ratios().items() if ratio > limits.get(peer, ratio)]


@dataclass
class Figure:
    """A measurement that is not a time, with the range that meets its target."""

    backend: str
    quantity: str
    value: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return not too_low and (self.at_most is None or self.value <= self.at_most)


@dataclass
class Results:
    hardware: dict[str, str] = field(default_factory=dict)  # by back end
    rows: list[Row] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)

    def row(self, backend: str, workload: str) -> Row | None:
        return next((r for r in self.rows if (r.backend, r.workload) == (backend, workload)), None)

    def mean_speedups(self) -> list[Figure]:
        """The geometric means that have targets, where all their workloads were run."""
        groups = [("cuda", "Kokkos", "the twelve workloads", TWELVE, 2)] + [
            (backend, peer, "sum, dot, minloc and row sums in cache", IN_CACHE, 3)
            for backend in ("openmp", "pthreads")
            for peer in ("OpenMP", "Kokkos")
        ]
        groups += [(b, "OpenMP", "plain loops", (*PLAIN_LOOPS,), 3) for b in ("openmp", "pthreads")]
        means = []
        for backend, peer, label, workloads, target in groups:
            rows = [self.row(backend, workload) for workload in workloads]
            speedups = [1 / row.ratios()[peer] for row in rows if row and peer in row.ratios()]
            if len(speedups) == len(workloads):
                mean = statistics.geometric_mean(speedups)
                means.append(Figure(backend, f"speed over {peer}, {label}", mean, at_least=target))
        return means

    def to_json(self) -> str:
        rows = [asdict(row) | {"ratios": row.ratios(), "misses": row.misses()} for row in self.rows]
        means = [asdict(mean) for mean in self.mean_speedups()]
        return json.dumps(asdict(self) | {"rows": rows, "means": means}, indent=1) + "\n"


def load_results(files: Iterable[Path]) -> Results:
    """Merges runs. A later run's row or figure replaces an earlier one's."""
    hardware: dict[str, str] = {}
    rows: dict[tuple[str, str], Row] = {}
    figures: dict[tuple[str, str], Figure] = {}
    for file in files:
        saved = json.loads(file.read_text())
        hardware |= saved["hardware"]
        for row in saved["rows"]:
            key = row["backend"], row["workload"]
            rows[key] = Row(*key, row["microseconds"], row["agrees"])
        for figure in saved["figures"]:
            figures[figure["backend"], figure["quantity"]] = Figure(**figure)
    return Results(hardware, list(rows.values()), list(figures.values()))
