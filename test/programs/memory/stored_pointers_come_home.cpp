// Pointers that a kernel stores or moves are the host's, whatever an earlier launch was given and
// whatever lies beside the objects that this one reaches.
#include <weft/weft.hpp>

#include <cstdio>
#include <utility>
#include <vector>

namespace {

constexpr int count = 8192;

void link(weft::Array<int *> table, int *cells, int first, int last) {
  [[weft::parallel]]
  for (int i = first; i < last; ++i)
    table[i] = cells + i;
}

void after_a_device_pointer() {
  const weft::Array<int> cells(count);
  const weft::Array<int *> table(count);
  int *const on_host = cells.host().data();
  int *const on_device = cells.device();
  link(table, on_device, 0, count / 2);
  link(table, on_host, count / 2, count);
  std::printf("after a device pointer %d %d\n", int(table[1] == on_device + 1),
              int(table[count - 1] == on_host + count - 1));
}

struct Node {
  Node *children[2];
};

/// A handle holds its elements' address on the device, and here it lies among the nodes.
void beside_a_handle() {
  const weft::Array<Node> leaves(count);
  struct {
    Node root;
    weft::Array<Node> handle;
  } local{{{&leaves[0], &leaves[1]}}, leaves};
  Node *const nodes = &local.root;
  [[weft::parallel]]
  for (int i = 0; i < 1; ++i) {
    Node &node = nodes[i * i];
    if (node.children[0][i * i].children[0] == nullptr)
      std::swap(node.children[0], node.children[1]);
  }
  std::printf("beside a handle %d\n", int(local.root.children[0] == &leaves[1]));
}

/// Were the two kernels fused, one launch would get both kinds of pointer.
void after_a_kernel_with_a_device_pointer() {
  const weft::Array<int> cells(count);
  const int *const on_device = cells.device();
  std::vector<int> copy(count);
  std::vector<int *> table(count);
  [[weft::parallel]]
  for (int i = 0; i < count; ++i)
    copy[i] = on_device[i];
  [[weft::parallel]]
  for (int i = 0; i < count; ++i)
    table[i] = &cells[i];
  std::printf("after a kernel with a device pointer %d\n", int(table[5] == &cells[5]));
}

template <class Table> void reverse(Table &table, int size) {
  [[weft::parallel]]
  for (int i = 0; i < size / 2; ++i)
    std::swap(table[i], table[size - 1 - i]);
}

void before_the_start() {
  std::vector<int> cells(100, 7);
  std::vector<int *> table{cells.data() - 1, nullptr, cells.data() + 5};
  reverse(table, 3);
  std::printf("before the start %d\n", table[2][1]);
}

} // namespace

int main() {
  after_a_device_pointer();
  beside_a_handle();
  after_a_kernel_with_a_device_pointer();
  before_the_start();
}
