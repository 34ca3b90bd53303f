#include "kokkos_peer.hpp"

namespace bench {
namespace {

using Team = Kokkos::TeamPolicy<>::member_type;

void row_sums(const RowSums &p) {
  const int columns = p.columns;
  const View<const float **> x(p.x, p.rows, columns);
  const View<float *> sums(p.sums, p.rows);
  Kokkos::parallel_for(
      "row sums", Kokkos::TeamPolicy<>(p.rows, Kokkos::AUTO), KOKKOS_LAMBDA(const Team &team) {
        const int row = team.league_rank();
        float total = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, columns),
            [&](int column, float &sum) { sum += x(row, column); }, total);
        Kokkos::single(Kokkos::PerTeam(team), [&] { sums(row) = total; });
      });
}

const KokkosPeer<RowSums> row_sums_peer(row_sums);

} // namespace
} // namespace bench
