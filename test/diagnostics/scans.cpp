// RUN: %verify
#include <weft/weft.hpp>

void f(weft::Array<int> x, weft::Array<int> out, int n) {
  int run = 0, other = 0;
  [[weft::parallel, weft::scan(run)]]
  for (int i = 0; i < n; ++i) {
    out[i] = run; // expected-error {{must not depend on the running value of 'run'}} expected-error {{cannot separate}}
    run += out[i];
  }
  [[weft::parallel, weft::scan(run), weft::scan(other)]]
  for (int i = 0; i < n; ++i) {
    run += x[i];
    other += run; // expected-error {{must not depend on the running value of 'run'}}
  }
  [[weft::parallel, weft::scan(run)]]
  for (int i = 0; i < n; ++i)
    run += weft::atomic_fetch_inc(&x[0]); // expected-error {{cannot separate the scan's term from the side effects}}
}
