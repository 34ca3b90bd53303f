// Tables of pointers share memory with numbers, and keep all their entries.
#include <weft/weft.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <numeric>
#include <sys/mman.h>
#include <vector>

namespace {

class Pool {
public:
  explicit Pool(int items) : bytes_(std::size_t(items) * 400) {}

  template <class T> T *take(int count) {
    used_ = (used_ + alignof(T) - 1) / alignof(T) * alignof(T);
    T *const first = reinterpret_cast<T *>(bytes_.data() + used_);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): it may be a pointer.
    used_ += count * sizeof(T);
    return first;
  }

  void reset() { used_ = 64; }

private:
  std::vector<std::byte> bytes_;
  std::size_t used_ = 64;
};

std::vector<int> backwards(int count, int least = 0) {
  std::vector<int> order(count);
  std::iota(order.rbegin(), order.rend(), least);
  return order;
}

/// The rows come before their table, which has a ghost row.
template <class T> long ghost_row(int n) {
  Pool pool(n);
  T *const cells = pool.take<T>(4 * (n + 1));
  T **const rows = pool.take<T *>(n + 1) + 1;
  for (int i = -1; i < n; ++i)
    rows[i] = cells + 4 * std::ptrdiff_t{i + 1};
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < n; ++i)
    total += (rows[i - 1] - cells) + long(++rows[i - 1][i % 4]);
  return total;
}

/// Each plane's table lies between rows.
template <class T, int First> long cube(int n) {
  Pool pool(n);
  T ***const planes = pool.take<T **>(n) - First;
  for (int i = First; i < First + n; ++i) {
    planes[i] = pool.take<T *>(3) - First;
    for (int j = First; j < First + 3; ++j)
      planes[i][j] = pool.take<T>(4) - First;
  }
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = First; i < First + n; ++i) {
    for (int j = First; j < First + 3; ++j)
      total += (planes[i][j] - planes[First][First]) + long(++planes[i][j][First]);
  }
  return total;
}

/// A table that the kernel does not use lies beyond some indices.
template <class T> long two_matrices(int n) {
  Pool pool(n);
  T **const used = pool.take<T *>(n);
  T *const pivots = pool.take<T>(n);
  T **const other = pool.take<T *>(n);
  T *const cells = pool.take<T>(2 * n);
  for (int i = 0; i < n; ++i) {
    used[i] = cells + i;
    other[i] = cells + n + i;
    pivots[i] = n - 1 - i;
  }
  long total = 0;
  for (T *const *const table : {used, other, used}) {
    [[weft::parallel, weft::sum(total)]]
    for (int i = 0; i < n; ++i)
      total += table[pivots[pivots[i]]] - cells;
  }
  return total;
}

/// The unused entries of the second table are left over from the first.
long reused(int n) {
  Pool pool(n);
  long total = 0;
  for (const int count : {n / 2, n}) {
    pool.reset();
    int **const rows = pool.take<int *>(count);
    int *const cells = pool.take<int>(4 * count);
    std::vector<int> used;
    for (int i = 0; i < count; ++i) {
      if (count < n || i % 5 != 0)
        rows[used.emplace_back(i)] = cells + 4 * std::ptrdiff_t{i};
    }
    [[weft::parallel, weft::sum(total)]]
    for (const int at : used)
      total += rows[at] - cells;
  }
  return total;
}

/// The second table is longer. Its unused first entries are the first table, and seem to end it.
template <bool Compares> long regrown(int n) {
  Pool pool(n);
  int **const rows = pool.take<int *>(n);
  int *const cells = pool.take<int>(n);
  for (int i = 0; i < n / 4; ++i)
    rows[i] = reinterpret_cast<int *>(rows + n / 4) + i;
  const std::vector<int> used = backwards(n / 4, n - n / 4);
  for (const int at : used)
    rows[at] = cells + at;
  long total = 0;
  for (int step = 0; step < 2; ++step) {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      ++cells[i];
    [[weft::parallel, weft::sum(total)]]
    for (const int at : used) {
      if constexpr (Compares)
        total += rows[at] - cells;
      else
        total += *rows[at];
    }
  }
  return total;
}

struct Node {
  Node **children;
  long *weights;
  int count;
};

/// The root's weights are empty, so they start where its first child does.
long tree() {
  Pool pool(8);
  const auto make = [&](int children, int weights) {
    Node *const node = pool.take<Node>(1);
    node->children = pool.take<Node *>(children);
    node->weights = pool.take<long>(weights);
    node->count = weights;
    return node;
  };
  Node *const root = make(2, 0);
  root->children[0] = make(0, 1);
  root->children[1] = make(0, 2);
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : backwards(2)) {
    for (const Node *const node : {root, root->children[at]}) {
      for (int k = 0; k < node->count; ++k)
        total += ++node->weights[k] + node->count;
    }
  }
  return total;
}

