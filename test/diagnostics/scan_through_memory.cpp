// RUN: %verify
#include <weft/weft.hpp>

void f(weft::Array<int> x, int n) {
  int run = 0;
  [[weft::parallel, weft::scan(run)]]
  for (int i = 1; i < n; ++i) {
    run += x[i - 1]; // expected-error {{the scan's term reads an element of 'x' that another iteration stores}}
    x[i] = run;
  }
}
