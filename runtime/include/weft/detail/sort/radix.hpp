// Hands numbers in their natural order, or its reverse, to a vendor's radix sort.
#ifndef WEFT_DETAIL_SORT_RADIX_HPP
#define WEFT_DETAIL_SORT_RADIX_HPP

#include <weft/detail/base/profile.hpp>
#include <weft/detail/base/round_up.hpp>
#include <weft/detail/capture/captures.hpp>
#include <weft/detail/sort/radix_order.hpp>

namespace weft::detail {

template <class Keys, class Values, class Less, class Key = typename Keys::value_type>
concept RadixSortable = RadixOrder<Less, Key> && (std::is_same_v<Values, weft_library::NoValues> ||
                                                  RadixElement<typename Values::value_type>);

/// A sort moves the elements between two buffers, and exchanges these if it ends in the second.
template <class T> struct DoubleBuffer {
  explicit DoubleBuffer(T *elements) : home(elements), current(elements) {}

  T *home;
  T *current;
  T *alternate = nullptr;
};

/// `Vendor::sort` starts the sort. Without scratch, it only says how many bytes of that it needs.
template <class Vendor, bool Descending, class... Ts>
void sort_on_device(DeviceBinder &binder, Index count, DoubleBuffer<Ts>... buffers) {
  const auto room_for = [&](std::size_t size) { return round_up(count * size, 256); };
  std::size_t bytes = 0;
  Vendor::template sort<Descending>(binder, nullptr, bytes, count, buffers...);
  auto *next = static_cast<char *>(binder.workspace((bytes + ... + room_for(sizeof(Ts)))));
  ((buffers.alternate = reinterpret_cast<Ts *>(std::exchange(next, next + room_for(sizeof(Ts))))),
   ...);
  Vendor::template sort<Descending>(binder, next, bytes, count, buffers...);
  (binder.copy(buffers.home, buffers.current, count * sizeof(Ts)), ...);
}

template <class Range> bool is_dense(const Range &range) {
  if constexpr (is_array<Range>)
    return range.stride(0) == 1;
  else
    return true;
}

/// Returns false, having changed nothing, if the ranges are strided or overlap.
template <class Vendor, bool Descending, class... Ranges>
bool sort_ranges(const Queue &queue, Index count, Ranges... ranges) {
  if (count < 2 || !(detail::is_dense(ranges) && ...))
    return false;
  static constexpr Site site{"weft::sort, radix", "", 0};
  const ProfileScope profile(site, Activity::loop);
  DeviceBinder binder(site, state_of(&queue));
  (detail::declare_elements(binder, "the sorted elements", ranges, true, Footprint::Role::plain),
   ...);
  if (!binder.commit(/*if_separate=*/true))
    return false;
  detail::sort_on_device<Vendor, Descending>(
      binder, count, DoubleBuffer(detail::bound_elements(binder, ranges, true).data)...);
  binder.finish();
  return true;
}

template <class Vendor, class Keys, class Values, class Less>
bool radix_sort(const Queue &queue, Keys keys, Values values, Less /*less*/) {
  constexpr bool descending = Descends<Less, typename Keys::value_type>;
  const auto count = static_cast<Index>(keys.size());
  if constexpr (std::is_same_v<Values, weft_library::NoValues>)
    return detail::sort_ranges<Vendor, descending>(queue, count, keys);
  else
    return detail::sort_ranges<Vendor, descending>(queue, count, keys, values);
}

} // namespace weft::detail

#endif
