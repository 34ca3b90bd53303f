// What the programs of this family share. A kernel here is compiled once for a whole batch.
#pragma once

#include "prelude.hpp"

#include <functional>
#include <memory>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

// Allocation

template <class T> T *allocated(void *memory) {
  if (memory == nullptr || memory == MAP_FAILED)
    std::abort();
  return static_cast<T *>(memory);
}

template <class T> T *memaligned(std::size_t alignment, std::size_t count) {
  void *memory = nullptr;
  return allocated<T>(posix_memalign(&memory, alignment, count * sizeof(T)) ? nullptr : memory);
}

template <class T> T *mapped(std::size_t count) {
  constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS;
  return allocated<T>(mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, flags, -1, 0));
}

using Pointer = u32 *;

/// Out of weftc's sight, which would make every program of a batch stricter.
inline void store_key(std::uintptr_t *to, const void *address) {
  std::memcpy(to, &reinterpret_cast<const u8 &>(address), sizeof *to);
}

template <class T, int Size> struct Record {
  u32 head;
  T cells[Size];
  u32 tail;
};

/// Owns its cells, through a private pointer.
class Row {
public:
  explicit Row(int size) : cells_(new u32[size]()), size_(size) {}
  Row(Row &&other) noexcept { swap(other); }
  Row &operator=(Row &&other) noexcept {
    swap(other);
    return *this;
  }
  ~Row() { delete[] cells_; }

  void swap(Row &other) {
    std::swap(cells_, other.cells_);
    std::swap(size_, other.size_);
  }
  u32 &operator[](int i) const { return cells_[i]; }
  int size() const { return size_; }

private:
  u32 *cells_ = nullptr;
  int size_ = 0;
};

class Cursor {
public:
  explicit Cursor(u32 *cells) : cells_(cells) {}
  u32 &at(int i) const { return cells_[i]; }

private:
  u32 *cells_;
};

struct Outer {
  const char *label;
  const Cursor *inner;

  u32 &operator()(int i) const { return inner->at(i); }
};

// The host's accesses

[[gnu::noinline]] inline u64 read_cells(const u32 *cells, int count, int stride) {
  Digest digest;
  for (int i = stride > 0 ? 0 : count - 1; i >= 0 && i < count; i += stride)
    digest.add(cells[i]);
  return digest.hash;
}

[[gnu::noinline]] inline void update_cells(u32 *cells, int count, int stride, u32 key) {
  for (int i = stride > 0 ? 0 : count - 1; i >= 0 && i < count; i += stride)
    cells[i] = mix(cells[i], key + i);
}

[[gnu::noinline]] inline void store_cells(u32 *cells, int count, int stride, u32 key) {
  for (int i = stride > 0 ? 0 : count - 1; i >= 0 && i < count; i += stride)
    cells[i] = mix(i, key);
}

/// Each returns the number of cells that it moved.
[[gnu::noinline]] inline u64 copy_through_stdio(u32 *to, const u32 *from, int count) {
  std::FILE *file = std::tmpfile();
  const std::size_t written = std::fwrite(from, sizeof(u32), count, file);
  std::rewind(file);
  const std::size_t read = std::fread(to, sizeof(u32), written, file);
  std::fclose(file);
  return read;
}

[[gnu::noinline]] inline u64 copy_through_system(u32 *to, const u32 *from, int count) {
  std::FILE *file = std::tmpfile();
  const ssize_t written = write(fileno(file), from, count * sizeof(u32));
  const ssize_t read = pread(fileno(file), to, written, 0);
  std::fclose(file);
  return read / sizeof(u32);
}

/// Runs the first on a new thread, and the second on this one.
template <class First, class Second> void side_by_side(First first, Second second) {
  const auto start = [](void *work) -> void * {
    (*static_cast<First *>(work))();
    return nullptr;
  };
  pthread_t thread;
  if (pthread_create(&thread, nullptr, start, &first) != 0)
    std::abort();
  second();
  pthread_join(thread, nullptr);
}

// Kernels on plain cells

inline void generate(u32 *to, int count, u32 key) {
  [[weft::parallel]]
  for (int i = 0; i < count; ++i)
    to[i] = mix(i, key);
}

inline void blend(u32 *to, const u32 *from, int count, u32 key) {
  [[weft::parallel]]
  for (int i = 0; i < count; ++i)
    to[i] = mix(to[i] + key, from[i]);
}

/// The kernel gets only the pointer past the end.
inline void stir_before(u32 *end, int count, u32 key) {
  [[weft::parallel]]
  for (int i = 1; i <= count; ++i)
    end[-i] = mix(end[-i], key + i);
}

