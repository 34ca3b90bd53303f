// Reductions and Array transfers between MPI ranks. No other header needs MPI.
#ifndef WEFT_MPI_HPP
#define WEFT_MPI_HPP

#include <weft/mpi/reduce.hpp>
#include <weft/mpi/transfer.hpp>
#include <weft/weft.hpp>

#endif
