// Stable least-significant-digit radix sort of key-value pairs, from team histograms and scans.
#include <algorithm>
#include <concepts>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <utility>
#include <weft/weft.hpp>

namespace sorting {
template <std::unsigned_integral Key, class Value, int Bits = 4> class RadixSorter {
  static constexpr int buckets = 1 << Bits, run = 16, runs = 64, tile = run * runs;
  int n_, tiles_;
  weft::Array<Key> spareKeys_;
  weft::Array<Value> spareValues_;
  weft::Array<int, 2> offset_; // (digit, tile)

  static int digit(Key key, int shift) { return int(key >> shift) & (buckets - 1); }

  void count(weft::Array<const Key> keys, int shift) {
    [[weft::teams(128)]]
    for (int t = 0; t < tiles_; ++t) {
      int histogram[buckets] = {};
      const int end = std::min(n_, (t + 1) * tile);
      [[weft::threads]]
      for (int i = t * tile; i < end; ++i) {
        [[weft::atomic(weft::Scope::team)]]++ histogram[digit(keys[i], shift)];
      }
      [[weft::threads]]
      for (int d = 0; d < buckets; ++d)
        offset_(d, t) = histogram[d];
    }
    int position = 0;
    [[weft::parallel, weft::collapse(2), weft::scan(position)]]
    for (int d = 0; d < buckets; ++d)
      for (int t = 0; t < tiles_; ++t) {
        const int here = offset_(d, t);
        offset_(d, t) = position;
        position += here;
      }
  }

  // A tile is cut into short runs, so that equal digits keep their order whichever thread moves
  // them.
  void scatter(weft::Array<const Key> keys, weft::Array<const Value> values, int shift) {
    [[weft::teams(runs)]]
    for (int t = 0; t < tiles_; ++t) {
      int cursor[buckets][runs];
      const int base = t * tile;
      [[weft::threads]]
      for (int r = 0; r < runs; ++r) {
        for (int d = 0; d < buckets; ++d)
          cursor[d][r] = 0;
        for (int i = base + r * run; i < std::min(n_, base + (r + 1) * run); ++i)
          ++cursor[digit(keys[i], shift)][r];
      }
      for (int d = 0; d < buckets; ++d) {
        int position = offset_(d, t);
        [[weft::threads, weft::scan(position)]]
        for (int r = 0; r < runs; ++r) {
          const int here = cursor[d][r];
          cursor[d][r] = position;
          position += here;
        }
      }
      [[weft::threads]]
      for (int r = 0; r < runs; ++r)
        for (int i = base + r * run; i < std::min(n_, base + (r + 1) * run); ++i) {
          const int to = cursor[digit(keys[i], shift)][r]++;
          spareKeys_[to] = keys[i];
          spareValues_[to] = values[i];
        }
    }
  }

public:
  explicit RadixSorter(int n)
      : n_(n), tiles_((n + tile - 1) / tile), spareKeys_(weft::uninitialized, n),
        spareValues_(weft::uninitialized, n), offset_(buckets, tiles_) {}

  void sort(weft::Array<Key> &keys, weft::Array<Value> &values) {
    Key used = 0;
    [[weft::parallel, weft::bor(used)]]
    for (Key key : keys)
      used |= key;
    for (int shift = 0; shift < std::numeric_limits<Key>::digits && (used >> shift) != 0;
         shift += Bits) {
      count(keys, shift);
      scatter(keys, values, shift);
      std::swap(keys, spareKeys_);
      std::swap(values, spareValues_);
    }
  }
};
} // namespace sorting

template <class Key> void demonstrate(const char *label, int n, int keyBits) {
  weft::Array<Key> keys(weft::uninitialized, n);
  weft::Array<int> origin(weft::uninitialized, n);
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    std::uint64_t z = (i + 1ull) * 0x9E3779B97F4A7C15ull;
    z = (z ^ (z >> 29)) * 0xD6E8FEB86659FD93ull;
    keys[i] = Key(z >> (64 - keyBits));
    origin[i] = i;
  }
  sorting::RadixSorter<Key, int>(n).sort(keys, origin);

  int misplaced = 0, repeats = 0;
  std::uint32_t checksum = 0;
  [[weft::parallel, weft::sum(misplaced, repeats, checksum)]]
  for (int i = 1; i < n; ++i) {
    if (std::pair(keys[i], origin[i]) < std::pair(keys[i - 1], origin[i - 1]))
      ++misplaced;
    repeats += keys[i] == keys[i - 1];
    checksum += std::uint32_t(i) * std::uint32_t(origin[i]);
  }
  std::printf("%s_order %d %d %u\n", label, misplaced, repeats, checksum);
  std::printf("%s_quantiles %llu %llu %llu\n", label, 0ull + keys[0], 0ull + keys[n / 2],
              0ull + keys[n - 1]);
}

int main() {
  demonstrate<std::uint32_t>("narrow", 500009, 19);
  demonstrate<std::uint64_t>("wide", 200003, 42);
}
