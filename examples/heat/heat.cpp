// Heat diffusion in a square plate with cold edges, split into strips of rows across MPI ranks.
//
// The plate starts as one sine mode, which each explicit step multiplies by a known factor. The
// output has the same bits on any number of ranks.
#include <weft/mpi.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <utility>

namespace {

constexpr int points = 255; // inside the edges, each way
constexpr int steps = 200;
constexpr double rate = 0.2; // diffusivity * time step / spacing^2
constexpr double phase = std::numbers::pi / (points + 1);

double mode(int row, int column) { return std::sin(phase * row) * std::sin(phase * column); }

/// Rows 1 to `rows_` are this rank's. The rows beside them mirror a neighbour's, or are the edge.
class Strip {
public:
  Strip(int rank, int ranks)
      : offset_(points * rank / ranks), rows_(points * (rank + 1) / ranks - offset_),
        above_(rank > 0 ? rank - 1 : MPI_PROC_NULL),
        below_(rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL), now_(rows_ + 2, points + 2),
        next_(rows_ + 2, points + 2) {
    [[weft::parallel, weft::collapse(2)]]
    for (int i = 1; i <= rows_; ++i)
      for (int j = 1; j <= points; ++j)
        now_(i, j) = mode(offset_ + i, j);
  }

  void step() {
    weft::mpi::send_receive(now_.slice(1, weft::all), above_, now_.slice(rows_ + 1, weft::all),
                            below_);
    weft::mpi::send_receive(now_.slice(rows_, weft::all), below_, now_.slice(0, weft::all), above_);
    [[weft::parallel, weft::collapse(2), weft::name("diffuse")]]
    for (int i = 1; i <= rows_; ++i)
      for (int j = 1; j <= points; ++j) {
        const double around = now_(i - 1, j) + now_(i + 1, j) + now_(i, j - 1) + now_(i, j + 1);
        // Spelt out, so that rounding does not depend on where a compiler chooses to fuse.
        next_(i, j) = std::fma(rate, std::fma(-4.0, now_(i, j), around), now_(i, j));
      }
    std::swap(now_, next_);
  }

  /// Over the whole plate.
  double total_heat() const {
    weft::mpi::ReproducibleSum<double> heat;
    [[weft::parallel, weft::collapse(2), weft::sum(heat)]]
    for (int i = 1; i <= rows_; ++i)
      for (int j = 1; j <= points; ++j)
        heat += now_(i, j);
    weft::mpi::all_reduce(heat, weft::mpi::sum);
    return heat.value();
  }

  /// The largest difference, over the whole plate, from the mode at that amplitude.
  double error(double amplitude) const {
    double worst = 0;
    [[weft::parallel, weft::collapse(2), weft::max(worst)]]
    for (int i = 1; i <= rows_; ++i)
      for (int j = 1; j <= points; ++j)
        worst = std::max(worst, std::abs(now_(i, j) - amplitude * mode(offset_ + i, j)));
    weft::mpi::all_reduce(worst, weft::mpi::max);
    return worst;
  }

private:
  int offset_, rows_;
  int above_, below_;
  weft::Array<double, 2> now_, next_;
};

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  Strip strip(rank, ranks);
  for (int step = 0; step < steps; ++step)
    strip.step();

  const double factor = 1 - 4 * rate * (1 - std::cos(phase));
  const double heat = strip.total_heat(), error = strip.error(std::pow(factor, steps));
  if (rank == 0) {
    std::printf("total heat %.10g (%a)\n", heat, heat);
    std::printf("matches the exact solution: %s\n", error < 1e-12 ? "yes" : "no");
  }
  MPI_Finalize();
}
