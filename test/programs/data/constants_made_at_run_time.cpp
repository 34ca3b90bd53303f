// A constant that is initialised at run time has its value in functions that kernels call.
#include <weft/weft.hpp>

#include <array>
#include <cstdio>

std::array<int, 8> make_squares() {
  std::array<int, 8> squares{};
  for (int i = 0; i < 8; ++i)
    squares[i] = i * i;
  return squares;
}

const std::array<int, 8> squares = make_squares();

int square_of(int i) { return squares[i % 8]; }

int total_of(int n) {
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < n; ++i)
    total += square_of(i);
  return total;
}

const int before_main = total_of(8);

int main() { std::printf("%d %d\n", before_main, total_of(100)); }
