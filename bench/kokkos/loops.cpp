#include "kokkos_peer.hpp"

#include <Kokkos_ScatterView.hpp>

namespace bench {
namespace {

void triad(const Triad &p) {
  const View<double *> a(p.a, p.n);
  const View<const double *> b(p.b, p.n), c(p.c, p.n);
  const double scale = p.scale;
  Kokkos::parallel_for("triad", p.n, KOKKOS_LAMBDA(Counter i) { a(i) = b(i) + scale * c(i); });
}

void axpy(const Axpy &p) {
  const View<float *> y(p.y, p.n);
  const View<const float *> x(p.x, p.n);
  const float scale = p.scale;
  Kokkos::parallel_for("axpy", p.n, KOKKOS_LAMBDA(Counter i) { y(i) += scale * x(i); });
}

void sum(const Sum &p) {
  const View<const float *> x(p.x, p.n);
  Kokkos::parallel_reduce(
      "sum", p.n, KOKKOS_LAMBDA(Counter i, float &total) { total += x(i); }, *p.total);
}

void dot(const Dot &p) {
  const View<const double *> x(p.x, p.n), y(p.y, p.n);
  Kokkos::parallel_reduce(
      "dot", p.n, KOKKOS_LAMBDA(Counter i, double &total) { total += x(i) * y(i); }, *p.total);
}

void count_above(const CountAbove &p) {
  const View<const std::uint8_t *> x(p.x, p.n);
  const std::uint8_t limit = p.limit;
  Kokkos::parallel_reduce(
      "count", p.n, KOKKOS_LAMBDA(Counter i, int &count) { count += x(i) > limit; }, *p.count);
}

void minloc(const MinLoc &p) {
  using Reducer = Kokkos::MinLoc<float, int>;
  const View<const float *> x(p.x, p.n);
  Reducer::value_type result;
  Kokkos::parallel_reduce(
      "minloc", p.n,
      KOKKOS_LAMBDA(Counter i, Reducer::value_type & least) {
        if (x(i) < least.val) {
          least.val = x(i);
          least.loc = i;
        }
      },
      Reducer(result));
  *p.least = result.val;
  *p.where = result.loc;
}

void exclusive_scan(const ExclusiveScan &p) {
  const View<const int *> in(p.in, p.n);
  const View<int *> out(p.out, p.n);
  Kokkos::parallel_scan(
      "scan", p.n, KOKKOS_LAMBDA(Counter i, int &total, bool is_final) {
        if (is_final)
          out(i) = total;
        total += in(i);
      });
}

void compaction(const Compaction &p) {
  const View<const float *> in(p.in, p.n);
  const View<float *> out(p.out, p.n);
  Kokkos::parallel_scan(
      "compaction", p.n,
      KOKKOS_LAMBDA(Counter i, int &kept, bool is_final) {
        if (in(i) > 0) {
          if (is_final)
            out(kept) = in(i);
          ++kept;
        }
      },
      *p.kept);
}

void stencil(const Stencil &p) {
  using Nest = Kokkos::Rank<3, Kokkos::Iterate::Right, Kokkos::Iterate::Right>;
  const int n = p.edge;
  const View<const double ***> in(p.in, n, n, n);
  const View<double ***> out(p.out, n, n, n);
  Kokkos::parallel_for(
      "stencil", Kokkos::MDRangePolicy<Nest>({1, 1, 1}, {n - 1, n - 1, n - 1}),
      KOKKOS_LAMBDA(Index i, Index j, Index k) {
        out(i, j, k) =
            0.4 * in(i, j, k) + 0.1 * (in(i, j, k - 1) + in(i, j, k + 1) + in(i, j - 1, k) +
                                       in(i, j + 1, k) + in(i - 1, j, k) + in(i + 1, j, k));
      });
}

void histogram(const Histogram &p) {
  const View<const std::uint8_t *> x(p.x, p.n);
  const Kokkos::View<unsigned *> bins(p.bins, 256);
  const Kokkos::Experimental::ScatterView<unsigned *> scatter(bins);
  Kokkos::parallel_for("histogram", p.n, KOKKOS_LAMBDA(Counter i) { scatter.access()(x(i)) += 1; });
  scatter.contribute_into(bins);
}

const KokkosPeer<Triad> triad_peer(triad);
const KokkosPeer<Axpy> axpy_peer(axpy);
const KokkosPeer<Sum> sum_peer(sum);
const KokkosPeer<Dot> dot_peer(dot);
const KokkosPeer<CountAbove> count_peer(count_above);
const KokkosPeer<MinLoc> minloc_peer(minloc);
const KokkosPeer<ExclusiveScan> scan_peer(exclusive_scan);
const KokkosPeer<Compaction> compaction_peer(compaction);
const KokkosPeer<Stencil> stencil_peer(stencil);
const KokkosPeer<Histogram> histogram_peer(histogram);

} // namespace
} // namespace bench