inline void stir_bytes(u8 *first, u8 *last, u32 key) {
  [[weft::parallel]]
  for (weft::Index i = 0; i < last - first; ++i)
    first[i] = u8(first[i] * 5 + key + (last - (first + i)));
}

inline void copy_bytes(void *to, const void *from, std::size_t count) {
  [[weft::parallel]]
  for (std::size_t i = 0; i < count; ++i)
    static_cast<u8 *>(to)[i] = static_cast<const u8 *>(from)[i];
}

inline void add_into(u32 &total, std::span<const u32> terms) {
  [[weft::parallel, weft::sum(total)]]
  for (std::size_t i = 0; i < terms.size(); ++i)
    total += mix(terms[i], u32(i));
}

inline u32 total_of(const u32 *terms, int count) {
  u32 total = 0;
  add_into(total, {terms, std::size_t(count)});
  return total;
}

// Tables of pointers

/// Two separate ranges for a table to point into. With a bias of 1, each entry points past its
/// cell, and with -1 before it.
struct Targets {
  u32 *odd;
  int odd_size;
  u32 *even;
  int even_size;
  int bias;

  u32 *entry(int i) const {
    if (i % 7 == 3)
      return nullptr;
    return (i % 2 ? odd + (odd_size - 1 - i / 2 % odd_size) : even + i / 2 % even_size) + bias;
  }

  u32 place(const u32 *entry) const {
    if (entry == nullptr)
      return 0;
    const u32 *cell = entry - bias;
    if (entry == odd + (odd_size - 1 + bias))
      return 1;
    return cell >= odd && cell < odd + odd_size ? 2 * (cell - odd) + 3 : 2 * (cell - even) + 2;
  }
};

template <class Table> void link_on_host(Table &&table, int count, const Targets &targets) {
  for (int i = 0; i < count; ++i)
    table[i] = targets.entry(i);
}

template <class Table> void link_in_kernel(Table &&table, int count, const Targets &targets) {
  [[weft::parallel]]
  for (int i = 0; i < count; ++i)
    table[i] = targets.entry(i);
}

template <class Table> void reverse_in_kernel(Table &&table, int count) {
  [[weft::parallel]]
  for (int i = 0; i < count / 2; ++i)
    std::swap(table[i], table[count - 1 - i]);
}

template <class Table> void follow_on_host(Table &&table, int count, int bias, u32 key) {
  for (int i = 0; i < count; ++i)
    if (table[i] != nullptr)
      table[i][-bias] += mix(i, key);
}

/// Several entries may point to one cell.
template <class Table> void follow_in_kernel(Table &&table, int count, int bias, u32 key) {
  [[weft::parallel]]
  for (int i = 0; i < count; ++i)
    if (table[i] != nullptr) {
      [[weft::atomic]] table[i][-bias] += mix(i, key);
    }
}

template <class Table> u32 places_on_host(Table &&table, int count, const Targets &targets) {
  u32 total = 0;
  for (int i = 0; i < count; ++i)
    total += mix(targets.place(table[i]), i);
  return total;
}

template <class Table> u32 places_in_kernel(Table &&table, int count, const Targets &targets) {
  u32 total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < count; ++i)
    total += mix(targets.place(table[i]), i);
  return total;
}

inline u32 value_behind(const u32 *entry, int bias) { return entry ? entry[-bias] : 5; }

// Structures. Each has `grow`, `shrink` and `hash` for the host, the kernels `update` and
// `rearrange`, and `find` for both.

template <class Cells> class Ragged {
public:
  void grow(int count, u32 key) {
    for (int k = 0; k < count; ++k) {
      key = mix(key, k + 1);
      const bool is_long = k < 64 && (key >> 20) % 16 == 0;
      const int size = is_long ? 4094 + (key >> 8) % 5 : (key >> 8) % 9;
      rows_.emplace_back(size);
      for (int c = 0; c < size; ++c)
        rows_.back()[c] = key + c;
    }
  }

  void shrink(u32 key) {
    rows_[key % rows_.size()] = Cells(key % 5);
    while (rows_.size() > 1 && key++ % 4 != 0)
      rows_.pop_back();
  }

  void update(u32 key) {
    [[weft::parallel]]
    for (std::size_t r = 0; r < rows_.size(); ++r)
      for (int c = 0; c < int(rows_[r].size()); ++c)
        rows_[r][c] = mix(rows_[r][c], key + u32(r));
  }

  void rearrange() {
    const int count = int(rows_.size());
    if constexpr (std::is_same_v<Cells, Row>) {
      [[weft::parallel]]
      for (int r = 0; r < count / 2; ++r)
        rows_[r].swap(rows_[count - 1 - r]);
    } else {
      std::swap(rows_[0], rows_[count / 2]);
    }
  }

  u32 find(u32 key) const {
    const Cells &row = rows_[key % rows_.size()];
    return row.size() == 0 ? 3 : row[int(key % u32(row.size()))];
  }

  u64 hash() const {
    Digest digest;
    for (const Cells &row : rows_)
      for (int c = 0; c < int(row.size()); ++c)
        digest.add(row[c]);
    return digest.hash;
  }

private:
  std::vector<Cells> rows_;
};

