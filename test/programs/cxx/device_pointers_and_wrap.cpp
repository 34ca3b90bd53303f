// Pointers from device() and Arrays that wrap them work in kernels, and their writes reach the
// owning Array.
#include <cstdio>
#include <weft/weft.hpp>

void scaleInto(int *out, const int *in, int n, int gain) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    out[i] += gain * in[n - 1 - i];
}

void report(const char *label, weft::Array<const int> a) {
  long long check = 0, k = 0;
  for (int v : a.host_read())
    check += v * ++k;
  std::printf("%s %lld\n", label, check);
}

int main() {
  const int n = 600;
  weft::Array<int> a(n), b(n);
  for (int i = 0; i < n; ++i) {
    a[i] = i % 17;
    b[i] = 1;
  }
  scaleInto(b.device(), a.device_read(), n, 3);
  report("whole", b);
  a[5] = 1000;
  scaleInto(b.device() + 100, a.device_read(), 50, 7);
  report("interior_pointer", b);
  auto grid = weft::Array<int, 2>::wrap(b.device(), 20, 30);
  const int *absent = nullptr;
  [[weft::parallel, weft::collapse(2)]]
  for (int r = 0; r < 20; ++r)
    for (int c = 0; c < 30; ++c)
      grid(r, c) += absent ? absent[c] : r * 100 + c;
  report("wrapped", b);
}
