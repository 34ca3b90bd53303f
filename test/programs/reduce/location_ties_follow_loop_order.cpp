// A strict comparison keeps the first tie and a non-strict one the last, in loop order, ascending
// or descending.
#include <cstdio>
#include <weft/weft.hpp>

void run(const char *label, weft::Array<const int> x) {
  const int n = int(x.size());
  int a = 1000, b = 1000, c = -1000, d = -1000, atA = -1, atB = -1, atC = -1, atD = -1;
  [[weft::parallel, weft::minloc(a, atA), weft::minloc(b, atB), weft::maxloc(c, atC),
    weft::maxloc(d, atD)]]
  for (int i = 0; i < n; ++i) {
    if (x[i] < a) {
      a = x[i];
      atA = i;
    }
    if (x[i] <= b) {
      b = x[i];
      atB = i;
    }
    if (x[i] > c) {
      c = x[i];
      atC = i;
    }
    if (x[i] >= d) {
      d = x[i];
      atD = i;
    }
  }
  std::printf("%s_up %d %d %d %d %d %d\n", label, a, c, atA, atB, atC, atD);
  a = b = 1000;
  [[weft::parallel, weft::minloc(a, atA), weft::minloc(b, atB)]]
  for (int i = n - 1; i >= 0; --i) {
    if (x[i] < a) {
      a = x[i];
      atA = i;
    }
    if (x[i] <= b) {
      b = x[i];
      atB = i;
    }
  }
  std::printf("%s_down %d %d\n", label, atA, atB);
  c = -1000;
  [[weft::parallel, weft::dynamic(3), weft::maxloc(c, atC)]]
  for (int i = 0; i < n; ++i)
    if (x[i] > c) {
      c = x[i];
      atC = (i * 7919 + 500) % 1009;
    }
  std::printf("%s_payload_is_not_the_order %d\n", label, atC);
}

int main() {
  weft::Array<int> equal(20), repeating(100003);
  weft::fill(equal, 5);
  for (int i = 0; i < 100003; ++i)
    repeating[i] = (i * 37 + 11) % 257;
  run("equal", equal);
  run("repeating", repeating);
}
