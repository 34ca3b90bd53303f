#include <Kokkos_Core.hpp>

double dot(Kokkos::View<const double *> a, Kokkos::View<const double *> b) {
  double total = 0;
  Kokkos::parallel_reduce(
      "dot", a.size(), KOKKOS_LAMBDA(int i, double &sum) { sum += a(i) * b(i); }, total);
  return total;
}
