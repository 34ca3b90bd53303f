// What every generated program may use.
#include <weft/weft.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

constexpr u32 table[8] = {3, 141, 59, 26535, 8, 979, 32, 3846264};

inline u32 mix(u32 a, u32 b) { return (a ^ (b >> 3)) * 2654435761U + b; }

template <class T> u32 bump(T &cell) { return u32(cell++); }

template <class T> void add_to(T &total, u32 term) { total += T(term); }

/// Hides a constant from the compilers.
inline int opaque(int value) {
  const volatile int hidden = value;
  return hidden;
}

struct Pair {
  u32 low;
  u64 high;

  Pair &operator+=(const Pair &other) {
    low += other.low;
    high += other.high;
    return *this;
  }
};

struct AddModulo {
  u32 modulus;

  [[nodiscard]] u32 identity() const { return 0; }
  void join(u32 &into, const u32 &from) const { into = (into + from) % modulus; }
};

/// Associative, but not commutative.
struct Compose {
  struct Map {
    u32 scale, shift;
  };

  [[nodiscard]] Map identity() const { return {1, 0}; }
  void join(Map &into, const Map &from) const {
    into = {into.scale * from.scale, into.shift * from.scale + from.shift};
  }
};

struct Lookup {
  u32 key;
  weft::Array<const u32> entries;

  [[nodiscard]] u32 find(u32 x) const { return entries[x % u32(entries.size())] ^ key; }
};

template <class F> void for_each_index(int count, F f) {
  [[weft::parallel]]
  for (int i = 0; i < count; ++i)
    f(i);
}

/// Everything that a program computes ends up in one of these.
struct Digest {
  u64 hash = 0;

  void add(u64 value) { hash = (hash ^ value) * 0x100000001b3 + (hash >> 32); }

  void print(const char *label) {
    std::printf(" %s=%llx", label, static_cast<unsigned long long>(hash));
    hash = 0;
  }
};
