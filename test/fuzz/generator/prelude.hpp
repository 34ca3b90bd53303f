// What every generated program may use.
#pragma once

#include <weft/weft.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>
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

/// Each of these three returns `to`, by a way that looks as if it returned `from`.
inline weft::Index through_back_pointer(weft::Index from, weft::Index to) {
  struct Cursor {
    weft::Index position;
    struct View {
      Cursor *owner;
    } view{this};
  } cursor{from};
  cursor.position = to;
  return cursor.view.owner->position;
}

inline weft::Index through_registered(weft::Index from, weft::Index to) {
  struct Cursor {
    weft::Index position;
    Cursor(weft::Index start, Cursor *&last) : position(start) { last = this; }
  };
  Cursor *last = nullptr;
  Cursor cursor(from, last);
  last->position = to;
  return cursor.position;
}

inline weft::Index through_repeated_base(weft::Index from, weft::Index to) {
  struct Limit {
    weft::Index value;
  };
  struct Low : Limit {};
  struct High : Limit {};
  struct Limits : Low, High {
  } const limits{{{to}}, {{from}}};
  return limits.Low::value;
}

/// Loads an element where the text shows no call: in a conversion, or a member's initialiser.
template <class T> struct Converting {
  const T &element;
  operator T() const { return element; }
};

template <class T> struct Fetching {
  const T &element;
  T value = element;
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

/// A view of one number, which a reference converts to.
template <class T> class Handle {
public:
  Handle(T &target) : target_(&target) {}
  T &operator*() const { return *target_; }

private:
  T *target_;
};

#ifdef __x86_64__
// Clang captures nothing for an operand in a generic lambda, but does for its plain mention.
#define INCREMENT_IN_ASSEMBLY(word)                                                                \
  do {                                                                                             \
    static_cast<void>(word);                                                                       \
    asm("incl %0" : "+m"(word) : : "cc");                                                          \
  } while (false)
#else
#define INCREMENT_IN_ASSEMBLY(word) ++(word)
#endif

template <class T> struct Point {
  T x, y;

  void reset(T value) { *this = Point{value, 3}; }
};

/// Assigning a number sets one member.
template <class T> struct Tagged : Point<T> {
  T id, hits;

  Tagged &operator=(T value) {
    id = value;
    return *this;
  }
};

template <class T> struct Inheriting : Point<T> {
  T id, hits;

  using Point<T>::operator=;
};

template <class T> struct Cached : Point<T> {
  T id;
  mutable T hits;

  void touch(T value) const { hits = value; }
};

template <class T> struct IdView {
  T &id;

  template <class Whole>
    requires std::is_base_of_v<Point<T>, Whole>
  IdView(Whole &whole) : id(whole.id) {}
};

template <class Number> [[gnu::noinline]] void scramble_bytes(void *to, std::size_t size, u32 key) {
  for (std::size_t offset = 0; offset < size; offset += sizeof(Number)) {
    key = mix(key, 77);
    const auto number = Number(std::is_floating_point_v<Number> ? key >> 22 : key ^ (key >> 16));
    std::memcpy(static_cast<u8 *>(to) + offset, &number, sizeof number);
  }
}

/// Fills a buffer whose elements consist of numbers. All are integers, so that results are exact.
template <class Number, class Buffer> [[gnu::noinline]] void scramble(Buffer &buffer, u32 key) {
  const std::size_t size = buffer.size() * sizeof(typename Buffer::value_type);
  if constexpr (requires { buffer.host(); })
    scramble_bytes<Number>(buffer.host().data(), size, key);
  else
    scramble_bytes<Number>(buffer.data(), size, key);
}

[[gnu::noinline]] inline u64 hash_bytes(const void *start, std::size_t size) {
  const u8 *bytes = static_cast<const u8 *>(start);
  u64 hash = 0;
  for (std::size_t k = 0; k < size; ++k)
    hash = (hash ^ bytes[k]) * 0x100000001b3 + (hash >> 32);
  return hash;
}

template <class Buffer> [[gnu::noinline]] u64 hash_of(const Buffer &buffer) {
  const std::size_t size = buffer.size() * sizeof(typename Buffer::value_type);
  if constexpr (requires { buffer.host_read(); })
    return hash_bytes(buffer.host_read().data(), size);
  else
    return hash_bytes(buffer.data(), size);
}

inline void report(const char *label, u64 value) {
  std::printf(" %s=%llx", label, static_cast<unsigned long long>(value));
}

/// Ends the line of a program whose launch has thrown.
inline void report_refusal(bool is_unchanged) {
  std::printf(is_unchanged ? " refused" : " threw after writing");
}

/// Each program adds itself to a list, so that it can be cut out of a file that others share.
struct Entry {
  static inline const Entry *last = nullptr;
  long long seed;
  void (*run)();
  const Entry *previous;

  Entry(long long seed, void (*run)()) : seed(seed), run(run), previous(last) { last = this; }
};

/// Prints a line for each seed on the command line.
inline void run_programs(int argc, char **argv) {
  for (int k = 1; k < argc; ++k) {
    std::printf("%s", argv[k]);
    try {
      for (const Entry *entry = Entry::last; entry != nullptr; entry = entry->previous)
        if (entry->seed == std::atoll(argv[k]))
          entry->run();
    } catch (const weft::Error &error) {
      std::printf(" threw: %.*s", int(std::strcspn(error.what(), "\n")), error.what());
    }
    std::puts("");
    std::fflush(stdout);
  }
}
