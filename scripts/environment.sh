# shellcheck shell=bash
# Sourced by the scripts beside it: goes to the top of the tree, and puts on the path the tools that
# are installed off it.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
export PATH=$PATH:/usr/local/cuda/bin:$PWD/build/tools/cuda/bin:$PWD/build/tools/bin

# Configures with Ninja unless the directory already has a generator.
build_weft() {
  CMAKE_GENERATOR=Ninja cmake -S . -B build --log-level=WARNING
  cmake --build build --parallel "$(nproc)"
}
