// Constant tables at namespace, class and function scope are readable in kernels and in the
// functions they call.
#include <algorithm>
#include <array>
#include <cstdio>
#include <span>
#include <weft/weft.hpp>

constexpr int primes[] = {2, 3, 5, 7, 11, 13};
const double stencil[2][3] = {{0.25, 0.5, 0.25}, {-1, 0, 1}};
constexpr int ceiling = 40;
constexpr const char *digits = "0123456789abcdef";
struct Entry {
  short key;
  double weight;
};
namespace tables {
inline constexpr Entry entries[3] = {{4, 0.5}, {9, 1.5}, {1, 2.25}};
constexpr auto squares = [] {
  std::array<int, 20000> t{};
  for (int k = 0; k < 20000; ++k)
    t[k] = k * k % 1009;
  return t;
}();
} // namespace tables
template <int N> struct Powers {
  static constexpr int of[3] = {1, N, N *N};
};

struct Rule {
  int count;
  const double *nodes;
};
constexpr double two_nodes[] = {-0.5, 0.5};
const double three_nodes[] = {-0.75, 0, 0.75};
constexpr Rule rules[] = {{2, two_nodes}, {3, three_nodes}};
constexpr const Rule *finest = &rules[1];
constexpr std::span<const int> odd_primes(primes + 1, 5);
const char *const bases = "ACGT";
constexpr const int *primes_end = primes + 6;
constexpr int levels[] = {10, 20, 30, 40};
constexpr const int &third_level = levels[2];
constexpr int edges[2][2] = {{1, 2}, {30, 40}};
constexpr const int (&last_edge)[2] = edges[1];

double nodeOf(int i) { return rules[i % 2].nodes[i % rules[i % 2].count] + bases[i % 4]; }
bool hasThreeNodes(int rule) { return rules[rule].nodes == three_nodes; }
int levelAfterThird(int step) { return int(&third_level - levels) + (&third_level)[step]; }
int endOfLastEdge(int end) { return last_edge[end]; }
int daysIn(int month) {
  static constexpr int days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  return days[month];
}
int primeSum() {
  int total = 0;
  for (int p : primes)
    total += p;
  return total;
}
const Entry &entryFor(int i) { return tables::entries[i % 3]; }

int main() {
  static const int offsets[4] = {7, 0, 3, 1};
  long long whole = 0;
  double real = 0;
  [[weft::parallel, weft::sum(whole, real)]]
  for (int i = 0; i < 20000; ++i) {
    int v = primes[i % 6] + tables::squares[i] + daysIn(i % 12) + offsets[i % 4] + primeSum();
    v += Powers<3>::of[i % 3] + Powers<5>::of[i % 2] + digits[i % 16] + std::min(i, ceiling);
    whole += 1ll * v * (i + 1);
    real += (stencil[i % 2][i % 3] + entryFor(i).weight * entryFor(i + 1).key) * i;
  }
  std::printf("integer_tables %lld\nreal_tables %.10g\n", whole, real);

  constexpr const double *coarsest = two_nodes;
  double pointed = 0;
  [[weft::parallel, weft::sum(pointed)]]
  for (int i = 0; i < 100; ++i)
    pointed +=
        i * (nodeOf(i) + finest->nodes[i % 3] + coarsest[i % 2] + odd_primes[i % 5] + bases[i % 3]);
  std::printf("through_pointers %.10g %g\n", pointed, nodeOf(3));

  // A table has one address, whether it is reached by its name or through another constant.
  int walked = 0, same = 0, distance = 0;
  [[weft::parallel, weft::sum(walked, same, distance)]]
  for (int i = 0; i < 6; ++i) {
    for (const int *p = primes + i; p != primes_end; ++p)
      walked += *p;
    same += (&rules[i % 2] == finest) + hasThreeNodes(i % 2);
    distance += int(primes_end - &primes[i]) + levelAfterThird(i % 2);
  }
  std::printf("one_address %d %d %d\n", walked, same, distance);

  int ends = 0;
  [[weft::parallel, weft::sum(ends)]]
  for (int i = 0; i < 3; ++i)
    ends += endOfLastEdge(i % 2);
  std::printf("a_row_by_reference %d\n", ends);
  std::printf("on_the_host %d %d\n", daysIn(1), primeSum());
}
