// The paths by which a launch finds the memory that its kernel uses.
// RUN: %weftc -O0 --backend=cuda %s -- %cflags | grep -v "^ *//" | sed 's/weft_rt::\(use::\|Uses\)\?//g; s/{{/{ {/' > %t.text
// RUN: FileCheck %s < %t.text
// RUN: %weftc --backend=openmp %s -- %cflags | grep -v "^ *//" | not grep -E "weft_members|Uses"
// RUN: %run-cpu | FileCheck %s --check-prefix=OUT
// RUN: %build-separate && %t.exe | diff %t.out -
#include <weft/weft.hpp>

#include <array>
#include <cstdio>
#include <functional>
#include <optional>
#include <tuple>
#include <vector>

// CHECK: struct Mesh
// CHECK: weft_m.member("neighbours", this->neighbours);
struct Mesh {
  std::vector<std::vector<int>> neighbours;
  std::vector<double> now, next;
};

void gather(Mesh *mesh) {
  // CHECK: value("mesh", mesh, { {"*", single}, {"*.neighbours.*.*", read}, {"*.next.*", write}, {"*.now.*", read}})
  [[weft::parallel]]
  for (int i = 0; i < 4; ++i) mesh->next[i] = mesh->now[mesh->neighbours[i][0]];
}

// A size needs addresses but no data, and a subscript more than one object.
void count(const Mesh *meshes, int *sizes) {
  // CHECK: value("meshes", meshes, { {"*", reach, {}, entries(counters_of(weft_axis0))}, {"*.now.*", reach}})
  [[weft::parallel]]
  for (int i = 0; i < 1; ++i) sizes[i] = int(meshes[i].now.size());
}

struct Node {
  int value;
  Node *next;
};

// One step along a recursive type stays precise, and a walk repeats.
void walk(std::vector<Node> &nodes, Node *head, int *out) {
  // CHECK: value("nodes", nodes, { {"*.next.*", read | single}})
  [[weft::parallel]]
  for (int i = 0; i < 3; ++i) out[i] = nodes[i].next->value;
  // CHECK: value("head", head, { {"*", single}, {"*.next.*", single}, {"*.next.*.next.*", repeats | single}, {"*.next.*.value", read | write}, {"*.value", read | write}})
  [[weft::single]] {
    for (Node *node = head; node; node = node->next) node->value += 10;
  }
}

struct Parts {
  std::pair<int, int *> pair;
  std::tuple<float, int *> tuple;
  std::optional<int *> maybe;
  std::array<int *, 2> two;
  std::reference_wrapper<int> wrapper;
  std::vector<int>::iterator iterator;
  int &reference;
};

int library(const Parts &parts) {
  int sum = 0;
  // CHECK: value("parts", parts, { {"iterator.*", read}, {"maybe.*", read | single}, {"pair.second.*", read}, {"reference.*", read}, {"tuple.element.*", read | single}, {"two.*", read | single}, {"wrapper.*", read}})
  [[weft::parallel, weft::sum(sum)]]
  for (int i = 0; i < 2; ++i)
    sum += parts.pair.second[i] + *std::get<1>(parts.tuple) + **parts.maybe + *parts.two[i] +
           parts.wrapper.get() + parts.iterator[i] + parts.reference;
  return sum;
}

// One text serves types with different paths.
template <class Values> void fill(Values &values) {
  // CHECK: in_memory("values", values, { {"", read | write}, {"*", write | if_present}})
  [[weft::parallel]]
  for (int i = 0; i < 2; ++i) values[i] = i + 5;
}

// An object whose address is stored must be the host's own.
void point_at(std::vector<const int *> &links, const int &target) {
  // CHECK: in_memory("target", target,
  [[weft::parallel]]
  for (int i = 0; i < 2; ++i) links[i] = &target;
}

int main() {
  Mesh mesh{{{3}, {2}, {1}, {0}}, {1, 2, 3, 4}, {0, 0, 0, 0}};
  std::vector<int> out(4);
  gather(&mesh);
  count(&mesh, out.data());
  // OUT: 4 1 4
  std::printf("%g %g %d\n", mesh.next[0], mesh.next[3], out[0]);

  std::vector<Node> nodes(4);
  for (int i = 0; i < 4; ++i) nodes[i] = {i, i < 3 ? &nodes[i + 1] : nullptr};
  walk(nodes, nodes.data(), out.data());
  // OUT: 3 10 13
  std::printf("%d %d %d\n", out[2], nodes[0].value, nodes[3].value);

  std::vector<int> v{1, 2, 3, 4};
  // OUT: 32
  std::printf("%d\n", library({{0, &v[0]}, {0, &v[1]}, &v[2], {&v[0], &v[3]}, v[0], v.begin(), v[3]}) + 1);

  std::array<int, 2> fixed{};
  fill(fixed);
  fill(v);
  std::vector<const int *> links(2);
  point_at(links, fixed[0]);
  // OUT: 6 6 1
  std::printf("%d %d %d\n", fixed[1], v[1], links[1] == &fixed[0]);
}
