// copy and fill take any layout, element size and overlap, between kernels and host accesses.
#include <weft/weft.hpp>

#include <cstdio>

struct Rgb {
  unsigned char r = 1, g = 2, b = 3;
};

template <class A> long long checksum(const A &a) {
  long long check = 0;
  [[weft::parallel, weft::collapse(2), weft::sum(check)]]
  for (int r = 0; r < a.extent(0); ++r)
    for (int c = 0; c < a.extent(1); ++c)
      check += (long long)a(r, c) * (r * 3 + c + 1);
  return check;
}

int main() {
  weft::Array<double, 2> rows(301, 203);
  weft::Array<double, 2, weft::ColumnMajor> columns(301, 203);
  [[weft::parallel, weft::collapse(2)]]
  for (int r = 0; r < 301; ++r)
    for (int c = 0; c < 203; ++c)
      rows(r, c) = r * 7 % 13 + c;
  weft::copy(columns, rows);
  columns(5, 5) = 1000;
  weft::fill(columns.slice(weft::Range{10, 20}, weft::Range{1, 202}), 2.5);
  std::printf("across_layouts %lld\n", checksum(columns));
  weft::copy(rows.slice(weft::Range{1, 301}, weft::Range{0, 200}),
             rows.slice(weft::Range{0, 300}, weft::Range{3, 203}));
  std::printf("overlapping %lld\n", checksum(rows));

  weft::Array<short, 2> large(1501, 1499);
  weft::fill(large, 300);
  std::printf("large_and_odd %lld\n", checksum(large));

  weft::Array<Rgb, 2> image(33, 35);
  weft::fill(image.slice(weft::all, 4), Rgb{9, 8, 7});
  int total = 0;
  for (const Rgb &pixel : image.host_read())
    total += pixel.r + 10 * pixel.g + 100 * pixel.b;
  std::printf("three_bytes %d\n", total);
}
