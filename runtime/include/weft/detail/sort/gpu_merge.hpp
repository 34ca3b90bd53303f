// The passes of the merge sort on a GPU. A team takes a tile through shared memory, so that it
// loads and stores adjacent keys, and each thread merges its piece of the tile into registers.
// Values are fetched last, by where their keys came from.
#ifndef WEFT_DETAIL_SORT_GPU_MERGE_HPP
#define WEFT_DETAIL_SORT_GPU_MERGE_HPP

#include <weft/detail/base/scalar.hpp>
#include <weft/detail/sort/merge_path.hpp>
#include <weft/detail/sort/spare.hpp>

namespace weft_library {

/// Holds a key, which needs no default constructor.
template <class Key, bool HasValue> struct Item {
  Key &key() { return *reinterpret_cast<Key *>(bytes); }
  [[nodiscard]] const Key &key() const { return *reinterpret_cast<const Key *>(bytes); }

  using Word = weft::detail::Unsigned<char[earlier<std::size_t>(alignof(Key), 8)]>;
  union {
    alignas(Key) unsigned char bytes[sizeof(Key)];
    /// Without these, nvcc keeps each byte in a register.
    Word words[sizeof(Key) / sizeof(Word)];
  };
};

template <class Key> struct Item<Key, true> : Item<Key, false> {
  /// Its place in the tile as that was loaded.
  int origin;
};

template <class Keys, class Values>
using ItemOf = Item<typename Keys::value_type, has_values<Values>>;

template <class Less> struct ByKey {
  template <class T> bool operator()(const T &a, const T &b) const {
    return less(a.key(), b.key());
  }

  Less &less;
};

/// Clang 15 takes a deduction guide for a host function.
template <class Less> constexpr ByKey<Less> by_key(Less &less) { return {less}; }

inline constexpr int tile_threads = 256;
/// A thread's share of a tile. An odd one keeps the threads in different banks.
template <class T>
inline constexpr int piece_of = int(earlier<std::size_t>(15, 72 / sizeof(T))) | 1;
template <class Keys, class Values>
inline constexpr int first_run = tile_threads * piece_of<ItemOf<Keys, Values>>;

/// Place k of a tile comes from `left + k` before the middle, and from `right + k` after it.
struct Source {
  constexpr weft::Index operator()(int k) const { return (k < middle ? left : right) + k; }