/// Gives out nodes one by one from `new`, or from a block of that many.
template <class Node, int Pooled> class Nodes {
public:
  Node *take() { return used_ < Pooled ? &pool_[used_++] : new Node(); }

  void give_back(Node *node) {
    if (node < pool_.data() || node >= pool_.data() + Pooled)
      delete node;
  }

private:
  std::vector<Node> pool_ = std::vector<Node>(Pooled);
  int used_ = 0;
};

struct Link {
  u32 value;
  Link *next;
};

class Lists {
public:
  ~Lists() {
    for (Link *&head : heads_)
      while (head != nullptr)
        pop(head);
  }

  void grow(int count, u32 key) {
    heads_.resize(heads_.size() + count / 4 + 1);
    for (int k = 0; k < count; ++k) {
      key = mix(key, k + 1);
      Link *&head = heads_[(key >> 8) % heads_.size()];
      Link *link = (key & 1) ? links_.take() : new Link;
      *link = {key, head};
      head = link;
    }
  }

  void shrink(u32 key) {
    for (std::size_t k = key % 3; k < heads_.size(); k += 3)
      if (heads_[k] != nullptr)
        pop(heads_[k]);
  }

  void update(u32 key) {
    [[weft::parallel]]
    for (Link *head : heads_)
      for (Link *link = head; link != nullptr; link = link->next)
        link->value = mix(link->value, key);
  }

  void rearrange() {
    [[weft::parallel]]
    for (std::size_t k = 0; k < heads_.size(); ++k) {
      Link *reversed = nullptr;
      while (Link *link = heads_[k]) {
        heads_[k] = link->next;
        link->next = reversed;
        reversed = link;
      }
      heads_[k] = reversed;
    }
  }

  u32 find(u32 key) const {
    u32 found = 0;
    for (const Link *link = heads_[key % heads_.size()]; link != nullptr; link = link->next)
      found = mix(found, link->value);
    return found;
  }

  u64 hash() const {
    Digest digest;
    for (u32 k = 0; k < heads_.size(); ++k)
      digest.add(find(k));
    return digest.hash;
  }

private:
  void pop(Link *&head) { links_.give_back(std::exchange(head, head->next)); }

  Nodes<Link, 1500> links_;
  std::vector<Link *> heads_;
};

struct Branch {
  Branch *parent, *children[2];
  u32 value;
};

/// The bits of a key are a path from the root, which lives in the object itself.
class Tree {
public:
  ~Tree() {
    while (all_.size() > 1)
      drop_newest();
  }

  void grow(int count, u32 key) {
    for (int k = 0; k < count; ++k) {
      u32 path = key = mix(key, k + 1);
      Branch *parent = &root_;
      for (; parent->children[path >> 31] != nullptr; path <<= 1)
        parent = parent->children[path >> 31];
      Branch *leaf = (key & 1) ? branches_.take() : new Branch;
      *leaf = {parent, {}, key};
      all_.push_back(parent->children[path >> 31] = leaf);
    }
  }

  void shrink(u32 key) {
    for (u32 k = key % 9; k > 0 && all_.size() > 1; --k)
      drop_newest();
  }

  void update(u32 key) {
    [[weft::parallel]]
    for (Branch *branch : all_)
      branch->value = mix(branch->value, key + (branch->parent == &root_));
  }

  void rearrange() {
    [[weft::parallel]]
    for (Branch *branch : all_)
      if (branch->value % 3 != 0)
        std::swap(branch->children[0], branch->children[1]);
  }

  u32 find(u32 key) const {
    const Branch *at = &root_;
    for (; at->children[key & 1] != nullptr; key >>= 1)
      at = at->children[key & 1];
    u32 found = root_.value;
    for (; at != &root_; at = at->parent)
      found = mix(found, at->value);
    return found;
  }

  u64 hash() const {
    Digest digest;
    for (const Branch *branch : all_)
      digest.add(branch->value + (branch->children[0] ? branch->children[0]->value : 0));
    return digest.hash;
  }

private:
  void drop_newest() {
    Branch *leaf = all_.back();
    leaf->parent->children[leaf->parent->children[1] == leaf] = nullptr;
    branches_.give_back(leaf);
    all_.pop_back();
  }

  Nodes<Branch, 600> branches_;
  Branch root_{};
  std::vector<Branch *> all_{&root_};
};
