// RUN: %verify
#include <weft/weft.hpp>

#include <vector>

void f(weft::Array<int> a, std::vector<int> v, int n) {
  [[weft::parallel]]
  for (int i = 1; i < n; ++i) a[i] = a[i - 1]; // expected-warning {{iterations race on 'a'}}
  [[weft::parallel]]
  for (int i = 1; i < n; i += 2) a[i] = a[i - 1];
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) a[0] += i; // expected-warning {{iterations race if more than one updates 'a'}}
  for (int step = 0; step < n; ++step) {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i) v[i] += a[i]; // expected-warning {{'v' is copied to the GPU and back in every pass}}
  }
}
