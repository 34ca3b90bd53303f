// A table of pointers goes on past an entry that holds nonsense, which the kernel skips.
#include <weft/weft.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <span>
#include <sys/mman.h>
#include <thread>
#include <vector>

namespace {

constexpr int count = 24;
constexpr int many = 4096;

bool is_gap(int i) { return i % 5 == 3; }

/// Each kind of nonsense: unmapped, small, all ones, and a number's bits.
int *nonsense(int i) {
  constexpr std::uintptr_t values[] = {0x123456780000, 1, UINTPTR_MAX, 0x400921fb54442d18};
  return reinterpret_cast<int *>(values[i / 5 % 4]);
}

void fill(int **table, int entries, std::vector<int> &cells) {
  for (int i = 0; i < entries; ++i)
    table[i] = is_gap(i) ? nonsense(i) : &cells[i];
}

/// The launch can compute these subscripts.
long counted(int *const *table, int first, int entries, const int *cells) {
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < entries; ++i) {
    if (!is_gap(i))
      total += table[first + i] - cells + ++*table[first + i];
  }
  return total;
}

/// It cannot compute these.
long indexed(int *const *table, int first, int entries, const int *cells) {
  std::vector<int> order;
  for (int i = entries - 1; i >= 0; --i) {
    if (!is_gap(i))
      order.push_back(first + i);
  }
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : order)
    total += table[at] - cells + ++*table[at];
  return total;
}

/// The pointer is at the table's start, and then at `middle`.
void show(const char *name, int **table, int entries, int middle) {
  std::vector<int> cells(many);
  fill(table, entries, cells);
  std::printf("%s:", name);
  for (const int origin : {0, middle}) {
    std::printf(" %ld", counted(table + origin, -origin, entries, cells.data()));
    std::printf(" %ld", indexed(table + origin, -origin, entries, cells.data()));
  }
  std::printf(" %d\n", cells[entries - 2]);
}

void show_two_levels(int entries) {
  std::vector<int> cells(many);
  const auto rows = std::make_unique<int *[]>(entries);
  fill(rows.get(), entries, cells);
  int **planes[] = {nullptr, rows.get()};
  int **const *const table = planes;
  const int *const first = cells.data();
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < entries; ++i) {
    if (!is_gap(i))
      total += table[1][i] - first;
  }
  std::printf("two levels: %ld\n", total);
}

/// The kernel stores the first pointers, over nonsense.
void show_stores(const char *name, int **rows, int entries) {
  std::vector<int> cells(many);
  for (int i = 0; i < entries; ++i)
    rows[i] = nonsense(i);
  int **planes[] = {nullptr, rows};
  int **const *const table = planes;
  int *const first = cells.data();
  [[weft::parallel]]
  for (int i = 0; i < entries; ++i)
    table[1][i] = first + i;
  std::printf("stores in %s: %td\n", name, rows[entries - 1] - first);
}

/// Other vectors in the frame look like entries, but their elements are no vectors.
void show_vectors() {
  struct {
    std::vector<std::vector<int>> lists[2];
    std::vector<std::uintptr_t> numbers;
  } frame{{{{1, 2}, {3}}, {{4}}}, {0x1000, 0x7000000000, 0x7000000000}};
  const std::vector<std::vector<int>> *const lists = frame.lists;
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < 2; ++i) {
    for (const std::vector<int> &list : lists[i])
      total += list.back();
  }
  std::printf("vectors: %ld\n", total);
}

/// Out of weftc's sight, or any number beside a table would make a launch throw.
std::uintptr_t key_of(const void *pointer) {
  std::uintptr_t key = 0;
  std::memcpy(&key, &reinterpret_cast<const char &>(pointer), sizeof key);
  return key;
}

/// Numbers near a table may look like pointers.
void show_numbers() {
  std::vector<int> cells(many);
  struct {
    std::uintptr_t before[2];
    int *table[2];
    std::uintptr_t after[2];
  } frame{};
  for (int i = 0; i < 2; ++i) {
    frame.table[i] = &cells[i];
    frame.before[i] = frame.after[i] = key_of(&cells[i]);
  }
  const std::vector<int> order{1, 0};
  int *const *const table = frame.table;
  const std::span<const std::uintptr_t> before = frame.before;
  const std::span<const std::uintptr_t> after = frame.after;
  std::vector<std::uintptr_t> sums(2);
  [[weft::parallel]]
  for (int i = 0; i < 2; ++i)
    sums[i] = *table[order[i]] + before[order[i]] + after[order[i]];
  std::printf("numbers: %d\n", static_cast<int>(sums[0] == 2 * frame.after[1]));
}

/// Other words in the frame look like the handle of a huge Array.
void show_arrays() {
  struct {
    weft::Array<int> arrays[2];
    std::uintptr_t words[32];
  } frame{{weft::Array<int>(3), weft::Array<int>(4)}, {}};
  for (std::size_t i = 0; i < std::size(frame.words); ++i)
    frame.words[i] = i % 3 == 0 ? 0 : key_of(&frame);
  const std::vector<int> order{1, 0};
  const weft::Array<int> *const arrays = frame.arrays;
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < 2; ++i)
    total += arrays[order[i]][0] + arrays[order[i]].size();
  std::printf("arrays: %ld\n", total);
}

