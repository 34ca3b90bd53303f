// RUN: %verify
#include <weft/weft.hpp>

[[weft::parallel]] void f(weft::Array<int> a, int n) { // expected-error {{'weft::parallel' belongs on a 'for' loop}}
  [[weft::parallel]] // expected-error {{'weft::parallel' belongs on a 'for' loop}}
  while (n > 0) --n;
  [[weft::single]] // expected-error {{'weft::single' belongs on a block in braces}}
  for (int i = 0; i < 4; ++i) a[i] = 0;
  [[weft::atomic]] int old = a[0]++; // expected-error {{'weft::atomic' belongs on an expression statement}}
}
