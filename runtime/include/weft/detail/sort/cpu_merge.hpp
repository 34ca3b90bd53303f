// The passes of the merge sort on a CPU.
#ifndef WEFT_DETAIL_SORT_CPU_MERGE_HPP
#define WEFT_DETAIL_SORT_CPU_MERGE_HPP

#include <weft/detail/sort/merge_path.hpp>
#include <weft/detail/sort/spare.hpp>

namespace weft_library {

template <class Keys, class Values> inline constexpr weft::Index first_run = 8;

/// By insertion.
template <class Keys, class Values, class ToKeys, class ToValues, class Less>
void sort_runs(const weft::Queue &queue, Keys keys, Values values, ToKeys to_keys,
               ToValues to_values, Less less, weft::Index count) {
  constexpr weft::Index run = first_run<Keys, Values>;
  [[weft::parallel, weft::on(queue), weft::name("weft::sort, runs")]]
  for (weft::Index first = 0; first < count; first += run) {
    [[weft::serial]]
    for (weft::Index next = first; next < first + run && next < count; ++next) {
      auto key = keys[next];
      weft::Index to = next;
      for (; to > first && less(key, to_keys[to - 1]); --to) {
        to_keys[to] = to_keys[to - 1];
        if constexpr (has_values<Values>)
          to_values[to] = to_values[to - 1];
      }
      to_keys[to] = key;
      if constexpr (has_values<Values>)
        to_values[to] = values[next];
    }
  }
}

template <class Keys, class Values, class ToKeys, class ToValues, class Less>
void merge_runs(const weft::Queue &queue, Keys keys, Values values, ToKeys to_keys,
                ToValues to_values, Less less, weft::Index count, weft::Index run) {
  const auto piece = earlier<weft::Index>(2 * run, 2048);
  [[weft::parallel, weft::on(queue), weft::name("weft::sort, merge")]]
  for (weft::Index start = 0; start < count; start += piece)
    Runs<weft::Index>::around(start, run, count)
        .merge(start, earlier(piece, count - start), keys, less,
               [&](weft::Index step, [[maybe_unused]] weft::Index from, const auto &key) {
                 to_keys[start + step] = key;
                 if constexpr (has_values<Values>)
                   to_values[start + step] = values[from];
               });
}

} // namespace weft_library

#endif