/// The host cannot spell these subscripts.
template <class... Offsets> void show_pack(Offsets... offsets) {
  std::vector<int> cells{1, 2, 4, 8};
  std::vector<int *> entries{&cells[3], &cells[2], &cells[1], cells.data()};
  int *const *const table = entries.data();
  const int *const first = cells.data();
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < 2; ++i)
    total += (*table[i + offsets] + ...) + std::max({first[i + offsets]...});
  std::printf("pack: %ld\n", total);
}

/// The pointer lies outside the table, and the first loop starts at the table's end.
void show_offset() {
  std::vector<int> cells(many);
  std::vector<int *> entries(many);
  fill(entries.data(), many, cells);
  constexpr int start = 100000;
  int *const *const table = entries.data() - start;
  const int *const first = cells.data();
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = start + many - 1; i >= start; --i) {
    const int *const entry = table[i];
    if (!is_gap(i - start))
      total += entry - first;
  }
  [[weft::parallel, weft::sum(total)]]
  for (int i = start; i < start + many; ++i) {
    if (!is_gap(i - start))
      total += table[i] - first;
  }
  std::printf("offset: %ld\n", total);
}

/// A pointer to a number leads into the table itself.
void show_member() {
  struct Entry {
    int *cell;
    long weight;
  } entries[count];
  std::vector<int> cells(count);
  std::vector<int> order(count);
  for (int i = 0; i < count; ++i) {
    entries[i] = {is_gap(i) ? nonsense(i) : &cells[i], i};
    order[i] = i;
  }
  const Entry *const table = entries;
  const long *const weight = &entries[10].weight;
  const int *const first = cells.data();
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < count; ++i) {
    if (!is_gap(i))
      total += (table[order[i]].cell - first) * *weight;
  }
  std::printf("member: %ld\n", total);
}

/// The table lies among other data, and its first pointers come long after its start.
void show_pool() {
  struct Pool {
    int before[many];
    int *table[3 * many];
    int after[many];
  };
  const auto pool = std::make_unique<Pool>();
  std::ranges::fill(pool->table, nonsense(5));
  const std::vector<int> order{-1, 0, 3 * many - 2};
  pool->table[0] = &pool->after[5];
  pool->table[1] = &pool->before[7];
  pool->table[3 * many - 1] = &pool->after[11];
  int *const *const table = pool->table + 1;
  const int *const first = pool->before;
  const int *const second = pool->after;
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : order)
    total += table[at] - (at == 0 ? first : second);
  std::printf("pool: %ld\n", total);
}

/// Pointers to other data lie in the table: one for subscripts from 1, and the end of a member.
template <class Number> void show_pointers_inside() {
  struct {
    int *table[4];
    Number numbers[4][3];
  } frame{};
  struct Entry {
    int *cell;
    Number weights[3];
  } entries[4];
  std::vector<int> cells(many);
  const std::vector<int> order{3, 2, 1, 0};
  for (int i = 0; i < 4; ++i) {
    frame.table[i] = &cells[i];
    frame.numbers[i][0] = i;
    entries[i] = {&cells[2 * std::size_t(i)], {1, 2, 3}};
  }
  int *const *const table = frame.table;
  const Number(*const rows)[3] = frame.numbers - 1;
  const Number *const flat = frame.numbers[0] - 1;
  const Entry *const records = entries;
  const Number *const end = std::end(entries[1].weights);
  const int *const first = cells.data();
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : order)
    total += (table[at] - first) + (records[at].cell - first) +
             long(rows[at + 1][0] + flat[at % 3 + 1] + end[-1 - at % 3]);
  std::printf("pointers inside: %ld\n", total);
}

int *small_variable[count];
int *large_variable[many];
thread_local int *thread_variable[count];

} // namespace

int main() {
  int *on_stack[count];
  show("stack", on_stack, count, 11);
  show("small variable", small_variable, count, 11);
  show("large variable", large_variable, many, many - 2);
  show("small allocation", std::make_unique<int *[]>(count).get(), count, 11);
  show("large allocation", std::make_unique<int *[]>(many).get(), many, many - 2);
  show("thread-local", thread_variable, count, 11);
  void *const mapping = mmap(nullptr, many * sizeof(int *), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  show("mapping", static_cast<int **>(mapping), many, many / 2);
  std::thread(show, "another stack", on_stack, count, 11).join();
  show_pool();

  show_two_levels(count);
  show_two_levels(many);
  show_stores("stack", on_stack, count);
  show_stores("small variable", small_variable, count);
  show_stores("large variable", large_variable, many);
  show_stores("small allocation", std::make_unique<int *[]>(count).get(), count);
  show_stores("large allocation", std::make_unique<int *[]>(many).get(), many);
  show_stores("mapping", static_cast<int **>(mapping), many);
  show_vectors();
  show_numbers();
  show_arrays();
  show_pack(1, 2);
  show_offset();
  show_member();
  show_pointers_inside<double>();
  show_pointers_inside<int>();
}
