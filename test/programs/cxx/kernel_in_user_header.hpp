// Kernels and their callees for kernel_in_user_header.cpp.
#pragma once
#include <weft/weft.hpp>

namespace grid {
inline int wrap(int i, int n) { return (i % n + n) % n; }
static int twice(int v) { return 2 * v; }
int definedInTheSource(int v);

inline void smooth(weft::Array<int> out, weft::Array<const int> in) {
  const int n = int(in.size());
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    out[i] = definedInTheSource(in[wrap(i - 1, n)] + twice(in[i]) + in[wrap(i + 1, n)]);
}

template <class T> struct Summary {
  T weight;
  T of(weft::Array<const int> a) const;
};

template <class T> T Summary<T>::of(weft::Array<const int> a) const {
  T total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (weft::Index i = 0; i < a.size(); ++i)
    total += weight * a[i] * T(i + 1);
  return total;
}
} // namespace grid
