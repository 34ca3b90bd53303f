// Arrays nested in structs, bases and std::array are found, kept coherent and rebound between
// launches.
#include <array>
#include <cstdio>
#include <weft/weft.hpp>

struct Graph {
  weft::Array<int> first, target;
  int degree(int v) const { return first[v + 1] - first[v]; }
};
struct Weighted : Graph {
  int weight = 2;
};
struct Model {
  Weighted graph;
  std::array<weft::Array<long long>, 2> state;
  weft::Array<double> neverAllocated;
  void store(int side, int v, long long value) const { state[side][v] = value % 1000003; }
};

long long gather(const Model &m, int side, int v) {
  long long total = m.graph.degree(v);
  for (int e = m.graph.first[v]; e < m.graph.first[v + 1]; ++e)
    total += m.graph.weight * m.state[side][m.graph.target[e]];
  return total;
}

void step(const Model &m, int side, int n) {
  [[weft::parallel]]
  for (int v = 0; v < n; ++v)
    m.store(1 - side, v, gather(m, side, v));
  long long check = 0;
  for (int v = 0; v < n; ++v)
    check += m.state[1 - side][v] * (v + 1);
  std::printf("step %lld\n", check);
}

int main() {
  const int n = 400;
  Model m;
  m.graph.first = weft::Array<int>(n + 1);
  for (int v = 0; v < n; ++v)
    m.graph.first[v + 1] = m.graph.first[v] + v % 4;
  m.graph.target = weft::Array<int>(m.graph.first[n]);
  for (int e = 0; e < m.graph.first[n]; ++e)
    m.graph.target[e] = e * 7 % n;
  m.state = {weft::Array<long long>(n), weft::Array<long long>(n)};
  weft::fill(m.state[0], 1ll);
  step(m, 0, n);
  m.state[1][7] = 5000;
  m.graph.weight = 3;
  step(m, 1, n);
  m.graph.target = weft::Array<int>(m.graph.first[n]);
  weft::fill(m.graph.target, 3);
  Model copy = m;
  step(copy, 0, n);
  std::printf("seen_through_the_original %lld\n", m.state[1][n - 1]);
}
