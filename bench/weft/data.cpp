#include "data.hpp"

#include <cmath>
#include <type_traits>

namespace bench {
namespace {

/// The finaliser of SplitMix64.
std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

std::uint64_t next_seed() {
  static std::uint64_t calls = 0;
  return scramble(++calls);
}

} // namespace

template <class T> void randomise(T *elements, Index n, double low, double high) {
  const std::uint64_t seed = next_seed();
  [[weft::parallel]]
  for (Index i = 0; i < n; ++i)
    elements[i] = T(low + (high - low) * 0x1p-31 * double(int(scramble(seed + i) >> 33)));
}

template <class T> double checksum(const T *elements, Index n) {
  using Total = std::conditional_t<std::is_integral_v<T>, std::uint32_t, double>;
  Total total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (Index i = 0; i < n; ++i) {
    // Weights of both signs keep a misplaced element from vanishing in a large total.
    const int weight = 2 * int(scramble(i) >> 54) - 1023;
    total += Total(elements[i]) * Total(weight);
  }
  return total;
}

int edge_of(Index elements, int dimensions, int multiple) {
  int edge = multiple;
  while (std::pow(edge + multiple, dimensions) <= double(elements))
    edge += multiple;
  return edge;
}

template void randomise(std::uint8_t *, Index, double, double);
template void randomise(int *, Index, double, double);
template void randomise(unsigned *, Index, double, double);
template void randomise(float *, Index, double, double);
template void randomise(double *, Index, double, double);
template double checksum(const int *, Index);
template double checksum(const unsigned *, Index);
template double checksum(const float *, Index);
template double checksum(const double *, Index);

} // namespace bench
