// Breadth-first search of a directed graph with hubs: atomic frontiers, then a deterministic parent
// tree.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <utility>
#include <vector>
#include <weft/weft.hpp>

namespace graph {
using Vertex = std::int32_t;
constexpr int unreached = -1;

constexpr std::uint32_t scramble(std::uint32_t x) {
  for (int round = 0; round < 3; ++round)
    x = (x ^ (x >> 15)) * 0x2C1B3C6Du + 12345u;
  return x ^ (x >> 16);
}

struct Csr {
  Vertex vertices;
  weft::Array<int> offset;
  weft::Array<Vertex> target;

  static int degreeOf(Vertex v) { return v % 1009 == 0 ? 700 : int(scramble(v) % 7); }

  explicit Csr(Vertex n) : vertices(n), offset(n + 1) {
    int edges = 0;
    [[weft::parallel, weft::scan(edges)]]
    for (Vertex v = 0; v < n; ++v) {
      edges += degreeOf(v);
      offset[v + 1] = edges;
    }
    target = weft::Array<Vertex>(weft::uninitialized, edges);
    [[weft::parallel]]
    for (int e = 0; e < edges; ++e)
      target[e] = Vertex(scramble(0x9E3779B9u + e) % n);
  }
};

class Search {
  const Csr &g_;
  weft::Array<int> level_, tail_;
  weft::Array<Vertex> frontier_, next_;

  void visit(Vertex v, int depth) const {
    if (weft::atomic_load(&level_[v]) != unreached)
      return;
    if (!weft::atomic_compare_exchange_strong(&level_[v], unreached, depth))
      return;
    int slot;
    [[weft::atomic]] slot = tail_[0]++;
    next_[slot] = v;
  }

public:
  explicit Search(const Csr &g)
      : g_(g), level_(g.vertices), tail_(1), frontier_(g.vertices), next_(g.vertices) {}

  std::vector<int> run(Vertex source) {
    weft::fill(level_, unreached);
    [[weft::single]] {
      level_[source] = 0;
      frontier_[0] = source;
    }
    std::vector<int> widths;
    for (int depth = 1, width = 1; width > 0; ++depth) {
      widths.push_back(width);
      tail_[0] = 0;
      [[weft::parallel, weft::dynamic, weft::name("expand")]]
      for (int f = 0; f < width; ++f) {
        const Vertex u = frontier_[f];
        [[weft::lanes]]
        for (int e = g_.offset[u]; e < g_.offset[u + 1]; ++e)
          visit(g_.target[e], depth);
      }
      width = tail_[0];
      std::swap(frontier_, next_);
    }
    return widths;
  }

  // Each reached vertex takes its lowest-numbered predecessor on the level above.
  void reportTree() const {
    const Vertex none = g_.vertices;
    weft::Array<Vertex> parent(weft::uninitialized, g_.vertices);
    weft::fill(parent, none);
    bool skipsLevel = false;
    [[weft::parallel, weft::lor(skipsLevel)]]
    for (Vertex u = 0; u < g_.vertices; ++u) {
      if (level_[u] == unreached)
        continue;
      for (int e = g_.offset[u]; e < g_.offset[u + 1]; ++e) {
        const Vertex v = g_.target[e];
        if (level_[v] == unreached || level_[v] > level_[u] + 1)
          skipsLevel = true;
        if (level_[v] == level_[u] + 1) {
          [[weft::atomic]] parent[v] = std::min(parent[v], u);
        }
      }
    }
    long long parentSum = 0;
    int children = 0, deepest = 0;
    Vertex firstDeepest = -1;
    [[weft::parallel, weft::sum(parentSum, children), weft::maxloc(deepest, firstDeepest)]]
    for (Vertex v = 0; v < g_.vertices; ++v) {
      if (parent[v] == none)
        continue;
      parentSum += parent[v];
      ++children;
      if (level_[v] > deepest) {
        deepest = level_[v];
        firstDeepest = v;
      }
    }
    std::printf("tree %d %lld %d\ndeepest %d %d\n", children, parentSum, int(skipsLevel), deepest,
                firstDeepest);
  }
};
} // namespace graph

int main() {
  const graph::Csr g(400009);
  std::printf("graph %d %ld\n", g.vertices, long(g.target.size()));
  graph::Search search(g);
  for (graph::Vertex source : {0, 77693}) {
    std::printf("frontiers");
    for (int width : search.run(source))
      std::printf(" %d", width);
    std::printf("\n");
    search.reportTree();
  }
}
