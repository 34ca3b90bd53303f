// Every operation returns the old value, the new value or nothing as named, for signed and unsigned
// widths.
#include <cstdint>
#include <cstdio>
#include <weft/weft.hpp>
using u64 = unsigned long long;

#define ALL_THREE(op, ...)                                                                         \
  *p = start;                                                                                      \
  h = h * 31 + u64(weft::atomic_fetch_##op(__VA_ARGS__));                                          \
  h = h * 31 + u64(*p);                                                                            \
  *p = start;                                                                                      \
  h = h * 31 + u64(weft::atomic_##op##_fetch(__VA_ARGS__));                                        \
  *p = start;                                                                                      \
  weft::atomic_##op(__VA_ARGS__);                                                                  \
  h = h * 31 + u64(*p)

template <class T> u64 exercise(T *p, int i) {
  const T start = T(i % 41 - 20), v = T(i % 5 + 1), shift = T(i % 3);
  u64 h = 0;
  ALL_THREE(add, p, v);
  ALL_THREE(sub, p, v);
  ALL_THREE(mul, p, v);
  ALL_THREE(div, p, v);
  ALL_THREE(mod, p, v);
  ALL_THREE(min, p, v);
  ALL_THREE(max, p, v);
  ALL_THREE(and, p, v);
  ALL_THREE(or, p, v);
  ALL_THREE(xor, p, v);
  ALL_THREE(nand, p, v);
  ALL_THREE(lshift, p, shift);
  ALL_THREE(rshift, p, shift);
  ALL_THREE(inc, p);
  ALL_THREE(dec, p);
  weft::atomic_store(p, v, weft::Order::release);
  h = h * 31 + u64(weft::atomic_exchange(p, start, weft::Order::acq_rel, weft::Scope::system));
  return h * 31 + u64(weft::atomic_load(p, weft::Order::acquire));
}

template <class T> void run(const char *label) {
  const int n = 615;
  weft::Array<T> cells(n);
  u64 check = 0;
  [[weft::parallel, weft::sum(check)]]
  for (int i = 0; i < n; ++i)
    check += exercise(&cells[i], i) * u64(i + 1);
  T onHost = 0;
  std::printf("%s %llu %llu\n", label, check, exercise(&onHost, 7));
}

int main() {
  run<std::int8_t>("int8");
  run<std::uint16_t>("uint16");
  run<int>("int");
  run<unsigned>("unsigned");
  run<long>("long");
  run<u64>("uint64");
}
