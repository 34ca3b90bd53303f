// A long kernel reads an object by reference, which one of its iterations may have just changed.
#include <weft/weft.hpp>

#include <cstdio>
#include <numeric>
#include <vector>

namespace {

constexpr int count = 1 << 20;

struct Pair {
  int first, second;
};

/// Only the iteration `reader` uses the pair, so it may be that iteration's own element.
long total_after_copying(std::vector<Pair> &pairs, const Pair &seen, int reader) {
  [[weft::parallel]]
  for (int i = 0; i < count; ++i) {
    pairs[i].first = i % 7;
    pairs[i].second = i == reader ? (100 * seen.first) + 1 : 0;
  }
  return std::accumulate(pairs.begin(), pairs.end(), 0L,
                         [](long total, Pair each) { return total + each.second; });
}

} // namespace

int main() {
  std::vector<Pair> pairs(count, Pair{9, 9});
  std::printf("own element %ld\n", total_after_copying(pairs, pairs[5000], 5000));
  std::printf("apart %ld\n", total_after_copying(pairs, Pair{3, 4}, 5000));
  const std::vector<Pair> others(count, Pair{5, 6});
  std::printf("in another vector %ld\n", total_after_copying(pairs, others[77], 5000));
}
