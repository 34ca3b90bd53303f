#include <weft/weft.hpp>

double dot(weft::Array<const double> a, weft::Array<const double> b) {
  double total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (weft::Index i = 0; i < a.size(); ++i)
    total += a[i] * b[i];
  return total;
}
