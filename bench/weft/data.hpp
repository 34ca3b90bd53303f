// The workloads' inputs and digests. Kernels make both, so that no data crosses to the host.
#ifndef WEFT_BENCH_WEFT_DATA_HPP
#define WEFT_BENCH_WEFT_DATA_HPP

#include "harness/workload.hpp"

#include <weft/weft.hpp>

namespace bench {

using weft::Array;

/// Uniform in [low, high), and different from one call to the next.
template <class T> void randomise(T *elements, Index n, double low, double high);

template <class T, class... Extents>
Array<T, sizeof...(Extents)> random_array(double low, double high, Extents... extents) {
  const Array<T, sizeof...(Extents)> array(weft::uninitialized, extents...);
  randomise(array.device(), array.size(), low, high);
  return array;
}

/// A sum of the elements with weights that depend on their places. Exact for integers.
template <class T> double checksum(const T *elements, Index n);

/// The side of the largest square or cube, in steps of `multiple`, of at most that many elements.
int edge_of(Index elements, int dimensions, int multiple);

struct CsrMatrix {
  int rows = 0;
  Array<int> start, column;
  Array<double> value;
};

inline Spmv product_of(const CsrMatrix &a, const Array<double> &x, const Array<double> &y) {
  return {a.rows,
          a.start.device_read(),
          a.column.device_read(),
          a.value.device_read(),
          x.device_read(),
          y.device()};
}

/// For a result that fills an Array.
template <class T, int Rank> Check array_check(Array<T, Rank> result, double tolerance = 0) {
  return {[result] { weft::fill(result, T{}); },
          [result] { return Digest{checksum(result.device_read(), result.size())}; }, tolerance};
}

/// For a result in host variables.
template <class... T> Check value_check(double tolerance, T &...results) {
  return {[&results...] { ((results = 0), ...); },
          [&results...] { return Digest{double(results)...}; }, tolerance};
}

} // namespace bench

#endif
