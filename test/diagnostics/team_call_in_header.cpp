// RUN: %verify
#include <weft/weft.hpp>

int width() {
  int total = 0;
  [[weft::threads, weft::sum(total)]]
  for (int i = 0; i < 4; ++i) total += i;
  return total;
}

void f(weft::Array<int, 2> a) {
  [[weft::teams]]
  for (int t = 0; t < width(); ++t) {
    [[weft::threads]]
    for (int c = 0; c < width(); ++c) a(t, c) = c; // expected-error {{must be in a statement before this loop}}
  }
}
