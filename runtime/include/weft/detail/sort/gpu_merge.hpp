// The passes of the merge sort on a GPU. A team takes a tile through scratch memory, so that it
// loads and stores adjacent keys. Values are fetched last, by where their keys came from.
#ifndef WEFT_DETAIL_SORT_GPU_MERGE_HPP
#define WEFT_DETAIL_SORT_GPU_MERGE_HPP

#include <weft/detail/sort/merge_path.hpp>
#include <weft/detail/sort/spare.hpp>
#include <weft/team.hpp>

namespace weft_library {

inline constexpr int tile_threads = 256;
/// A thread's share of a tile. An odd one keeps the threads in different banks.
template <class Key>
inline constexpr int piece_of = int(earlier<std::size_t>(15, 60 / sizeof(Key))) | 1;
template <class Key> inline constexpr int first_run = tile_threads * piece_of<Key>;

/// One thread's share of `to[k] = keys[from(k)]`, with all loads ahead of the stores.
template <class Key, class Keys, class From, int... Turn>
constexpr void load_tile(Key *to, int length, int thread, const Keys &keys, From from,
                         std::integer_sequence<int, Turn...> /*turns*/) {
  const Key loaded[] = {keys[from(earlier(thread + (Turn * tile_threads), length - 1))]...};
  (static_cast<void>(to[thread + (Turn * tile_threads)] = loaded[Turn]), ...);
}

/// Each thread sorts a piece by insertion. The team then merges them, between two halves of
/// scratch.
template <class Keys, class Values, class ToKeys, class ToValues, class Less>
void sort_runs(const weft::Queue &queue, Keys keys, Values values, ToKeys to_keys,
               ToValues to_values, Less less, weft::Index count) {
  using Key = typename Keys::value_type;
  constexpr int piece = piece_of<Key>;
  constexpr int tile = first_run<Key>;
  [[weft::teams(tile_threads), weft::on(queue), weft::name("weft::sort, runs")]]
  for (weft::Index first = 0; first < count; first += tile) {
    const weft::Scratch<Key> held(2 * tile);
    const weft::Scratch<short> origin(has_values<Values> ? 2 * tile : 0);
    const int length = int(earlier<weft::Index>(tile, count - first));
    [[weft::threads]]
    for (int thread = 0; thread < tile_threads; ++thread)
      weft_library::load_tile(
          &held[tile], length, thread, keys, [=](int k) { return first + k; },
          std::make_integer_sequence<int, piece>());
    [[weft::threads]]
    for (int start = 0; start < length; start += piece) {
      [[weft::serial]]
      for (int next = start; next < earlier(start + piece, length); ++next) {
        auto key = held[tile + next];
        int to = next;
        for (; to > start && less(key, held[to - 1]); --to) {
          held[to] = held[to - 1];
          if constexpr (has_values<Values>)
            origin[to] = origin[to - 1];
        }
        held[to] = key;
        if constexpr (has_values<Values>)
          origin[to] = short(next);
      }
    }
    int half = 0;
    for (int run = piece; run < length; run *= 2, half = tile - half) {
      [[weft::threads]]
      for (int start = 0; start < length; start += piece) {
        const auto [left, middle, end] = Runs<int>::around(start, run, length);
        const int shift = tile - (2 * half);
        Runs<int>{half + left, half + middle, half + end}.merge(
            half + start, piece, held, less,
            [&](int to, [[maybe_unused]] int from, const Key &key) {
              held[to + shift] = key;
              if constexpr (has_values<Values>)
                origin[to + shift] = origin[from];
            });
      }
    }
    [[weft::threads]]
    for (int k = 0; k < length; ++k) {
      to_keys[first + k] = held[half + k];
      if constexpr (has_values<Values>)
        to_values[first + k] = values[first + origin[half + k]];
    }
  }
}

template <class Keys, class Values, class ToKeys, class ToValues, class Less>
void merge_runs(const weft::Queue &queue, Keys keys, Values values, ToKeys to_keys,
                ToValues to_values, Less less, weft::Index count, weft::Index run) {
  using Key = typename Keys::value_type;
  constexpr int piece = piece_of<Key>;
  constexpr int tile = first_run<Key>;
  const weft::Index tiles = (count + tile - 1) / tile;
  const Spare<weft::Array<weft::Index>, Holds::positions> spare(tiles);
  const auto lefts = spare.elements();
  [[weft::parallel, weft::on(queue), weft::name("weft::sort, partition")]]
  for (weft::Index t = 0; t < tiles; ++t)
    lefts[t] = Runs<weft::Index>::around(t * tile, run, count).left_at(t * tile, keys, less);

  [[weft::teams(tile_threads), weft::on(queue), weft::name("weft::sort, merge")]]
  for (weft::Index t = 0; t < tiles; ++t) {
    const weft::Scratch<Key> held(tile);
    const weft::Scratch<Key> merged(tile);
    const weft::Scratch<short> origin(has_values<Values> ? tile : 0);
    const weft::Index start = t * tile;
    const auto runs = Runs<weft::Index>::around(start, run, count);
    const int length = int(earlier<weft::Index>(tile, count - start));
    const weft::Index left = lefts[t];
    const int middle = int((start + length < runs.end ? lefts[t + 1] : runs.middle) - left);
    // Place k of the tile comes from `left + k` before the middle, and from `right + k` after it.
    const weft::Index right = runs.middle + (start - left) - middle;
    [[weft::threads]]
    for (int thread = 0; thread < tile_threads; ++thread)
      weft_library::load_tile(
          &held[0], length, thread, keys, [=](int k) { return (k < middle ? left : right) + k; },
          std::make_integer_sequence<int, piece>());
    [[weft::threads]]
    for (int own = 0; own < length; own += piece)
      Runs<int>{0, middle, length}.merge(own, piece, held, less,
                                         [&](int to, [[maybe_unused]] int from, const Key &key) {
                                           merged[to] = key;
                                           if constexpr (has_values<Values>)
                                             origin[to] = short(from);
                                         });
    [[weft::threads]]
    for (int k = 0; k < length; ++k) {
      to_keys[start + k] = merged[k];
      if constexpr (has_values<Values>)
        to_values[start + k] = values[(origin[k] < middle ? left : right) + origin[k]];
    }
  }
}

} // namespace weft_library

#endif
