#include "kokkos_peer.hpp"

namespace bench {
namespace {

using Vector = Kokkos::View<double *>;
using Team = Kokkos::TeamPolicy<>::member_type;

struct Matrix {
  int rows = 0;
  Kokkos::View<int *> start, column;
  Vector value;
};

struct Cube {
  int edge;

  template <class Visit> KOKKOS_FUNCTION void for_stencil(int row, Visit visit) const {
    const int i = row % edge, j = row / edge % edge, k = row / (edge * edge);
    for (int c = Kokkos::max(k - 1, 0); c <= Kokkos::min(k + 1, edge - 1); ++c)
      for (int b = Kokkos::max(j - 1, 0); b <= Kokkos::min(j + 1, edge - 1); ++b)
        for (int a = Kokkos::max(i - 1, 0); a <= Kokkos::min(i + 1, edge - 1); ++a)
          visit(a + edge * (b + edge * c));
  }
};

KOKKOS_INLINE_FUNCTION double diagonal(int row) { return 26.0 + 0.01 * (row % 7); }

Matrix assemble(Cube cube) {
  Matrix a;
  a.rows = cube.edge * cube.edge * cube.edge;
  a.start = Kokkos::View<int *>("start", a.rows + 1);
  int entries = 0;
  Kokkos::parallel_scan(
      "count entries", a.rows,
      KOKKOS_LAMBDA(int row, int &total, bool is_final) {
        cube.for_stencil(row, [&](int) { ++total; });
        if (is_final)
          a.start(row + 1) = total;
      },
      entries);
  a.column =
      Kokkos::View<int *>(Kokkos::view_alloc(Kokkos::WithoutInitializing, "column"), entries);
  a.value = Vector(Kokkos::view_alloc(Kokkos::WithoutInitializing, "value"), entries);
  Kokkos::parallel_for(
      "fill entries", a.rows, KOKKOS_LAMBDA(int row) {
        int k = a.start(row);
        cube.for_stencil(row, [&](int column) {
          a.column(k) = column;
          a.value(k++) = column == row ? diagonal(row) : -1.0;
        });
      });
  return a;
}

/// Three levels of parallelism, sized for the kind of hardware.
void multiply(const Matrix &a, Vector x, Vector y) {
  constexpr bool on_host =
      std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;
  constexpr int rows_per_team = on_host ? 512 : 64, team_size = on_host ? 1 : 64,
                vector_length = on_host ? 1 : 8;
  const int teams = (a.rows + rows_per_team - 1) / rows_per_team;
  Kokkos::parallel_for(
      "spmv", Kokkos::TeamPolicy<>(teams, team_size, vector_length),
      KOKKOS_LAMBDA(const Team &team) {
        const int first = team.league_rank() * rows_per_team;
        const int last = Kokkos::min(first + rows_per_team, a.rows);
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, first, last), [&](int row) {
          double total = 0;
          Kokkos::parallel_reduce(
              Kokkos::ThreadVectorRange(team, a.start(row), a.start(row + 1)),
              [&](int k, double &sum) { sum += a.value(k) * x(a.column(k)); }, total);
          Kokkos::single(Kokkos::PerThread(team), [&] { y(row) = total; });
        });
      });
}

void conjugate_gradients(const ConjugateGradients &problem) {
  const Matrix a = assemble({problem.edge});
  const int n = a.rows;
  const Vector b("b", n), x("x", n), r("r", n), z("z", n), p("p", n), q("q", n);
  Kokkos::parallel_for(
      "source", n, KOKKOS_LAMBDA(Counter i) { b(i) = 1.0 + 0.5 * Kokkos::sin(0.01 * i); });

  double rho = 0;
  Kokkos::parallel_reduce(
      "start", n,
      KOKKOS_LAMBDA(Counter i, double &sum) {
        r(i) = b(i);
        p(i) = b(i) / diagonal(i);
        sum += r(i) * p(i);
      },
      rho);
  for (int iteration = 0; iteration < problem.iterations; ++iteration) {
    multiply(a, p, q);
    double curvature = 0;
    Kokkos::parallel_reduce(
        "curvature", n, KOKKOS_LAMBDA(Counter i, double &sum) { sum += p(i) * q(i); }, curvature);
    const double alpha = rho / curvature;
    double next_rho = 0;
    Kokkos::parallel_reduce(
        "step", n,
        KOKKOS_LAMBDA(Counter i, double &sum) {
          x(i) += alpha * p(i);
          r(i) -= alpha * q(i);
          z(i) = r(i) / diagonal(i);
          sum += r(i) * z(i);
        },
        next_rho);
    const double beta = next_rho / rho;
    rho = next_rho;
    Kokkos::parallel_for("direction", n, KOKKOS_LAMBDA(Counter i) { p(i) = z(i) + beta * p(i); });
  }
  *problem.residual = Kokkos::sqrt(rho);
}

const KokkosPeer<ConjugateGradients> peer(conjugate_gradients);

} // namespace
} // namespace bench