  weft::Index left, right;
  int middle, length;
};

/// Where two runs, which meet at `middle`, stand when their merge comes to a tile.
struct Cut {
  weft::Index left, right, middle;
};

/// All loads come ahead of the stores. Their addresses differ by constants.
template <class Key, bool HasValue, class Keys>
WEFT_INLINE void load_tile(Item<Key, HasValue> *tile, int thread, const Keys &keys, Source source) {
  constexpr int piece = piece_of<Item<Key, HasValue>>;
  Item<Key, HasValue> loaded[piece] = {};
  const weft::Index left = source.left + thread;
  const weft::Index right = source.right + thread;
  WEFT_GPU_PRAGMA(unroll)
  for (int turn = 0; turn < piece; ++turn) {
    const int ahead = turn * tile_threads;
    if (ahead < source.middle - thread)
      loaded[turn].key() = keys[left + ahead];
    if (ahead >= source.middle - thread && ahead < source.length - thread)
      loaded[turn].key() = keys[right + ahead];
    if constexpr (HasValue)
      loaded[turn].origin = thread + ahead;
  }
  WEFT_GPU_PRAGMA(unroll)
  for (int turn = 0; turn < piece; ++turn)
    tile[thread + (turn * tile_threads)] = loaded[turn];
}

template <class T, class Values, class ToKeys, class ToValues>
WEFT_INLINE void store_tile(const T *tile, int thread, const Values &values, Source source,
                            const ToKeys &to_keys, const ToValues &to_values, weft::Index start) {
  WEFT_GPU_PRAGMA(unroll)
  for (int turn = 0; turn < piece_of<T>; ++turn)
    if (const int ahead = turn * tile_threads; ahead < source.length - thread) {
      const T &item = tile[thread + ahead];
      to_keys[start + thread + ahead] = item.key();
      if constexpr (has_values<Values>)
        to_values[start + thread + ahead] = values[source(item.origin)];
    }
}

template <class T> WEFT_INLINE void copy_piece(T *to, const T *from) {
  WEFT_GPU_PRAGMA(unroll)
  for (int k = 0; k < piece_of<T>; ++k)
    to[k] = from[k];
}

/// An odd-even transposition sort, which is stable and needs no indexing at run time.
template <class T, class Less> WEFT_INLINE void sort_piece(T *piece, int length, ByKey<Less> less) {
  WEFT_GPU_PRAGMA(unroll)
  for (int round = 0; round < piece_of<T>; ++round) {
    WEFT_GPU_PRAGMA(unroll)
    for (int k = 1 + (round % 2); k < piece_of<T>; k += 2) {
      const T a = piece[k - 1];
      const T b = piece[k];
      if (k < length && less(b, a)) {
        piece[k - 1] = b;
        piece[k] = a;
      }
    }
  }
}

template <class T, class Less>
WEFT_INLINE void merge_piece(T *piece, Runs<int> runs, int start, const T *tile, ByKey<Less> less) {
  runs.merge(start, piece_of<T>, tile, less,
             [=](int k, int /*from*/, const T &item) { piece[k] = item; });
}

template <class Keys, class Values, class ToKeys, class ToValues, class Less>
void sort_runs(const weft::Queue &queue, Keys keys, Values values, ToKeys to_keys,
               ToValues to_values, Less less, weft::Index count) {
  using T = ItemOf<Keys, Values>;
  constexpr int piece = piece_of<T>;
  constexpr int size = first_run<Keys, Values>;
  [[weft::teams(tile_threads), weft::on(queue), weft::name("weft::sort, runs")]]
  for (weft::Index first = 0; first < count; first += size) {
    T tile[size];
    T own[tile_threads][piece];
    const int length = int(earlier<weft::Index>(size, count - first));
    const Source source{first, first, 0, length};
    [[weft::threads]]
    for (int thread = 0; thread < tile_threads; ++thread)
      weft_library::load_tile(tile, thread, keys, source);
    [[weft::threads]]
    for (int thread = 0; thread < tile_threads; ++thread) {
      const int start = thread * piece;
      weft_library::copy_piece(own[thread], tile + start);
      weft_library::sort_piece(own[thread], length - start, by_key(less));
      weft_library::copy_piece(tile + start, own[thread]);
    }
    for (int run = piece; run < length; run *= 2) {
      [[weft::threads]]
      for (int thread = 0; thread < tile_threads; ++thread) {
        const int start = earlier(thread * piece, length - 1);
        weft_library::merge_piece(own[thread], Runs<int>::around(start, run, length), start, tile,
                                  by_key(less));
      }
      [[weft::threads]]
      for (int thread = 0; thread < tile_threads; ++thread)
        weft_library::copy_piece(tile + (thread * piece), own[thread]);
    }
    [[weft::threads]]
    for (int thread = 0; thread < tile_threads; ++thread)
      weft_library::store_tile(tile, thread, values, source, to_keys, to_values, first);
  }
}

template <class Keys, class Values, class ToKeys, class ToValues, class Less>
void merge_runs(const weft::Queue &queue, Keys keys, Values values, ToKeys to_keys,
                ToValues to_values, Less less, weft::Index count, weft::Index run) {
  using T = ItemOf<Keys, Values>;
  constexpr int piece = piece_of<T>;
  constexpr int size = first_run<Keys, Values>;
  const weft::Index tiles = (count + size - 1) / size;
  const Spare<weft::Array<Cut>, Holds::positions> spare(tiles + 1);
  const auto cuts = spare.elements();
  [[weft::parallel, weft::on(queue), weft::name("weft::sort, partition")]]
  for (weft::Index t = 0; t <= tiles; ++t) {
    const weft::Index start = earlier(t * size, count);
    const auto runs = Runs<weft::Index>::around(start, run, count);
    const weft::Index left = runs.left_at(start, keys, less);
    cuts[t] = {left, runs.middle + (start - left), runs.middle};
  }

  [[weft::teams(tile_threads), weft::on(queue), weft::name("weft::sort, merge")]]
  for (weft::Index t = 0; t < tiles; ++t) {
    T tile[size];
    T own[tile_threads][piece];
    const Cut cut = cuts[t];
    const int middle = int(earlier(cuts[t + 1].left, cut.middle) - cut.left);
    const int length = int(earlier<weft::Index>(size, count - (t * size)));
    const Source source{cut.left, cut.right - middle, middle, length};
    [[weft::threads]]
    for (int thread = 0; thread < tile_threads; ++thread)
      weft_library::load_tile(tile, thread, keys, source);
    [[weft::threads]]
    for (int thread = 0; thread < tile_threads; ++thread)
      weft_library::merge_piece(own[thread], {0, middle, length},
                                earlier(thread * piece, length - 1), tile, by_key(less));
    [[weft::threads]]
    for (int thread = 0; thread < tile_threads; ++thread)
      weft_library::copy_piece(tile + (thread * piece), own[thread]);
    [[weft::threads]]
    for (int thread = 0; thread < tile_threads; ++thread)
      weft_library::store_tile(tile, thread, values, source, to_keys, to_values, t * size);
  }
}

} // namespace weft_library

#endif
