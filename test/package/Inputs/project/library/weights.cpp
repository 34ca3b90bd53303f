#include <total.hpp>
#include <weft/weft.hpp>
#include <weights.hpp>

int weight(int i) { return i % 7; }

long total_weight(int count) {
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < count; ++i)
    total += weight(i);
  return total;
}
