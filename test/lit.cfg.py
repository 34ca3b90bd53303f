"""The lit suites. docs/internals/testing.md explains the common substitutions."""

import ctypes.util
import os
import platform
import re
import shutil
import sys
from pathlib import Path
from typing import Any

import lit.formats

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))

from weft_tools import ROOT
from weft_tools.process import quoted
from weft_tools.programs import LIBRARIES
from weft_tools.toolchain import (
    CXX,
    MODES,
    Toolchain,
    current_hip_compiler,
    has_nvidia_gpu,
    installed_modes,
    mpi_flags,
)

# lit puts these into the file's globals before it runs it.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

PREFIX = Path(lit_config.params.get("prefix", ROOT / "build")).resolve()
LLVM_TOOLS = Path(sys.argv[0]).resolve().parent
TOOLCHAINS = {mode: Toolchain(PREFIX, mode) for mode in installed_modes(PREFIX, list(MODES))}


def build_command(tools: Toolchain, executable: str = "%t.exe") -> str:
    """Builds the test's own source."""
    generated = f"%t.{tools.mode.name}{tools.mode.suffix}"
    steps = [tools.translate("%s", generated)] if tools.mode.backend else []
    source = generated if steps else "%s"
    steps.append([*tools.compiler, "-I%S", source, "-o", executable, *tools.cflags, *tools.libs])
    return " && ".join(map(quoted, steps))


def substitutions() -> dict[str, str]:
    nvcc = "nvcc -arch=" + ("native" if has_nvidia_gpu() else "sm_90")
    verify = "%weftc --syntax-only --backend={} %s -- %cflags -Xclang -verify"
    amdgcn = (
        "%{cflags-hip} -fno-gpu-rdc --cuda-device-only -S -o - -Wno-unused-command-line-argument"
    )
    table = {
        "%FileCheck": "FileCheck",
        "%root": str(ROOT),
        "%prefix": str(PREFIX),
        "%weftc": quoted([PREFIX / "bin/weftc"]),
        "%weft++": quoted([PREFIX / "bin/weft++"]),
        "%cflags": quoted(TOOLCHAINS["serial"].source_flags),
        "%verify": verify.format("cuda"),
        "%verify-cpu": verify.format("openmp"),
        "%cxx": f"{CXX} -std=c++20 -O2",
        "%clangxx": f"{LLVM_TOOLS}/clang++ -std=c++20 -O2",
        "%nvcc": f"{nvcc} -std=c++20 -O2",
        "%hipcc": "hipcc --offload-arch=gfx90a -std=c++20 -O2",
        "%hipcc-gfx1030": "hipcc --offload-arch=gfx1030 -std=c++20 -O2",
        "%hipcc-hip7": quoted([*current_hip_compiler(), "-std=c++20", "-O2"]),
        "%simulator": quoted([ROOT / "test/simulator/hipcc"]),
        # nvcc reads its own output back, so that cannot be a pipe.
        "%ptx": 'sh -c \'nvcc "$@" -o "$0" && cat "$0"\' %t.code'
        " -arch=sm_90 -O2 %{cflags-cuda} -x cu -ptx",
        "%amdgcn": f"%hipcc {amdgcn} -x hip",
        "%amdgcn-gfx1030": f"%hipcc-gfx1030 {amdgcn} -x hip",
        "%amdgcn-hip7": f"%hipcc-hip7 {amdgcn} -x hip",
        "%mpirun": "mpirun --allow-run-as-root --oversubscribe --mca btl self,vader"
        " --mca oob_tcp_if_include lo",
        "%run-cpu": f"{build_command(TOOLCHAINS['serial'], '%t.serial')} && %t.serial > %t.out"
        " && %build-openmp && %t.exe | diff %t.out - && cat %t.out",
    }
    if shutil.which("mpicxx"):
        table["%mpi-cflags"], table["%mpi-libs"] = map(quoted, mpi_flags())
    for mode, tools in TOOLCHAINS.items():
        table[f"%build-{mode}"] = build_command(tools)
        table[f"%{{cflags-{mode}}}"] = quoted(tools.cflags)
        table[f"%{{libs-{mode}}}"] = quoted(tools.libs)
    return table


def features() -> set[str]:
    present = {
        "nvcc": "cuda" in TOOLCHAINS and shutil.which("nvcc"),
        "hipcc": "hip" in TOOLCHAINS and shutil.which("hipcc"),
        "later-gcc": (ROOT / "build/tools/gcc").exists(),
        "hip7": "hip7" in TOOLCHAINS,
        "simulator": "lanes64" in TOOLCHAINS,
        "clang": (LLVM_TOOLS / "clang++").exists(),
        "mpi": shutil.which("mpirun") and shutil.which("mpicxx"),
        "qemu": shutil.which("qemu-aarch64") and shutil.which("aarch64-linux-gnu-g++"),
        "debian": shutil.which("dpkg"),
        "nvdisasm": shutil.which("nvdisasm"),
        "git": shutil.which("git"),
        "ccache": shutil.which("ccache"),
        "gdb": shutil.which("gdb"),
        "valgrind": shutil.which("valgrind"),
        "jemalloc": ctypes.util.find_library("jemalloc"),
        "numpy": Path("/usr/lib/python3/dist-packages/numpy").exists(),
        "everything": lit_config.params.get("everything"),
        "gpu": has_nvidia_gpu(),
        **{name.lower(): folder.exists() for name, folder in LIBRARIES.items()},
    }
    return {platform.machine()} | {name for name, found in present.items() if found}


config.name = "Weft"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cpp", ".test"]
config.excludes = ["Inputs", "programs", "simulator", "unit"]
config.test_source_root = str(ROOT / "test")
config.test_exec_root = lit_config.params.get("work", str(PREFIX / "lit"))
config.environment["PATH"] = os.pathsep.join([os.environ["PATH"], str(LLVM_TOOLS)])
config.available_features = features()
config.recursiveExpansionLimit = 5
# Longest first, since one name may begin with another.
config.substitutions = [
    (re.escape(name), text) for name, text in sorted(substitutions().items(), reverse=True)
]
