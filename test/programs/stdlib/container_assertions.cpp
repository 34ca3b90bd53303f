// The checks of a hardened libstdc++, which some distributions turn on, keep no loop from a GPU.
// compile-flags: -D_GLIBCXX_ASSERTIONS
#include <array>
#include <cstdio>
#include <optional>
#include <span>
#include <string>
#include <vector>

int main() {
  const std::vector<int> values{3, 1, 4, 1, 5, 9, 2, 6};
  const std::array<int, 4> weights{1, 2, 3, 4};
  const std::span<const int> tail = std::span(values).subspan(4);
  const std::optional<int> offset = 7;
  const std::string name = "weft";
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < 100; ++i)
    total +=
        values[i * 3 % 8] * weights[i % 4] + tail[i % 4] + tail.front() + *offset + name.at(i % 4);
  std::printf("%ld\n", total);
}
