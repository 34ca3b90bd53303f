"""The options that every script which runs the benchmark takes."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from ..process import in_parallel
from .build import Benchmark, kokkos_module
from .measure import Selection, measure
from .results import Results


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("benchmark").add_argument
    add("--filter", default="", help="a regular expression for the names of workloads")
    add("--cached", type=int, default=21, metavar="N", help="2^N elements in the CPU's caches")
    add("--large", type=int, metavar="N", help="2^N beyond them (default: 28 on a GPU, else 27)")
    about = "also time some workloads on 2^N elements, for each N from 12 to 30"
    add("--sweep", type=int, nargs="+", choices=range(12, 31), default=[], metavar="N", help=about)
    for kind, backend in (("gpu", "CUDA"), ("cpu", "OpenMP")):
        about = f"a Kokkos installation with {backend}, or the peers.so built from bench/kokkos"
        add(f"--kokkos-{kind}", type=Path, metavar="PATH", help=about)


def link_and_measure(
    benchmarks: Sequence[Benchmark], options: argparse.Namespace, work: Path, results: Results
) -> bool:
    """Returns whether every workload ran."""
    in_parallel(Benchmark.link, benchmarks)
    selection = Selection(options.filter, options.cached, options.large, options.sweep)
    good = True
    for benchmark in benchmarks:
        if not benchmark.tools.can_run:
            print(f"the {benchmark.backend} benchmark was built but not run: no such GPU")
            continue
        kokkos = options.kokkos_gpu if benchmark.on_gpu else options.kokkos_cpu
        modules = [kokkos_module(kokkos, benchmark.on_gpu, work)] if kokkos else []
        good &= measure(benchmark, selection, modules, results)
    return good