/// Spare entries hold what earlier allocations left there: pointers to keys, and into tables.
long spare_capacity() {
  std::vector<long> keys(8);
  std::vector<Node *> links(8);
  std::vector<Node> nodes(2, {links.data(), keys.data(), 1});
  Node stale{nullptr, reinterpret_cast<long *>(&links[1]), 1};
  links = {nodes.data(), &nodes[1], nodes.data(), &stale, reinterpret_cast<Node *>(keys.data())};
  std::construct_at(reinterpret_cast<Node **>(&keys[1]), nodes.data());
  const Node *const first = nodes.data();
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : backwards(3)) {
    const Node *const next = first[at % 2].children[at];
    total += (next - first) + next->weights[2 * std::ptrdiff_t{at}] + first->weights[at % 2 * 2L];
  }
  return total;
}

/// The second table may get the memory in which a launch translated the first.
long stored_again(int n) {
  std::vector<int> cells(8 * std::size_t(n));
  int *const first = cells.data();
  std::vector<int *> old(n);
  std::iota(old.begin(), old.end(), first);
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int *const entry : old)
    total += *entry;
  const auto owner = std::make_unique_for_overwrite<int *[]>(n);
  int **const table = owner.get();
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    table[i] = first + i;
  return total + (table[n / 2] - first);
}

/// With its padding, a count is an address in a mapping, and a spare entry leads just before it.
long padded_count() {
  struct Cell {
    int count;
    Cell **next;
  };
  constexpr std::uintptr_t border = std::uintptr_t{0x2345} << 32U;
  void *const mapping = mmap(reinterpret_cast<void *>(border - 65536), 131072, PROT_READ,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::vector<Cell> cells(2);
  std::vector<Cell *> links{&cells[1], reinterpret_cast<Cell *>(&cells[0].next)};
  std::memcpy(&cells[1], &border, sizeof border);
  cells[0].next = cells[1].next = links.data();
  cells[1].count = 8;
  const Cell *const first = cells.data();
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : backwards(1))
    total += first[at].next[at]->next[at]->count;
  munmap(mapping, 131072);
  return total;
}

/// A table with a gap is reached only beyond the gap of another, in a mapping.
long two_gaps() {
  std::vector<Node> nodes(8);
  std::vector<Node *> links{&nodes[1], reinterpret_cast<Node *>(1), &nodes[5]};
  std::vector<Node> lone{{links.data(), nullptr, 0}};
  void *const mapping =
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Node **const roots = static_cast<Node **>(mapping);
  roots[0] = nodes.data();
  roots[1] = links[1];
  roots[2] = lone.data();
  const Node *const first = nodes.data();
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : backwards(1, 2)) {
    Node *const *const next = roots[at]->children;
    total += (next[at] - first) + (next[0]->children != nullptr ? next[0]->children[at]->count : 0);
  }
  munmap(mapping, 4096);
  return total;
}

/// Each row leaves the upper bytes of an older table's pointer. The pool has an earlier twin.
template <int Length> long short_rows(int n) {
  Pool pool(n);
  long total = 0;
  for (const int count : {n, n / 2}) {
    pool.reset();
    auto **const rows = pool.take<unsigned char *>(count);
    for (int i = 0; i < count; ++i) {
      rows[i] = reinterpret_cast<unsigned char *>(pool.take<long>(1));
      // They make a live address, as any others may.
      std::copy_n(reinterpret_cast<const unsigned char *>(rows + i), Length, rows[i]);
      total -= std::accumulate(rows[i], rows[i] + Length, 0);
    }
    [[weft::parallel, weft::sum(total)]]
    for (const int at : backwards(count)) {
      for (int k = 0; k < Length; ++k)
        total += rows[at][k];
    }
  }
  return total;
}

/// So does each tag, when the graph is built again.
long short_tags(int n) {
  struct Vertex {
    unsigned short tag;
    Vertex **links;
    long degree;
  };
  Pool pool(n);
  long total = 0;
  for (const int degree : {3, 2}) {
    pool.reset();
    std::vector<Vertex *> all(n);
    for (Vertex *&own : all) {
      own = pool.take<Vertex>(1);
      own->tag = 1;
      own->degree = degree;
      own->links = pool.take<Vertex *>(degree);
    }
    for (int i = 0; i < n * degree; ++i)
      all[i / degree]->links[i % degree] = all[(i + 1) % n];
    [[weft::parallel, weft::sum(total)]]
    for (int i = 0; i < n; ++i) {
      for (int k = 0; k < all[i]->degree; ++k)
        total += all[i]->links[k]->tag;
    }
  }
  return total;
}

