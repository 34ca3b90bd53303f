// weftc tells the runtime if a file may keep an address in an integer.
// DEFINE: %{text} = %weftc --backend=pthreads --separate-memory %s -- %cflags
// RUN: %{text} | FileCheck %s --check-prefix=NO
// RUN: %weftc --backend=pthreads %s -- %cflags -DCASE=1 | FileCheck %s --check-prefix=NO
// RUN: %{text} -DCASE=1 | FileCheck %s
// RUN: %{text} -DCASE=2 | FileCheck %s
// RUN: %{text} -DCASE=3 | FileCheck %s
// RUN: %{text} -DCASE=4 | FileCheck %s
// RUN: %{text} -DCASE=5 | FileCheck %s
// RUN: %{text} -DCASE=6 | FileCheck %s
// RUN: %{text} -DCASE=7 | FileCheck %s
// RUN: %{text} -DCASE=8 | FileCheck %s
// RUN: %{text} -DCASE=9 | FileCheck %s
// RUN: %{text} -DCASE=10 | FileCheck %s
// RUN: %{text} -DCASE=11 | FileCheck %s
// RUN: %{text} -DCASE=12 | FileCheck %s
// RUN: %{text} -DCASE=13 | FileCheck %s
// RUN: %run-cpu | FileCheck %s --check-prefix=OUT
// CHECK: WEFT_KEEPS_{{ADDRESSES}}_IN_INTEGERS
// NO-NOT: WEFT_KEEPS_{{ADDRESSES}}_IN_INTEGERS
// OUT: 3
#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <vector>

using Key = std::uintptr_t;

#define KEY_OF(pointer) reinterpret_cast<Key>(pointer)

static Key align_up(Key at, Key unit) { return (at + unit - 1) & ~(unit - 1); }
template <class To, class From> To convert(From from) { return To(from); }

struct Tagged {
  explicit Tagged(Key key) : key(key | 1U) {}
  Key key;
};

int main() {
  std::vector<int> cells(64, 1);
  std::vector<Key> keys(4);
  int *const p = reinterpret_cast<int *>(align_up(KEY_OF(cells.data()), 64));
  const Key own = KEY_OF(p);
  keys[0] = own % 64;
  keys[1] = own & 63U;
  keys[2] = KEY_OF(p + 3) - own;
  cells[(own >> 3U) % 64] = 1;
  keys[0] = (-own & (cells.size() - 1)) + (7U & own);
  keys[1] = align_up(own, 8) - align_up(own + 1, 8);
#if CASE == 1
  keys[3] = KEY_OF(p);
#elif CASE == 2
  Key late = 0;
  late = own;
  late += 4;
  keys[3] = p != nullptr ? late : 0;
#elif CASE == 3
  keys.push_back(align_up(own, 8));
#elif CASE == 4
  const Tagged tagged(convert<Key>(p));
#elif CASE == 5
  keys[3] = std::hash<int *>()(p);
#elif CASE == 6
  const Key listed[] = {std::bit_cast<Key>(p)};
#elif CASE == 7
  std::memcpy(keys.data(), &p, sizeof p);
#elif CASE == 8
  [&](auto value, Key &into) { into = value; }(own, keys[3]);
#elif CASE == 9
  const Key *const row = &own;
#elif CASE == 10
  static const Key first = KEY_OF(p);
#elif CASE == 11
  std::transform(&p, &p + 1, keys.begin(), [](int *each) { return KEY_OF(each); });
#elif CASE == 12
  struct Entity {
    virtual Key id() const { return KEY_OF(this); }
  } entity;
#elif CASE == 13
  struct Derived : Tagged {
    using Tagged::Tagged;
  } derived(own);
#endif
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < 3; ++i)
    total += p[i];
  std::printf("%ld\n", total);
}
