// An iteration replaces a pointer, a span or a struct under one name, and then uses it under
// another.
#include <weft/weft.hpp>

#include <cstdio>
#include <span>
#include <vector>

namespace {

constexpr int count = 300000;
constexpr int chosen = 70000;

struct Row {
  int length;
  int *cells;
};
struct TaggedRow : Row {
  int tag;
};
struct Outer {
  long tag;
  std::span<int> view;
};

/// Only the chosen iteration reads `seen`, which may be, or lie in, its own entry of the table.
template <class Holder, class Seen, class Read>
int replace_and_read(std::vector<Holder> &table, const Holder &other, const Seen &seen, Read read) {
  std::vector<int> results(count);
  [[weft::parallel]]
  for (int i = 0; i < count; ++i) {
    table[i] = other;
    results[i] = i == chosen ? read(seen) : 0;
  }
  return results[chosen];
}

int named_array(weft::Array<int> *table, weft::Array<int> other, const weft::Array<int> &seen) {
  std::vector<int> results(1);
  [[weft::parallel]]
  for (int i = 0; i < 1; ++i) {
    table[i] = other;
    results[i] = seen[i] + int(seen.size());
  }
  return results[0];
}

long in_place(Row *out, const Row *in, Row other) {
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < count; ++i) {
    out[i] = other;
    total += in[i].cells[i % 5];
  }
  return total;
}

int base_of(Row *out, Row other, const TaggedRow &seen) {
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < 1; ++i) {
    out[i] = other;
    total += seen.cells[seen.tag];
  }
  return total;
}

struct Tagged {
  TaggedRow row;
};

int member_then_whole(Tagged *out, const Tagged *in, int *cells, Row other) {
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < 2; ++i) {
    if (i == 0)
      out[i].row.cells = cells;
    else
      static_cast<Row &>(out[i].row) = other;
    const Tagged copy = in[i];
    total += copy.row.cells[4000];
  }
  return total;
}

/// The two tables may be one, which does not make the store a race.
void through_a_variable(int **owners, int *const *cells, int &variable) {
  [[weft::parallel]]
  for (int i = 0; i < 1; ++i) {
    owners[i] = &variable;
    *cells[i] += 5;
  }
}

} // namespace

int main() {
  std::vector<int> before(1, 1);
  // Each case gets cells that the device has never seen.
  std::vector<std::vector<int>> after;
  after.reserve(8);
  const auto fresh = [&]() -> std::vector<int> & {
    return after.emplace_back(5000, 100 * int(after.size() + 1));
  };
  const auto of_span = [](const std::span<int> &view) { return view[0] + int(view.size()); };

  std::vector<std::span<int>> spans(count, before);
  std::printf("span %d\n", replace_and_read(spans, std::span(fresh()), spans[chosen], of_span));

  std::vector<Outer> outers(count, Outer{0, before});
  std::printf("member %d\n",
              replace_and_read(outers, Outer{1, fresh()}, outers[chosen].view, of_span));

  std::vector<Row> rows(count, Row{1, before.data()});
  std::printf("struct %d\n",
              replace_and_read(rows, Row{7, fresh().data()}, rows[chosen],
                               [](const Row &row) { return row.cells[row.length]; }));

  std::vector<int *> pointers(count, before.data());
  std::printf("pointer %d\n", replace_and_read(pointers, fresh().data(), pointers[chosen],
                                               [](const int *cells) { return cells[9]; }));

  std::printf("in place %ld\n", in_place(rows.data(), rows.data(), Row{5, fresh().data()}));

  TaggedRow tagged{{1, before.data()}, 11};
  std::printf("base %d\n", base_of(&tagged, Row{5, fresh().data()}, tagged));

  std::vector<Tagged> pair(2, Tagged{{{1, before.data()}, 0}});
  int *const first = fresh().data();
  std::printf("member, then whole %d\n",
              member_then_whole(pair.data(), pair.data(), first, Row{5, fresh().data()}));

  int variable = 30;
  through_a_variable(pointers.data(), pointers.data(), variable);
  std::printf("variable %d\n", variable);

  weft::Array<int> array(2);
  const weft::Array<int> other(9);
  other[0] = 600;
  std::printf("array %d\n", named_array(&array, other, array));
}
