#include "scale.hpp"

#include <cstdio>
#include <weft/weft.hpp>
#include <weights.hpp>

// The build defines both.
#if defined(LABEL) && defined(COUNT)
int main() {
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < COUNT; ++i)
    total += scaled(weight(i));
  std::printf("%s: %ld\n", LABEL, total);
}
#endif
