// Tiled C = alpha A B + beta C with scratch tiles, ragged edges and a register block of C for each
// thread.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <weft/weft.hpp>

namespace blas {
constexpr int ceilDiv(int a, int b) { return (a + b - 1) / b; }

template <int M, int N, int K, int R> struct Tiling {
  static constexpr int rows = M, cols = N, depth = K, block = R;
  static_assert(M % R == 0 && N % R == 0);
};

// The team copies one tile, padding with zeros beyond the edge of the matrix.
template <class T, int Rows, int Cols, class Matrix>
void loadTile(T (&tile)[Rows][Cols], const Matrix &m, int row0, int col0) {
  [[weft::threads, weft::collapse(2)]]
  for (int i = 0; i < Rows; ++i)
    for (int j = 0; j < Cols; ++j) {
      const bool inside = row0 + i < m.extent(0) && col0 + j < m.extent(1);
      tile[i][j] = inside ? m(row0 + i, col0 + j) : T(0);
    }
}

template <class Tile, class T, class MatrixA, class MatrixB>
void gemm(T alpha, const MatrixA &a, const MatrixB &b, T beta, weft::Array<T, 2> c) {
  constexpr int TM = Tile::rows, TN = Tile::cols, TK = Tile::depth, R = Tile::block;
  const int m = int(c.extent(0)), n = int(c.extent(1)), depth = int(a.extent(1));
  [[weft::teams(TM * TN / (R * R)), weft::collapse(2), weft::name("gemm")]]
  for (int row0 = 0; row0 < m; row0 += TM)
    for (int col0 = 0; col0 < n; col0 += TN) {
      T tileA[TM][TK], tileB[TK][TN];
      T acc[TM][TN]; // holds each thread's block from one threads loop to the next
      [[weft::threads, weft::collapse(2)]]
      for (int i = 0; i < TM; ++i)
        for (int j = 0; j < TN; ++j)
          acc[i][j] = 0;

      for (int step = 0; step < ceilDiv(depth, TK); ++step) {
        loadTile(tileA, a, row0, step * TK);
        loadTile(tileB, b, step * TK, col0);
        [[weft::threads, weft::collapse(2)]]
        for (int i = 0; i < TM; i += R)
          for (int j = 0; j < TN; j += R) {
            T mine[R][R] = {};
            for (int k = 0; k < TK; ++k)
              for (int r = 0; r < R; ++r)
                for (int s = 0; s < R; ++s)
                  mine[r][s] += tileA[i + r][k] * tileB[k][j + s];
            for (int r = 0; r < R; ++r)
              for (int s = 0; s < R; ++s)
                acc[i + r][j + s] += mine[r][s];
          }
      }

      const int height = std::min(TM, m - row0), width = std::min(TN, n - col0);
      [[weft::threads, weft::collapse(2)]]
      for (int i = 0; i < height; ++i)
        for (int j = 0; j < width; ++j)
          c(row0 + i, col0 + j) = alpha * acc[i][j] + beta * c(row0 + i, col0 + j);
    }
}

template <class Matrix, class F> void generate(const Matrix &m, F f) {
  [[weft::parallel, weft::collapse(2)]]
  for (weft::Index i = 0; i < m.extent(0); ++i)
    for (weft::Index j = 0; j < m.extent(1); ++j)
      m(i, j) = f(i, j);
}

void summarise(const char *label, weft::Array<const double, 2> c) {
  double squares = 0, weighted = 0;
  [[weft::parallel, weft::collapse(2), weft::sum(squares, weighted)]]
  for (weft::Index i = 0; i < c.extent(0); ++i)
    for (weft::Index j = 0; j < c.extent(1); ++j) {
      squares += c(i, j) * c(i, j);
      weighted += c(i, j) * double(1 + (3 * i + j) % 11);
    }
  std::printf("%s %.10g %.10g %.10g %.10g\n", label, std::sqrt(squares), weighted, c(0, 0),
              c(c.extent(0) - 1, c.extent(1) - 1));
}
} // namespace blas

int main() {
  const int m = 421, n = 389, k = 203;
  weft::Array<double, 2> a(m, k), c(m, n);
  weft::Array<double, 2, weft::ColumnMajor> b(k, n);
  const double wave = 0.37;
  blas::generate(
      a, [wave](weft::Index i, weft::Index j) { return 0.3 + std::sin(wave * double(i + 2 * j)); });
  blas::generate(
      b, [&](weft::Index i, weft::Index j) { return 0.2 + std::cos(wave * double(i * j % 97)); });
  weft::fill(c, 1.0);

  blas::gemm<blas::Tiling<32, 32, 16, 2>>(1.5, a, b, 0.5, c);
  blas::summarise("full", c);

  const weft::Range inner{17, 130};
  blas::gemm<blas::Tiling<24, 40, 8, 4>>(-0.25, a.slice(weft::all, inner),
                                         b.slice(inner, weft::all), 1.0, c);
  blas::summarise("updated", c);
}
