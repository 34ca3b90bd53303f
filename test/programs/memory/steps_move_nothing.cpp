// After its first passes, a loop of kernels over ordinary memory makes no transfer.
// backends: separate cuda hip
#include <weft/weft.hpp>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <utility>
#include <vector>

using weft::detail::transfer_counts;

constexpr int n = 1 << 16;

void relax(unsigned *to, const unsigned *from) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    to[i] += from[n - 1 - i] + i;
}

unsigned total(const unsigned *terms) {
  unsigned sum = 0;
  [[weft::parallel, weft::sum(sum)]]
  for (int i = 0; i < n; ++i)
    sum += terms[i];
  return sum;
}

/// Each step returns a number that depends on its data. A temporary is known by the code that
/// allocates it, so the step is not inlined.
[[gnu::noinline]] void measure(const char *name, const std::function<unsigned()> &step) {
  const auto cold = transfer_counts();
  step();
  step();
  const auto warm = transfer_counts();
  unsigned result = 0;
  for (int round = 0; round < 10; ++round)
    result = step();
  const auto end = transfer_counts();
  std::printf("%s %u: uploads at first %d, then %zu up and %zu down\n", name, result,
              int(warm.uploads > cold.uploads), end.uploads - warm.uploads,
              end.downloads - warm.downloads);
}

/// Each launch names another entry of a small table.
void regions() {
  std::vector<std::vector<unsigned>> cells(3, std::vector<unsigned>(n, 1));
  const std::vector<unsigned *> owner{cells[0].data(), cells[1].data(), cells[2].data()};
  unsigned *const *const lists = owner.data();
  measure("regions", [&] {
    unsigned sum = 0;
    for (int region = 0; region < 3; ++region) {
      [[weft::parallel, weft::sum(sum)]]
      for (int i = 0; i < n; ++i)
        sum += ++lists[region][i];
    }
    return sum;
  });
}

void vectors() {
  std::vector<unsigned> now(n, 1), next(n);
  measure("vectors", [&] {
    [[weft::parallel]]
    for (int i = 1; i < n - 1; ++i)
      next[i] = now[i - 1] + now[i + 1] + i;
    now.swap(next);
    return total(now.data());
  });
}

void pointers() {
  auto *a = new unsigned[n + 5]();
  auto *b = static_cast<unsigned *>(std::calloc(n, sizeof(unsigned)));
  a[7] = b[9] = 1;
  measure("pointers", [&] {
    relax(a + 5, b);
    relax(b, a);
    return total(b);
  });
  delete[] a;
  std::free(b);
}

void long_rows() {
  constexpr int width = n / 8;
  std::vector<std::vector<unsigned>> rows(8, std::vector<unsigned>(width, 3));
  measure("long rows", [&] {
    unsigned sum = 0;
    [[weft::parallel, weft::sum(sum)]]
    for (int i = 0; i < n; ++i) {
      rows[i / width][i % width] += i;
      sum += rows[i / width][i % width];
    }
    return sum;
  });
}

void short_rows_that_are_only_read() {
  std::vector<std::vector<int>> neighbours(n);
  for (int i = 0; i < n; i += 16)
    neighbours[i] = {i / 2, i / 3, n - 1 - i};
  std::vector<unsigned> values(n, 1);
  measure("short rows", [&] {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      for (const int j : neighbours[i])
        values[i] += j;
    return total(values.data());
  });
}

void row_pointers() {
  std::vector<unsigned> cells(n, 2);
  std::vector<unsigned *> rows(n / 4);
  for (int r = 0; r < n / 4; ++r)
    rows[r] = cells.data() + (n - 4 - 4 * r);
  measure("row pointers", [&] {
    [[weft::parallel]]
    for (int r = 0; r < n / 4; ++r)
      rows[r][r % 4] += r;
    return total(cells.data());
  });
}

// It has its pages to itself, at any page size.
alignas(1 << 16) unsigned field[n];

void static_array() {
  field[3] = 1;
  measure("static array", [] {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      field[i] = 3 * field[i] + i;
    return total(field);
  });
}

void temporaries() {
  std::vector<unsigned> kept(n, 1);
  measure("temporaries", [&] {
    auto *squares = static_cast<unsigned *>(std::malloc(n * sizeof(unsigned)));
    auto *zeroed = static_cast<unsigned *>(std::calloc(n, sizeof(unsigned)));
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      squares[n - 1 - i] = kept[i] * kept[i];
    relax(zeroed, squares);
    relax(kept.data(), zeroed);
    std::free(squares);
    std::free(zeroed);
    return total(kept.data());
  });
}

alignas(1 << 16) unsigned ping[n], pong[n];

void adjacent_static_arrays() {
  ping[3] = 1;
  measure("adjacent static arrays", [] {
    relax(pong, ping);
    relax(ping, pong);
    return total(ping);
  });
}

struct Particle {
  const char *label;
  unsigned mass;
};

void pointers_beside_temporaries() {
  std::vector<Particle> particles(n + 1, {"ion", 1});
  Particle *inner = &particles[1];
  measure("pointers beside temporaries", [&] {
    auto *forces = static_cast<unsigned *>(std::malloc(n * sizeof(unsigned)));
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      forces[i] = inner[n - 1 - i].mass + i;
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      inner[i].mass = forces[i];
    const unsigned result = total(forces);
    std::free(forces);
    return result;
  });
}

void many_small_temporaries() {
  measure("small temporaries", [] {
    unsigned sum = 0;
    for (int size = 300; size < 1300; size += 10) {
      auto *const squares = new unsigned[size];
      [[weft::parallel]]
      for (int i = 0; i < size; ++i)
        squares[i] = i * i;
      [[weft::parallel, weft::sum(sum)]]
      for (int i = 0; i < size; ++i)
        sum += squares[size - 1 - i];
      delete[] squares;
    }
    return sum;
  });
}

int main() {
  many_small_temporaries();
  regions();
  vectors();
  pointers();
  long_rows();
  short_rows_that_are_only_read();
  row_pointers();
  static_array();
  temporaries();
  adjacent_static_arrays();
  pointers_beside_temporaries();
}
