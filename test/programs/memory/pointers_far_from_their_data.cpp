// `cells - first` lands in another object, and only its subscripts lead back to the cells.
#include <cstdint>
#include <cstdio>
#include <vector>

struct Part {
  long *cells;
  long first;
  int n;
};

void by_offset(long *cells, long first, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    cells[first + i] += i;
}

void by_global_index(long *to, const long *from, long first, long end) {
  [[weft::parallel]]
  for (long i = first + 1; i < end - 1; ++i)
    to[i - 1] += from[i - 1] + from[i + 1];
}

void under_a_condition(long *cells, long first, int n) {
  [[weft::parallel]]
  for (int i = -2; i < n + 2; ++i)
    if (i >= 0 && i < n)
      cells[first + i] += 3;
}

void by_rows(long *cells, long first, int rows) {
  [[weft::parallel]]
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < 4; ++column)
      cells[first + (row * 4) + column] += row;
}

void in_a_member(const Part &part) {
  [[weft::parallel]]
  for (int i = 0; i < part.n; ++i)
    part.cells[part.first + i] += 5;
}

long &cell(const Part &part, int i) { return part.cells[part.first + i]; }

void through_an_accessor(const Part &part) {
  [[weft::parallel]]
  for (int i = 0; i < part.n; ++i)
    cell(part, part.n - 1 - i) += i;
}

void by_index(long *cells, const long *global_index, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    cells[global_index[i]] += 2 * i;
}

/// The range of its subscripts is mostly beyond the cells.
void mostly_idle(long *cells, int n, long end) {
  [[weft::parallel]]
  for (long i = 2; i < end; ++i)
    if (i + 1 < n)
      cells[i + 1] += 7;
}

/// These pointers are valid, and their far subscripts are never used.
void compared(const long *a, const long *b, long *y, long offset, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    y[i] += a[i];
    if (a != b)
      y[i] += b[offset + i];
  }
}

long *coarse;
long coarse_cell(long k) { return coarse[k]; }

void absent_level(long *y, long offset, int levels, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    y[i] += levels > 1 ? coarse_cell(offset + i) : 2;
}

long digest(const std::vector<long> &cells) {
  long total = 0;
  for (const long each : cells)
    total = (3 * total + each) % 1000003;
  return total;
}

/// The `first` for which `cells - first` lies in the middle of `other`.
long first_for(const std::vector<long> &cells, const std::vector<long> &other) {
  const auto number = [](const long *at) { return reinterpret_cast<std::intptr_t>(at); };
  return (number(cells.data()) - number(&other[other.size() / 2])) / long{sizeof(long)};
}

void run(int n, int others) {
  std::vector<long> cells(n, 1), from(n, 2), other(others, 9);
  // The other object is then on the device too.
  by_offset(other.data(), 0, others);
  const long first = first_for(cells, other);
  long *const shifted = cells.data() - first;
  by_offset(shifted, first, n);
  by_global_index(shifted, from.data() - first, first, first + n);
  under_a_condition(shifted, first, n);
  by_rows(shifted, first, n / 4);
  in_a_member({shifted, first, n});
  through_an_accessor({shifted, first, n});
  std::vector<long> global_index(n);
  for (int i = 0; i < n; ++i)
    global_index[i] = first + (7L * i % n);
  by_index(shifted, global_index.data(), n);
  mostly_idle(cells.data(), n, 4L * n);
  compared(other.data(), other.data(), cells.data(), first, 40);
  coarse = other.data();
  absent_level(cells.data(), first, 1, n);
  std::printf("%d beside %d: %ld %ld\n", n, others, digest(cells), digest(other));
}

int main() {
  run(40, 40);
  run(40, 100000);
  run(100000, 40);
  run(100000, 100000);
}
