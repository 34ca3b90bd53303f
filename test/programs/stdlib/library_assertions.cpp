// Except with HIP, the checks of a hardened libstdc++ work in strings and algorithms too.
// backends: serial openmp pthreads separate cuda
// compile-flags: -D_GLIBCXX_ASSERTIONS
#include <algorithm>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

int main() {
  const std::string name = "weft";
  const std::string_view view = name;
  const auto scale = std::make_unique<int>(2);
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < 100; ++i)
    total += std::clamp(i, 10, 20) + name[i % 4] + view[i % 3] + *scale;
  std::printf("%ld\n", total);
}
