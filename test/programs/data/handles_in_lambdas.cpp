// Lambdas made on the host may copy, slice and iterate over Arrays when a kernel calls them.
#include <weft/weft.hpp>

#include <cstdio>
#include <utility>

template <class Body> void for_each(int n, const Body &body) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    body(i);
}

int main() {
  weft::Array<int, 2> even(40, 9), odd(40, 9);
  int gain = 0;
  const auto advance = [&](int row) {
    auto from = even.slice(row, weft::all), to = odd.slice(row, weft::all);
    if (gain % 2 == 0)
      std::swap(from, to);
    int column = 0;
    for (int &value : to)
      value = from[column++] + gain * row + 1;
  };
  for (gain = 1; gain <= 5; ++gain)
    for_each(40, advance);
  std::printf("%d %d\n", even(39, 8), odd(17, 0));
}
