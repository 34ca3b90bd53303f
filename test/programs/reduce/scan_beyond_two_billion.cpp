// A scan numbers more than 2^31 iterations.
// backends: cuda hip
#include <weft/weft.hpp>

#include <cstdio>

int main() {
  const weft::Index n = (weft::Index{1} << 31) + 100003;
  weft::Index position = 0, wrong = 0;
  [[weft::parallel, weft::scan(position), weft::sum(wrong)]]
  for (weft::Index i = 0; i < n; ++i) {
    wrong += position != 3 * i;
    position += 3;
  }
  std::printf("%lld %lld\n", (long long)position, (long long)wrong);
}
