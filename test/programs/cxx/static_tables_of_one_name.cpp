// Static constant tables stay apart, though they share a name.
#include <cstdio>

namespace {

template <int First> int in_template(int n) {
  static constexpr int weights[] = {First, 2, 3};
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < n; ++i)
    total += weights[i % 3];
  return total;
}

int in_blocks(int n) {
  int total = 0;
  {
    static constexpr int weights[] = {4, 5, 6};
    [[weft::parallel, weft::sum(total)]]
    for (int i = 0; i < n; ++i)
      total += weights[i % 3];
  }
  static const int weights[] = {70, 80, 90};
  const auto weight = [](int i) { return weights[i % 3]; };
  const auto add = [&] {
    static constexpr int scales[] = {100, 200};
    int inner = 0;
    [[weft::parallel, weft::sum(inner)]]
    for (int i = 0; i < n; ++i)
      inner += weight(i) * scales[i % 2];
    return inner;
  };
  return total + add();
}

int in_handler(int n) try { throw n; } catch (int) {
  static constexpr int weights[] = {7, 8, 9};
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < n; ++i)
    total += weights[i % 3];
  return total;
}

} // namespace

int main() {
  std::printf("%d %d %d %d\n", in_template<10>(7), in_template<20>(7), in_blocks(7), in_handler(7));
}
