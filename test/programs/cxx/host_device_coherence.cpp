// Alternating host and kernel reads and writes always see the latest elements, and launches
// snapshot their scalars.
#include <cstdio>
#include <vector>
#include <weft/weft.hpp>

void report(const char *label, weft::Array<const int> a) {
  long long check = 0;
  for (weft::Index i = 0; i < a.size(); ++i)
    check += a[i] * (i + 1);
  std::printf("%s %lld\n", label, check);
}

int main() {
  const int n = 50000;
  std::vector<int> seed(n, 2);
  weft::Array<int> a(seed), b(n), limit(1);
  seed[0] = 999;
  for (int round = 1; round <= 4; ++round) {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      a[i] += round * (i % 3);
    a[round] += 1000;
  }
  report("alternating_writes", a);
  weft::Array<const int> view = a;
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    b[i] = view[n - 1 - i];
  a[n - 1] = -7;
  report("host_write_after_kernel_read", b);
  [[weft::parallel]]
  for (int i = 0; i < n; i += 1000)
    b[i] = view[n - 1];
  report("const_view_sees_host_write", b);
  for (int &v : b.host())
    v += 1;
  [[weft::parallel]]
  for (int i = 0; i < 1; ++i)
    limit[i] = b[1] + 100;
  [[weft::parallel]]
  for (int i = 0; i < limit[0]; ++i)
    a[i] = -b[i];
  report("bound_written_by_a_kernel", a);
  for (int round = 0; round < 20; ++round) {
    weft::Array<int> temporary(n);
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      temporary[i] += round + i % 2;
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      b[i] += temporary[n - 1 - i];
  }
  weft::Array<int> snapshot = b.clone();
  b[3] = 1;
  weft::fill(b, 6);
  b[4] = 2;
  report("temporaries_die_early", snapshot);
  report("fill_between_host_writes", b);
}
