// Host code keeps its meaning around numbers that stay on the device.
// RUN: %weftc --backend=hip %s -- %cflags | grep -v "^ *//" | FileCheck %s
// RUN: %run-cpu > /dev/null
// RUN: %if simulator %{ %build-lanes32 && %t.exe | diff %t.out - %}
// RUN: %if nvcc && everything %{ %build-cuda %}
#include <weft/weft.hpp>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstdio>
#include <vector>

#define SHOW(x) std::printf("%s %a\n", #x, double(x))

weft::Array<double> cells(64);

// Another file may define these too, with other edits.
// CHECK: __attribute__((abi_tag("weft_file0_{{[0-9a-f]+}}"))) inline double largest()
inline double largest() {
  double most = 0;
  [[weft::parallel, weft::max(most)]]
  for (int i = 0; i < 64; ++i) most = std::max(most, cells[i]);
  return most;
}

// CHECK: static void scale(T factor, T shift = 0)
template <class T> void scale(T factor, T shift = 0) {
  [[weft::parallel]]
  for (int i = 0; i < 64; ++i) cells[i] = std::fma(cells[i], double(factor), double(shift));
}

double doubled() {
  scale(2.0);
  return largest();
}

const char *kind(float) { return "float"; }
const char *kind(double) { return "double"; }
void halve(double &value) { value /= 2; }

// CHECK-LABEL: void reads(
// CHECK: weft_rt::Deferred<float> narrow{
// CHECK: kind(narrow.get()), kind(narrow.get() * 2.0), narrow.get()
// CHECK: halve(wide.get());
void reads() {
  float narrow{float(largest() / 3)};
  double wide, other;
  other = wide = narrow / 7;
  scale(narrow);
  std::printf("%s %s %a %a\n", kind(narrow), kind(narrow * 2.0), narrow, other);
  std::vector<double> history;
  history.push_back(wide);
  halve(wide);
  ++wide;
  scale(1 / wide);
  std::printf("%a %a\n", history[0], std::max(wide, 1.0));
}

// CHECK-LABEL: void order(
// CHECK: weft_rt::deferred(weft_rt::result_of([&] { return largest(); })) .operator/ (weft_rt::result_of(
// CHECK: scale(first.get(), weft_rt::offer(1,
void order() {
  const double first = largest() / doubled();
  scale(first);
  // The second argument would take what is offered for the first.
  scale(first, doubled());
}

// CHECK-LABEL: void stay_plain(
// CHECK-NOT: Deferred
// CHECK-LABEL: void rounding(
void stay_plain(int which) {
  const double shown = 1 / largest();
  SHOW(shown);
  scale(shown);
  double captured = largest();
  const auto triple = [&] { captured *= 3; };
  triple();
  scale(captured);
  const double measured = 1 / largest();
  const decltype(measured) copy = 2;
  scale(measured, copy);
  const double skipped = largest();
#ifdef NEVER
  std::printf("%f", skipped);
#endif
  scale(skipped);
  switch (which) {
    double jumped;
  default:
    jumped = 1 / largest();
    scale(jumped);
  }
}

void rounding() {
  const double most = largest();
  const double before = 1 / (most + 0.1);
  std::fesetround(FE_UPWARD);
  const double during = 1 / (most + 0.1);
  std::printf("%a %a\n", before, during);
  std::fesetround(FE_TONEAREST);
  scale(before, during);
}

double recurses(int depth, double factor) {
  const double own = factor / largest();
  if (depth > 0)
    scale(1.0, 1 / recurses(depth - 1, 3.0));
  scale(1.0, own);
  return own;
}

struct Grid {
  static const int side = 8;
};

template <class... Factors> void over_a_pack(Factors... factors) {
  const double most = largest();
  (scale(factors / most), ...);
}

decltype(auto) returns_a_copy() {
  double most = largest();
  scale(1 / most);
  decltype(auto) old = most;
  most = 3;
  return old;
}

void odd_spellings() {
  constexpr int count = 64;
  [] { scale(count / largest() / Grid::side); }();
  over_a_pack(2.0, 3.0);
  std::printf("%a\n", returns_a_copy());
  double many = 0;
  [[weft::parallel]]
  for (int i = 0; i < 40'000; ++i) {
    [[weft::atomic]] many += 1;
  }
  scale(1 / many);
  [[weft::parallel]]
  for (int i = 0; i < 64; ++i) {
    decltype(auto) own = many;
    own += 1;
    cells[i] += own - many;
  }
}

int main() {
  for (int i = 0; i < 64; ++i) cells[i] = i / 7.0;
  reads();
  order();
  stay_plain(0);
  rounding();
  recurses(300, 1);
  odd_spellings();
  double (*pointer)() = doubled;
  std::printf("%a %a\n", pointer(), cells[9]);
}
