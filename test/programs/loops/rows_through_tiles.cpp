// Loops along rows that must keep their order, at sizes that a GPU takes through tiles.
#include "Inputs/numbers.hpp"

#include <weft/weft.hpp>

#include <algorithm>

template <class T> static void running_sums(const T *x, T *y, int rows, int n) {
  [[weft::parallel, weft::name("running_sums")]]
  for (int i = 0; i < rows; ++i) {
    y[i * n] = x[i * n];
    for (int j = 1; j < n; ++j)
      y[(i * n) + j] = y[(i * n) + j - 1] + x[(i * n) + j];
  }
}

static void two_sweeps(std::vector<unsigned> &c, std::vector<unsigned long> &d, std::size_t rows,
                       std::size_t n) {
  [[weft::parallel, weft::name("two_sweeps")]]
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 1; j < n; ++j) {
      const std::size_t at = (i * n) + j;
      c[at] = (c[at] * 3) + c[at - 1];
      d[at] += d[at - 1] * c[at];
    }
    for (std::size_t j = n - 1; j > 0; --j)
      d[(i * n) + j - 1] -= c[(i * n) + j - 1] * d[(i * n) + j];
  }
}

/// Neighbouring threads are in different loops, whose tiles have different types.
static void either(const short *x, double *y, int rows, int n) {
  [[weft::parallel, weft::name("either")]]
  for (int i = 0; i < rows; ++i) {
    unsigned state = i;
    if (i % 3 == 0) {
      for (int j = 2; j < n - 2; ++j)
        state = (state * 5) + std::max(x[(i * n) + j - 2], x[(i * n) + j + 2]);
    } else {
      for (int j = 0; j < n; ++j) {
        state = ((state * 7) + 1) % 1000;
        y[(i * n) + j] += state;
      }
    }
    y[i * n] = state % 1000;
  }
}

/// The steps of a strided slice are not adjacent.
static long hashes(weft::Array<const int, 2, weft::Strided> x) {
  long total = 0;
  [[weft::parallel, weft::sum(total), weft::name("hashes")]]
  for (int i = 0; i < x.extent(0); ++i) {
    unsigned hash = 1;
    for (int j = 0; j < x.extent(1); ++j)
      hash = (hash * 31) + x(i, j);
    total += hash;
  }
  return total;
}

/// A store under a condition stays in memory.
static void only_rises(const int *x, int *y, int rows, int n) {
  [[weft::parallel, weft::name("only_rises")]]
  for (int i = 0; i < rows; ++i) {
    int last = 0;
    for (int j = 0; j < n; ++j) {
      if (x[(i * n) + j] > last)
        y[(i * n) + j] = last;
      last = (last + x[(i * n) + j]) / 2;
    }
  }
}

static void nearest(const float *x, const float *centres, int *label, int n, int k, int d) {
  [[weft::parallel, weft::name("nearest")]]
  for (int i = 0; i < n; ++i) {
    float best = 1e30F;
    for (int c = 0; c < k; ++c) {
      float distance = 0;
      for (int j = 0; j < d; ++j) {
        const float gap = x[(i * d) + j] - centres[(c * d) + j];
        distance += gap * gap;
      }
      if (distance < best) {
        best = distance;
        label[i] = c;
      }
    }
  }
}

static void recurrences(int rows, int n) {
  const auto x = numbers<int>(rows * n, 1);
  auto y = numbers<int>(rows * n, 2);
  running_sums(x.data(), y.data(), rows, n);
  report("running sums", y);
  running_sums(y.data(), y.data(), rows, n);
  report("in place", y);
  std::vector<double> real = numbers<double>(rows * n, 3);
  running_sums(numbers<double>(rows * n, 4).data(), real.data(), rows, n);
  either(numbers<short>(rows * n, 5).data(), real.data(), rows, n);
  report("either", real);
  auto c = numbers<unsigned>(rows * n, 6);
  auto d = numbers<unsigned long>(rows * n, 7);
  two_sweeps(c, d, rows, n);
  report("two sweeps", d);
  only_rises(x.data(), y.data(), rows, n);
  report("only rises", y);
  const auto cube = weft::Array<int, 3>::wrap(y.data(), rows, n / 2, 2);
  std::printf("hashes %ld\n", hashes(cube.slice(weft::all, weft::all, 1)));
}

int main() {
  recurrences(131, 70);
  recurrences(64, 600);
  recurrences(5, 40);
  for (const int d : {3, 40, 70}) {
    constexpr int n = 17011;
    std::vector<int> labels(n);
    nearest(numbers<float>(n * d, 8).data(), numbers<float>(5 * d, 9).data(), labels.data(), n, 5,
            d);
    report("nearest", labels);
  }
}
