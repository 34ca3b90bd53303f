// An array that runs on past its type stays where it is. A GPU would get only the type's bytes.
// RUN: %verify
// RUN: %run-cpu | FileCheck %s
#include <cstdio>
#include <vector>

struct Flexible { int count; int cells[]; };
struct Trailing { int count; int cells[1]; };

void unknown_bound(int *y, int (&a)[], int n, int m) {
  [[weft::parallel]] for (int i = 0; i < n; ++i)
    for (int k = 0; k < m; ++k) y[i] += a[k * n + i]; // expected-error {{a GPU gets only 'a' itself}}
}
void flexible(int *y, Flexible &a, int n, int m) {
  [[weft::parallel]] for (int i = 0; i < n; ++i)
    for (int k = 0; k < m; ++k) y[i] += a.cells[k * n + i]; // expected-error {{a GPU gets only 'a' itself}}
}
void trailing(int *y, Trailing &a, int n, int m) {
  [[weft::parallel]] for (int i = 0; i < n; ++i)
    for (int k = 0; k < m; ++k) y[i] += a.cells[k * n + i]; // expected-error {{a GPU gets only 'a' itself}}
}
void histogram(int (&bins)[], int n) {
  [[weft::parallel]] for (int i = 0; i < n; ++i) {
    [[weft::atomic]] bins[i % 8] += 1; // expected-error {{a GPU gets only 'bins' itself}}
  }
}
void first_of_unknown_bound(double *y, const int (&a)[]) {
  [[weft::parallel]] for (int i = 0; i < 4; ++i) y[i] = a[0]; // expected-error {{a GPU gets only 'a' itself}}
}
void first_of_flexible(double *y, const Flexible &a) {
  [[weft::parallel]] for (int i = 0; i < 4; ++i) y[i] += *a.cells; // expected-error {{a GPU gets only 'a' itself}}
}
struct Empty { int count; int cells[0]; };
void first_of_empty(double *y, const Empty &a) {
  [[weft::parallel]] for (int i = 0; i < 4; ++i) y[i] += a.cells[0]; // expected-error {{a GPU gets only 'a' itself}}
}
void through_cast(double *y, Flexible &a) {
  [[weft::parallel]] for (int i = 0; i < 4; ++i) y[i] += *reinterpret_cast<int *>(&a.cells); // expected-error {{a GPU gets only 'a' itself}}
}
Flexible initialised = {2, {70, 80}};
void of_global(double *y) {
  [[weft::parallel]] for (int i = 0; i < 4; ++i) y[i] += initialised.cells[0]; // expected-error {{a GPU gets only 'initialised' itself}}
}

int main() {
  std::vector<int> a(8001, 1), y(40);
  unknown_bound(y.data(), *reinterpret_cast<int (*)[]>(a.data()), 40, 200);
  flexible(y.data(), *reinterpret_cast<Flexible *>(a.data()), 40, 200);
  histogram(*reinterpret_cast<int (*)[]>(y.data()), 40000);
  // CHECK: 5400 400
  std::printf("%d %d\n", y[7], y[8]);
  double firsts[4];
  first_of_unknown_bound(firsts, *reinterpret_cast<int (*)[]>(y.data()));
  first_of_flexible(firsts, *reinterpret_cast<Flexible *>(y.data() + 7));
  first_of_empty(firsts, *reinterpret_cast<Empty *>(y.data() + 7));
  through_cast(firsts, *reinterpret_cast<Flexible *>(y.data() + 7));
  of_global(firsts);
  // CHECK: 6670
  std::printf("%g\n", firsts[3]);
}
