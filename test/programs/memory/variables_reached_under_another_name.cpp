// An iteration stores a variable's address under one name, and may follow it under another.
#include <weft/weft.hpp>

#include <cstdio>
#include <span>
#include <vector>

namespace {

constexpr int count = 50000;
constexpr int chosen = 40000;

template <class Cells> struct Grid {
  Cells cells;
};

/// `const` does not reach the cells.
template <class Cells>
void mark(const Grid<Cells> **out, const Grid<Cells> *const *in, const Grid<Cells> &grid) {
  [[weft::parallel]]
  for (int i = 0; i < count; ++i) {
    out[i] = &grid;
    in[i]->cells[i] = 55;
  }
}

template <class Cells> void mark_beneath_const(const char *name, Cells fresh, Cells old) {
  const Grid<Cells> grid{fresh}, before{old};
  std::vector<const Grid<Cells> *> table(count, &before);
  mark(table.data(), table.data(), grid);
  std::printf("%s %d %d\n", name, fresh[chosen], old[chosen]);
}

struct Counted {
  mutable int visits = 0;

  void visit(const Counted **out, const Counted *const *in) const {
    [[weft::parallel]]
    for (int i = 0; i < 1; ++i) {
      out[i] = this;
      in[i]->visits += 8;
    }
  }
};

struct Link {
  int *to;
};

/// That the tables may be one does not make the store a race.
void relink(Link *out, const Link *in, int &variable, int n, int *seen) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    out[i] = Link{&variable};
    const int before = variable;
    *in[i].to += 4;
    seen[i] = variable - before;
  }
}

int through_a_span() {
  int variable = 3, other = 0, seen = 0;
  std::vector<std::span<int>> spans(1, std::span(&other, 1));
  std::span<int> *const out = spans.data(), *const in = spans.data();
  [[weft::parallel, weft::sum(seen)]]
  for (int i = 0; i < 1; ++i) {
    out[i] = std::span<int>(&variable, 1);
    in[i][0] = 20;
    seen += variable;
  }
  return seen + variable + other;
}

constexpr int fallback = 9;

/// The tables are two, so nothing writes the constants.
int beside_constants(const int **out, int *const *in, const int &given, int start) {
  static const int kept = 100;
  const int local = start;
  const int &referred = kept;
  [[weft::parallel]]
  for (int i = 0; i < 3; ++i) {
    out[i] = i == 0 ? &given : i == 1 ? &referred : &local;
    *in[i] += *out[i];
  }
  return *in[0] + *in[1] + *in[2];
}

} // namespace

int main() {
  std::vector<std::vector<int>> cells(4, std::vector<int>(count, 1));
  mark_beneath_const("pointer", cells[0].data(), cells[1].data());
  mark_beneath_const("span", std::span(cells[2]), std::span(cells[3]));
  mark_beneath_const("array", weft::Array<int>(count), weft::Array<int>(count));

  const Counted counted, passed_over;
  std::vector<const Counted *> visitors{&passed_over};
  counted.visit(visitors.data(), visitors.data());
  std::printf("mutable %d %d\n", counted.visits, passed_over.visits);

  int variable = 0;
  std::vector<int> targets(3), seen(3);
  std::vector<Link> links{{targets.data()}, {&targets[1]}, {&targets[2]}}, spare(3);
  relink(spare.data(), links.data(), variable, 3, seen.data());
  std::printf("two tables %d %d %d\n", targets[2], variable, seen[0]);
  relink(links.data(), links.data(), variable, 1, seen.data());
  std::printf("one table %d %d %d\n", targets[0], variable, seen[0]);
  std::printf("own span %d\n", through_a_span());

  std::vector<const int *> constants(3);
  const std::vector<int *> sums{targets.data(), &targets[1], &targets[2]};
  std::printf("constants %d\n",
              beside_constants(constants.data(), sums.data(), fallback, variable));
}
