// Two-phase sparse matrix product whose threads borrow hash-table workspaces from a token pool.
#include <bit>
#include <cmath>
#include <cstdio>
#include <weft/weft.hpp>

namespace sparse {
struct Csr {
  int rows = 0;
  weft::Array<int> start, column;
  weft::Array<double> value;

  // Turns the row lengths held in start[1..rows] into offsets, and allocates the entries.
  void allocate() {
    int entries = 0;
    [[weft::parallel, weft::scan(entries)]]
    for (int r = 1; r <= rows; ++r) {
      entries += start[r];
      start[r] = entries;
    }
    column = weft::Array<int>(weft::uninitialized, entries);
    value = weft::Array<double>(weft::uninitialized, entries);
  }
};

Csr banded(int n, int stride) {
  Csr a{n, weft::Array<int>(n + 1), {}, {}};
  [[weft::parallel]]
  for (int r = 0; r < n; ++r)
    a.start[r + 1] = r % 211 == 0 ? 40 : r * 7 % 11;
  a.allocate();
  [[weft::parallel]]
  for (int r = 0; r < n; ++r)
    for (int k = a.start[r], s = 0; k < a.start[r + 1]; ++k, ++s) {
      a.column[k] = (r + stride * s + s * s / 3) % n;
      a.value[k] = 1.0 / (1 + s) + 0.01 * (r % 13);
    }
  return a;
}

// An open-addressing table over borrowed storage. Its holder leaves it empty for the next one.
struct Accumulator {
  static constexpr int vacant = -1;
  int *keys, *used;
  double *sums;
  unsigned mask;
  int count = 0;

  void add(int key, double v) {
    unsigned h = unsigned(key) * 2654435761u >> 7 & mask;
    while (keys[h] != vacant && keys[h] != key)
      h = (h + 1) & mask;
    if (keys[h] == vacant) {
      keys[h] = key;
      sums[h] = 0;
      used[count++] = int(h);
    }
    sums[h] += v;
  }
  template <class F> void drain(F f) {
    for (int k = 0; k < count; ++k) {
      f(k, keys[used[k]], sums[used[k]]);
      keys[used[k]] = vacant;
    }
    count = 0;
  }
};

class Multiplier {
  Csr a_, b_;
  weft::TokenPool pool_;
  weft::Array<int, 2> keys_, used_;
  weft::Array<double, 2> sums_;

  Accumulator gather(int row, int id) const {
    Accumulator table{&keys_(id, 0), &used_(id, 0), &sums_(id, 0), unsigned(keys_.extent(1) - 1)};
    for (int p = a_.start[row]; p < a_.start[row + 1]; ++p)
      for (int q = b_.start[a_.column[p]]; q < b_.start[a_.column[p] + 1]; ++q)
        table.add(b_.column[q], a_.value[p] * b_.value[q]);
    return table;
  }

public:
  Multiplier(const Csr &a, const Csr &b, int workspaces) : a_(a), b_(b), pool_(workspaces) {
    int bound = 1;
    [[weft::parallel, weft::max(bound)]]
    for (int r = 0; r < a.rows; ++r) {
      int products = 0;
      for (int p = a.start[r]; p < a.start[r + 1]; ++p)
        products += b.start[a.column[p] + 1] - b.start[a.column[p]];
      if (products > bound)
        bound = products;
    }
    const int capacity = int(std::bit_ceil(2u * bound));
    keys_ = weft::Array<int, 2>(weft::uninitialized, pool_.size(), capacity);
    used_ = weft::Array<int, 2>(weft::uninitialized, pool_.size(), bound);
    sums_ = weft::Array<double, 2>(weft::uninitialized, pool_.size(), capacity);
    weft::fill(keys_, Accumulator::vacant);
  }

  Csr multiply() {
    Csr c{a_.rows, weft::Array<int>(a_.rows + 1), {}, {}};
    [[weft::parallel, weft::dynamic(32), weft::name("symbolic")]]
    for (int r = 0; r < c.rows; ++r) {
      const int id = pool_.acquire();
      Accumulator table = gather(r, id);
      c.start[r + 1] = table.count;
      table.drain([](int, int, double) {});
      pool_.release(id);
    }
    c.allocate();
    [[weft::parallel, weft::dynamic(32), weft::name("numeric")]]
    for (int r = 0; r < c.rows; ++r) {
      if (c.start[r] == c.start[r + 1])
        continue;
      weft::Token token(pool_);
      gather(r, token.value()).drain([&](int k, int col, double v) {
        c.column[c.start[r] + k] = col;
        c.value[c.start[r] + k] = v;
      });
    }
    return c;
  }
};

void describe(const char *label, const Csr &m) {
  long long columnSum = 0;
  double squares = 0;
  int longest = -1, longestRow = -1;
  [[weft::parallel, weft::sum(columnSum, squares), weft::maxloc(longest, longestRow)]]
  for (int r = 0; r < m.rows; ++r) {
    const int length = m.start[r + 1] - m.start[r];
    if (length > longest) {
      longest = length;
      longestRow = r;
    }
    for (int k = m.start[r]; k < m.start[r + 1]; ++k) {
      columnSum += m.column[k];
      squares += m.value[k] * m.value[k];
    }
  }
  std::printf("%s_pattern %ld %lld %d %d\n", label, long(m.value.size()), columnSum, longest,
              longestRow);
  std::printf("%s_norm %.10g\n", label, std::sqrt(squares));
}
} // namespace sparse

int main() {
  const sparse::Csr a = sparse::banded(60013, 3), b = sparse::banded(60013, 5);
  const sparse::Csr ab = sparse::Multiplier(a, b, 1024).multiply();
  sparse::describe("ab", ab);
  sparse::describe("aba", sparse::Multiplier(ab, a, 300).multiply());
}
