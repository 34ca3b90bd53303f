// Large nests visit every point once, whether their extents suit tiles, strips, both or neither.
#include <weft/weft.hpp>

#include <cstdio>

void stencil(int nx, int ny, int nz) {
  weft::Array<int, 3> in(nx, ny, nz), out(nx, ny, nz);
  for (int k = 0; int &value : in.host())
    value = k++ * 7 % 1013;
  [[weft::parallel, weft::collapse(3)]]
  for (int i = 1; i < nx - 1; ++i)
    for (int j = 1; j < ny - 1; ++j)
      for (int k = 1; k < nz - 1; ++k)
        out(i, j, k) +=
            in(i - 1, j, k) + 2 * in(i + 1, j, k) + 3 * in(i, j - 1, k) - in(i, j, k + 1);

  long long weighted = 0;
  [[weft::parallel, weft::collapse(3), weft::sum(weighted)]]
  for (int i = nx - 1; i >= 0; --i)
    for (unsigned j = 0; j < unsigned(ny); ++j)
      for (weft::Index k = 0; k < nz; ++k)
        weighted += out(i, j, k) * (i + 2 * j + 3 * k + 1);

  int largest = 0, at = -1;
  [[weft::parallel, weft::collapse(3), weft::maxloc(largest, at)]]
  for (int i = 0; i < nx; ++i)
    for (int j = 0; j < ny; ++j)
      for (int k = 0; k < nz; ++k)
        if (out(i, j, k) > largest) {
          largest = out(i, j, k);
          at = (i * ny + j) * nz + k;
        }
  std::printf("%d_%d_%d %lld %d %d\n", nx, ny, nz, weighted, largest, at);
}

void plane(int rows, int columns) {
  weft::Array<short, 2> visits(rows, columns);
  [[weft::parallel, weft::collapse(2)]]
  for (int r = 0; r < rows; r += 2)
    for (int c = -3; c < columns - 3; ++c)
      visits(r, c + 3) += short(1 + (r + c + 3) % 5);
  long long check = 0;
  for (long long k = 0; const short value : visits.host_read())
    check += value * ++k;
  std::printf("%d_%d %lld\n", rows, columns, check);
}

int main() {
  stencil(45, 66, 128);
  stencil(71, 130, 34);
  stencil(9001, 17, 5);
  stencil(5, 331, 333);
  plane(1203, 509);
  plane(200001, 3);
}
