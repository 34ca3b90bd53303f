// A kernel that may compare a host pointer with its own copy of a constant runs, unless the host's
// pointer does lead to a constant.
// RUN: %weftc --backend=cuda %s -- %cflags | FileCheck %s --check-prefix=CODE
// RUN: %build-separate && %t.exe | FileCheck %s
// CODE: "own", own, {{.*}}weft_rt::use::no_constant
#include <weft/weft.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <functional>
#include <span>
#include <vector>

constexpr std::array<double, 3> usual{1, 2, 4};
constexpr const char *unnamed = "none";

#define SUM [[weft::parallel, weft::sum(total)]] for (int i = 0; i < 2; ++i)

double walk(const double *own) {
  double total = 0;
  SUM {
    const double *const first = i == 0 ? own : usual.data();
    const double *const last = first + 3;
    total += std::find(first, last, 2.0) != last;
  }
  return total;
}

double by_reference(const std::array<double, 3> &own) {
  double total = 0;
  SUM for (const double *at = (i == 0 ? own : usual).data(), *end = at + 3; at != end; ++at)
      total += *at;
  return total;
}

double by_span(std::span<const double> own) {
  double total = 0;
  SUM {
    const std::span<const double> chosen = i == 0 ? own : usual;
    total += std::count(chosen.begin(), chosen.end(), 2.0);
  }
  return total;
}

struct Filter {
  std::array<double, 3> own;

  double apply() const {
    double total = 0;
    SUM total += &(i == 0 ? own : usual) == &(i == 1 ? own : usual);
    return total;
  }
};

const double *or_usual(const double *own) { return own != nullptr ? own : usual.data(); }

double same(const std::vector<const double *> &rows) {
  double total = 0;
  SUM total += std::equal_to<>()(or_usual(rows[i]), or_usual(rows[1 - i]));
  return total;
}

double capitalise(const std::vector<char *> &names) {
  double total = 0;
  SUM if (names[i] != unnamed) total += names[i][0] -= 32;
  return total;
}

/// C++ leaves open whether two literals are one object.
double letters(const std::vector<const char *> &names) {
  double total = 0;
  SUM {
    const char *const name = names[i] != nullptr ? names[i] : "none";
    const char *end = name;
    while (*end != 0)
      ++end;
    total += end - name;
  }
  return total;
}

template <class Run> void show(Run run) {
  try {
    std::printf("%g\n", run());
  } catch (const weft::Error &error) {
    std::puts(error.what());
  }
}

std::array<double, 3> variable{2, 2, 3};

int main() {
  char name[] = "a", other[] = "b";
  // CHECK: 2 14 3 0 0 131
  std::printf("%g %g %g %g %g %g\n", walk(variable.data()), by_reference(variable),
              by_span(variable), Filter{variable}.apply(), same({variable.data(), nullptr}),
              capitalise({name, other}));

  // CHECK-NEXT: pointers.cpp:22: 'own' leads to a constant or literal, and the kernel may compare
  show([] { return walk(usual.data()); });
  // CHECK-NEXT: :32: 'own' leads to a constant
  show([] { return by_reference(usual); });
  // CHECK-NEXT: :39: 'own' leads to a constant
  show([] { return by_span(usual); });
  // CHECK-NEXT: :51: 'own' leads to a constant
  static constexpr Filter filter{usual};
  show([] { return filter.apply(); });
  // CHECK-NEXT: :60: 'rows' leads to a constant
  show([] { return same({usual.data(), nullptr}); });
  // CHECK-NEXT: :66: 'names' leads to a constant
  show([&] { return capitalise({name, const_cast<char *>(unnamed)}); });
  // CHECK-NEXT: 6
  show([] { return letters({"ab", nullptr}); });
  // CHECK-NEXT: A
  std::puts(name);
}
