"""The benchmark's driver. The timed code is in bench/."""

from .. import ROOT

BENCH = ROOT / "bench"
BACKENDS = ("cuda", "openmp", "pthreads")
