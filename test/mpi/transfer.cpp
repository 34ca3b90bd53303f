// Slices of any layout arrive whole, with one memory and with two.
//
// REQUIRES: mpi
// RUN: %cxx %s -o %t.serial %cflags %mpi-cflags %mpi-libs
// RUN: %mpirun -n 2 %t.serial | FileCheck %s
// RUN: %cxx %s -o %t.separate %{cflags-separate} %{libs-separate} %mpi-cflags %mpi-libs
// RUN: %mpirun -n 2 %t.separate | FileCheck %s
#include <weft/mpi.hpp>

#include <cstdio>

namespace mpi = weft::mpi;

void give() {
  const weft::Array<int, 2> grid(3, 4);
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 4; ++j)
      grid(i, j) = 10 * i + j;
  mpi::send(weft::Array<const int, 2>(grid), 1);
  mpi::send(grid.slice(weft::all, 2), 1);
  mpi::send_receive(grid.slice(2, weft::Range{1, 4}), 1, grid.slice(0, weft::all), MPI_PROC_NULL);
  mpi::send(weft::Array<int>(), 1);
  mpi::send(weft::Array<int>(2), 1);
}

void take() {
  const weft::Array<int, 2, weft::ColumnMajor> grid(3, 4);
  const auto print = [&] {
    for (int i = 0; i < 3; ++i)
      std::printf("%d %d %d %d%s", grid(i, 0), grid(i, 1), grid(i, 2), grid(i, 3),
                  i < 2 ? " / " : "\n");
  };

  mpi::receive(grid, 0);
  print(); // CHECK: 0 1 2 3 / 10 11 12 13 / 20 21 22 23
  mpi::receive(grid.slice(weft::all, 0), MPI_ANY_SOURCE);
  print(); // CHECK-NEXT: 2 1 2 3 / 12 11 12 13 / 22 21 22 23
  mpi::send_receive(grid.slice(0, weft::all), MPI_PROC_NULL, grid.slice(1, weft::Range{0, 3}), 0);
  print(); // CHECK-NEXT: 2 1 2 3 / 21 22 23 13 / 22 21 22 23

  mpi::receive(weft::Array<int>(), 0);
  try {
    mpi::receive(weft::Array<int>(3), 0);
  } catch (const weft::Error &error) {
    // CHECK-NEXT: the message from rank 0 does not fill the 3 elements of its destination
    std::puts(error.what());
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  rank == 0 ? give() : take();
  MPI_Finalize();
}
