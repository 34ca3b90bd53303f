// Nests over pointers, vectors and wrappers, whose loads a GPU moves ahead of earlier stores unless
// the arrays overlap.
#include "Inputs/numbers.hpp"

#include <weft/weft.hpp>

#define NEIGHBOURS(a) ((a)[at - 1] + (a)[at + 1] + (a)[at - n] + (a)[at + n])

struct Field {
  double *cells;
  std::size_t width;

  double &operator()(std::size_t x, std::size_t y) const { return cells[x + (y * width)]; }
};

static void smooth(const std::vector<float> &in, std::vector<float> &out, int n) {
  [[weft::parallel, weft::collapse(2)]]
  for (int i = 1; i < n - 1; ++i)
    for (int j = 1; j < n - 1; ++j) {
      const int at = (i * n) + j;
      out[at] = NEIGHBOURS(in);
    }
}

static double update(double *u, double *r, const double *p, int n) {
  double total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 1; i < n - 1; ++i)
    for (int j = 1; j < n - 1; ++j) {
      const int at = j + (i * n);
      u[at] += 2 * p[at];
      r[at] -= p[at];
      total += r[at];
    }
  return total;
}

static void accelerate(const Field &force, Field &x, Field &y, int n) {
  [[weft::parallel, weft::collapse(2)]]
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      x(j, i) = force(j, i) + 1;
      y(j, i) += force(j, i);
      x(j, i) -= y(j, i) + force(j, i);
    }
}

/// The subscript changes after its declaration, so the element cannot be found ahead.
static void moved(char *c, int n) {
  [[weft::parallel, weft::collapse(2)]]
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      int at = i * n;
      at += j;
      c[at] ^= 1;
    }
}

static void shift(char *c, short *s, int n) {
  [[weft::parallel, weft::collapse(2)]]
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      s[(i * n) + j] -= ++c[(i * n) + j];
}

int main() {
  for (const int n : {7, 701}) {
    auto out = numbers<float>(n * n, 1);
    smooth(numbers<float>(n * n, 2), out, n);
    report("smooth", out);

    auto u = numbers<double>(n * n, 3);
    auto r = numbers<double>(n * n, 4);
    auto p = numbers<double>(n * n, 5);
    std::printf("apart %.0f\n", update(u.data(), r.data(), p.data(), n));
    std::printf("read after its store %.0f\n", update(u.data(), r.data(), u.data(), n));
    std::printf("stored twice %.0f\n", update(u.data(), u.data(), p.data(), n));

    const Field force{p.data(), std::size_t(n)};
    Field x{u.data(), force.width};
    Field y{r.data(), force.width};
    accelerate(force, x, y, n);
    accelerate(x, x, y, n);
    accelerate(force, y, y, n);
    report("u", u);
    report("r", r);

    auto c = numbers<char>(n * n, 6);
    auto s = numbers<short>(n * n, 7);
    moved(c.data(), n);
    shift(c.data(), s.data(), n);
    report("c", c);
    report("s", s);
  }
}
