"""Building the benchmark's programs and the Kokkos module."""

import platform
from collections.abc import Sequence
from pathlib import Path

from ..process import Command, in_parallel, output_of
from ..toolchain import CXX, Toolchain
from . import BENCH

# Peers get every flag that Weft does.
CPU_FLAGS = ["-fno-trapping-math", "-falign-loops=32"]
CPU_FLAGS += ["-march=x86-64-v3"] * (platform.machine() == "x86_64")


class Benchmark:
    """The benchmark for one back end. `translated` can be carried to a machine without weftc."""

    def __init__(self, prefix: Path, backend: str, translated: Path, work: Path) -> None:
        self.backend = backend
        self.tools = Toolchain(prefix, backend)
        self.on_gpu = backend == "cuda"
        self._flags = ["-O3", "-DNDEBUG", f"-I{BENCH}", f"-I{BENCH}/weft"]
        self._flags += [] if self.on_gpu else CPU_FLAGS
        self._translated = translated / "bench" / backend
        self._work = work / "bench" / backend
        self.executable = self._work / "benchmark"

    def _generated(self, source: Path) -> Path:
        return self._translated / (source.stem + self.tools.mode.suffix)

    def translations(self) -> list[Command]:
        self._translated.mkdir(parents=True, exist_ok=True)
        return [
            self.tools.translate(source, self._generated(source), self._flags)
            for source in sorted(BENCH.glob("weft/*.cpp"))
        ]

    def compilations(self) -> dict[Path, Command]:
        """The command for each object file, the slowest first."""
        # Peers get the same optimisation, but not Weft's relocatable device code, which may cost.
        gpu_flags = ["--extended-lambda", "--expt-relaxed-constexpr"]
        peer_flags = gpu_flags if self.on_gpu else ["-fopenmp"]
        peers = BENCH.glob("cuda/*.cu" if self.on_gpu else "cpu/*.cpp")
        peer = [*self.tools.compiler, "-std=c++20", *peer_flags]
        harness = [CXX, *self.tools.source_flags, f"-DWEFT_BACKEND_{self.backend.upper()}"]
        weft = [*self.tools.compiler, *self.tools.cflags]
        groups = {
            "peer": (peer, sorted(peers)),
            "weft": (weft, list(map(self._generated, sorted(BENCH.glob("weft/*.cpp"))))),
            "harness": (harness, sorted(BENCH.glob("harness/*.cpp"))),
        }
        self._work.mkdir(parents=True, exist_ok=True)
        commands: dict[Path, Command] = {}
        for group, (compiler, sources) in groups.items():
            options = [word for word in compiler if word != "-O2"]
            for source in sources:
                output = self._work / f"{group}-{source.stem}.o"
                commands[output] = [*options, *self._flags, "-c", source, "-o", output]
        return commands

    def link(self) -> None:
        # A module of peers finds the harness through the program's dynamic symbols.
        export = "--export-dynamic-symbol=*add_peer*"
        flags = [f"-Xlinker={export}", "-lcublas"] if self.on_gpu else [f"-Wl,{export}", "-fopenmp"]
        output_of(self.tools.link(list(self.compilations()), self.executable, flags))


def translate_all(benchmarks: Sequence[Benchmark]) -> None:
    in_parallel(output_of, [command for each in benchmarks for command in each.translations()])


def compile_all(benchmarks: Sequence[Benchmark]) -> None:
    commands = [command for each in benchmarks for command in each.compilations().values()]
    in_parallel(output_of, commands)


def configure_kokkos(installation: Path, on_gpu: bool, work: Path) -> Path:
    """Configures bench/kokkos against a Kokkos installation, and returns the build directory."""
    folder = work / ("kokkos-gpu" if on_gpu else "kokkos-cpu")
    options = [f"-DKokkos_ROOT={installation}", "-DCMAKE_BUILD_TYPE=Release"]
    if on_gpu:
        options.append(f"-DCMAKE_CXX_COMPILER={installation}/bin/nvcc_wrapper")
    else:
        options.append(f"-DCMAKE_CXX_FLAGS={' '.join(CPU_FLAGS)}")
    output_of(["cmake", "-S", BENCH / "kokkos", "-B", folder, *options])
    return folder


def kokkos_module(given: Path, on_gpu: bool, work: Path) -> Path:
    """The peers for a Kokkos installation. A module that is already built is taken as it is."""
    if given.is_file():
        return given.resolve()
    folder = configure_kokkos(given.resolve(), on_gpu, work)
    output_of(["cmake", "--build", folder, "--parallel"])
    return folder / "peers.so"