/// A kernel writes numbers over half of each old pointer.
long overwritten(int n) {
  Pool pool(n);
  auto **const rows = pool.take<unsigned *>(2 * n);
  for (int i = 0; i < 2 * n; ++i)
    rows[i] = reinterpret_cast<unsigned *>(rows + n + i % n);
  const std::vector<int> order = backwards(n);
  // Any number may lie within a twin. These surely do.
  [[weft::parallel]]
  for (const int at : order)
    rows[at][at / n] += 4;
  std::vector<unsigned> seen(n);
  [[weft::parallel]]
  for (const int at : order)
    seen[at] = rows[at][at / n];
  long wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += static_cast<int>(rows[i][0] != seen[i]);
  return wrong;
}

/// Characters are followed by pointers into an Array: in their own objects, and in an unused table.
long names(int n) {
  struct Entry {
    char *name;
    char buffer[16];
    double *data;
  };
  const weft::Array<double> cells(n);
  std::vector<Entry> owner(n);
  Pool pool(n);
  char **const table = pool.take<char *>(n);
  for (int i = 0; i < n; ++i) {
    owner[i] = {owner[i].buffer, "a", &cells[i]};
    table[i] = pool.take<char>(4);
    std::memcpy(table[i], "abc", 4);
  }
  double **const unused = pool.take<double *>(n);
  std::iota(unused, unused + n, &cells[0]);
  const Entry *const entries = owner.data();
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : backwards(n))
    total += entries[at].name[at % 2] + owner[at].name[at % 2] + table[at][at % 2] +
             long(*entries[at].data);
  return total;
}

/// Each entry points to its own buffer.
long small_buffers(int n) {
  struct Entry {
    long *data;
    long buffer[4];
  };
  std::vector<Entry> owner(n);
  for (Entry &entry : owner)
    entry.data = entry.buffer;
  const Entry *const entries = owner.data();
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : backwards(n))
    total += entries[at].data[at % 4] + (entries[at].data == entries[at].buffer ? 1 : 0);
  return total;
}

/// Each keeps its table in its own characters.
long small_tables(int n) {
  struct List {
    int **entries;
    int size;
    alignas(int *) char storage[32];
  };
  std::vector<int> cells(4);
  std::vector<List> lists(n);
  for (List &list : lists) {
    list.entries = reinterpret_cast<int **>(list.storage);
    for (list.size = 0; list.size < 4; ++list.size)
      std::construct_at(list.entries + list.size, &cells[list.size]);
  }
  const int *const first = cells.data();
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < lists[i].size; ++k)
      total += lists[i].entries[k] - first;
  }
  return total;
}

long offsets(int *const *table, const std::vector<int> &order, const int *first) {
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : order)
    total += table[at] - first;
  return total;
}

/// A reference to one row must not stand for the whole table, nor a neighbour for a list.
long locals() {
  std::vector<int> cells(9);
  int *const first = cells.data();
  const std::initializer_list<int *> list{first + 1, first + 2};
  std::array<int *, 2> pairs[2];
  std::array<int *, 2> &front = pairs[0];
  front = {first + 3, first + 4};
  pairs[1] = {first + 5, first + 6};
  const std::array<int *, 2> *const table = pairs;
  long total = offsets(list.end(), {-1, -2}, first);
  [[weft::parallel, weft::sum(total)]]
  for (const int at : backwards(2))
    total += table[at][at] - first;
  return total;
}

} // namespace

int main() {
  for (const int n : {8, 3000}) {
    std::printf("ghost row: %ld %ld\n", ghost_row<int>(n), ghost_row<long>(n));
    std::printf("cube: %ld %ld %ld\n", cube<float, 0>(n), cube<long, 0>(n), cube<long, 1>(n));
    std::printf("two matrices: %ld\n", two_matrices<int>(n));
    std::printf("reused: %ld\n", reused(n));
    std::printf("stored again: %ld\n", stored_again(n));
    std::printf("small buffers: %ld %ld\n", small_buffers(n), small_tables(n));
  }
  std::printf("regrown: %ld %ld\n", regrown<true>(3000), regrown<false>(600));
  std::printf("tree: %ld\n", tree());
  std::printf("spare capacity: %ld\n", spare_capacity());
  std::printf("padded count: %ld\n", padded_count());
  std::printf("two gaps: %ld\n", two_gaps());
  std::printf("short: %ld %ld %ld\n", short_rows<2>(500), short_rows<3>(500),
              short_tags(500) + short_tags(1000));
  std::printf("overwritten: %ld\n", overwritten(500));
  std::printf("names: %ld\n", names(100));
  std::printf("locals: %ld\n", locals());
}
