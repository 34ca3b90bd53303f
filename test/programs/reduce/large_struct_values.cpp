// Struct values from 3 bytes to beyond on-chip memory, and struct members, reduce in every field.
#include <cstdio>
#include <weft/weft.hpp>

template <class T, int N> struct Pack {
  T v[N];
  Pack &operator+=(const Pack &o) {
    for (int k = 0; k < N; ++k)
      v[k] = T(v[k] + o.v[k]);
    return *this;
  }
};
template <class P> struct Add {
  P identity() const { return P{}; }
  void join(P &into, const P &from) const { into += from; }
};

template <class T, int N> void run(const char *label) {
  Pack<T, N> p{};
  p.v[N - 1] = 3;
  [[weft::parallel, weft::reduce(p, Add<Pack<T, N>>{})]]
  for (int i = 0; i < 300; ++i) {
    p.v[0] += T(i * i);
    p.v[1 + i * 101 % (N - 1)] += T(i);
  }
  long long check = 0;
  for (int k = 0; k < N; ++k)
    check += (long long)p.v[k] * (k + 1);
  std::printf("%s %lld %lld\n", label, (long long)p.v[0], check);
}

int main() {
  run<unsigned char, 3>("three_bytes");
  run<double, 9>("nine_doubles");
  run<double, 181>("many_doubles");
  run<double, 7000>("beyond_shared_memory");
  struct {
    long long hits = 2;
    int step = 3;
    double mass = 0.5;
  } stats;
  weft::Complex<double> z(1, -1), spin(2, 0);
  [[weft::parallel, weft::sum(stats.hits, stats.mass, z), weft::prod(spin)]]
  for (int i = 0; i < 1001; ++i) {
    stats.hits += i * stats.step;
    stats.mass += 0.25;
    z += weft::Complex<double>(i, -2 * i);
    spin *= weft::Complex<double>(0.6, 0.8);
  }
  std::printf("members %lld %d %.10g\n", stats.hits, stats.step, stats.mass);
  std::printf("complex %.10g %.10g %.10g %.10g\n", z.real(), z.imag(), spin.real(), spin.imag());
}
