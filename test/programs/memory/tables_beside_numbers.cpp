// Numbers that equal addresses keep their values beside a table of pointers.
#include <weft/weft.hpp>

#include <array>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <vector>

namespace {

using Key = std::uintptr_t;
constexpr int many = 4096;

Key key_of(const void *pointer) { return reinterpret_cast<Key>(pointer); }

/// The launch cannot compute the subscripts of any pointer here.
int matches(Key *const *rows, Key wanted) {
  const std::vector<int> order{1, 0};
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : order)
    total +=
        static_cast<int>(rows[at][at] == wanted) + static_cast<int>(rows[at][1 - at] == wanted);
  return total;
}

int matches_in_order(Key *const *rows, Key wanted) {
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < 2; ++i)
    total += static_cast<int>(rows[i][0] == wanted) + static_cast<int>(rows[i][1] == wanted);
  return total;
}

/// The rows lie on either side of their table.
void show_rows() {
  const std::vector<int> cells(many);
  const Key key = key_of(cells.data());
  Key before[2] = {key, key};
  Key *rows[2];
  Key after[2] = {key, key};
  rows[0] = before;
  rows[1] = after;
  std::printf("rows: %d\n", matches(rows, key));

  std::array<Key *, 2> wrapped{after, before};
  std::printf("std::array: %d\n", matches(wrapped.data(), key));
}

struct Mesh {
  const Key *keys;
  Key own;
};

int matches(const Mesh *const *meshes, int count, Key wanted) {
  std::vector<int> order(count);
  order.back() = count - 1;
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : order)
    total += static_cast<int>(meshes[at]->keys[at] == wanted) +
             static_cast<int>(meshes[at]->own == wanted);
  return total;
}

/// The frame also has a pointer to the keys, which would pass for a mesh.
void show_meshes() {
  const std::vector<int> cells(many);
  const Key key = key_of(cells.data());
  const std::vector<Key> keys(2, key);
  const Mesh first{keys.data(), key};
  const Mesh second{keys.data(), key};
  const Mesh *const meshes[] = {&first, &second};
  std::printf("meshes: %d\n", matches(meshes, 2, key));
}

template <int Count> struct Pool {
  int *table[2];
  Key keys[Count];
};

/// The subscripts show where the table ends.
int counted(int *const *table, int entries, const Key *keys, int at, Key wanted) {
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < entries; ++i)
    total += *table[i] * static_cast<int>(keys[at] == wanted);
  return total;
}

template <int Count> void show_counted() {
  std::vector<int> cells{3, 4};
  const auto pool = std::make_unique<Pool<Count>>();
  pool->table[0] = cells.data();
  pool->table[1] = &cells[1];
  const Key key = pool->keys[0] = key_of(cells.data());
  std::printf("counted: %d\n", counted(pool->table, 2, pool->keys, 0, key));
}

/// The table's own rows lie around it.
void show_own_rows() {
  struct Matrix {
    Key first[2];
    Key *rows[2];
    Key second[2];
  };
  const std::vector<int> cells(many);
  const Key key = key_of(cells.data());
  const auto matrix = std::make_unique<Matrix>();
  *matrix = {{key, key}, {matrix->first, matrix->second}, {key, key}};
  std::printf("own rows: %d\n", matches_in_order(matrix->rows, key));
}

int count(const Key *keys, Key wanted) {
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < many; ++i)
    total += static_cast<int>(keys[i] == wanted);
  return total;
}

/// One kernel searches resident memory for entries, and the next reads numbers there.
void show_later_kernel() {
  std::vector<int> cells{3, 4};
  const auto pool = std::make_unique<Pool<many>>();
  pool->table[0] = cells.data();
  pool->table[1] = &cells[1];
  const Key key = pool->keys[0] = pool->keys[many / 2] = key_of(cells.data());
  int *const *const table = pool->table;
  const std::vector<int> order{1, 0};
  int total = 0;
  for (int step = 0; step < 3; ++step) {
    [[weft::parallel, weft::sum(total)]]
    for (const int at : order)
      total += *table[at];
    total += 100 * count(pool->keys, key);
  }
  std::printf("later kernel: %d\n", total);
}

struct Node {
  Node **children;
  const int *kinds;
  int value;
};

/// Tables with an invalid entry, behind a table on the stack.
void show_nested() {
  const std::vector<int> kinds{2, 0};
  Node leaves[] = {{nullptr, kinds.data(), 3}, {nullptr, kinds.data(), 40}};
  std::vector<Node *> children{&leaves[0], reinterpret_cast<Node *>(1), &leaves[1]};
  Node roots[] = {{children.data(), kinds.data(), 0}, {children.data(), kinds.data() + 1, 0}};
  const Node *const table = roots;
  const std::vector<int> order{1, 0};
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : order) {
    const Node *const child = table[at].children[*table[at].kinds];
    total += child->value + *child->kinds;
  }
  std::printf("nested: %d\n", total);
}

/// Each launch names other entries.
void show_sliding() {
  std::vector<int> cells(many, 1);
  const auto owner = std::make_unique<int *[]>(many);
  for (int i = 0; i < many; i += 3)
    owner[i] = &cells[i];
  int *const *const table = owner.get();
  int total = 0;
  for (const int first : {2000, 2030, 2100, 1000, 4000, 0}) {
    [[weft::parallel, weft::sum(total)]]
    for (int i = first; i < first + 50; ++i)
      total += table[i] != nullptr ? (*table[i])++ : 0;
  }
  std::printf("sliding: %d\n", total);
}

} // namespace

int main() {
  show_rows();
  show_meshes();
  show_counted<2>();
  show_counted<many>();
  show_own_rows();
  show_later_kernel();
  show_nested();
  show_sliding();
}
