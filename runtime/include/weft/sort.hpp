// Stable sorts of Arrays and contiguous ranges.
#ifndef WEFT_SORT_HPP
#define WEFT_SORT_HPP

#include <weft/array.hpp>

#include <utility>

// weftc translates no code in the namespace `weft`.
namespace weft_library {

struct OnHost {};
/// weftc ends a file that sorts with detail/sort/kernels.hpp, whose overload takes this.
struct InKernels : OnHost {};

struct Ascending {
  template <class Key> constexpr bool operator()(const Key &a, const Key &b) const { return a < b; }
};

struct NoValues {};

/// Spares every file the time to parse <vector>.
struct Positions {
  explicit Positions(std::size_t count) : at(new std::size_t[count]) {}
  Positions(const Positions &) = delete;
  Positions &operator=(const Positions &) = delete;
  ~Positions() { delete[] at; }

  std::size_t *at;
};

/// The serial program's sort: a merge sort of positions, whose cycles the elements then follow.
template <class Keys, class Values, class Less>
void weft_sort(OnHost /*where*/, const weft::Queue & /*queue*/, Keys keys, Values values,
               Less less) {
  const std::size_t count = keys.size();
  Positions order(count);
  Positions merged(count);
  for (std::size_t k = 0; k < count; ++k)
    order.at[k] = k;
  for (std::size_t run = 1; run < count; run *= 2, std::swap(order.at, merged.at))
    for (std::size_t first = 0; first < count; first += 2 * run) {
      const std::size_t middle = count - first > run ? first + run : count;
      const std::size_t end = count - middle > run ? middle + run : count;
      for (std::size_t to = first, left = first, right = middle; to < end; ++to) {
        const bool takes_right =
            left == middle || (right < end && less(keys[order.at[right]], keys[order.at[left]]));
        merged.at[to] = order.at[takes_right ? right++ : left++];
      }
    }
  for (std::size_t start = 0; start < count; ++start)
    for (std::size_t to = start, from = 0;
         (from = std::exchange(order.at[to], to)) != start && from != to; to = from) {
      std::swap(keys[to], keys[from]);
      if constexpr (!std::is_same_v<Values, NoValues>) {
        if (static_cast<const void *>(&values[to]) != &keys[to])
          std::swap(values[to], values[from]);
      }
    }
}

} // namespace weft_library

namespace weft {
namespace detail {

template <class Range>
concept Sortable = is_array<std::remove_reference_t<Range>> ||
                   requires(Range &range) { std::span(std::data(range), std::size(range)); };

template <class Range> auto handle_to_sort(Range &range) {
  if constexpr (is_array<Range>) {
    static_assert(Range::rank == 1, "only an Array of rank 1 can be sorted");
    return range;
  } else {
    return std::span(std::data(range), std::size(range));
  }
}

} // namespace detail

/// Orders the keys as `std::stable_sort` does.
template <detail::Sortable Keys, class Less = weft_library::Ascending>
void sort(const Queue &queue, Keys &&keys, Less less = {}) {
  weft_sort(weft_library::InKernels{}, queue, detail::handle_to_sort(keys),
            weft_library::NoValues{}, less);
}

template <detail::Sortable Keys, class Less = weft_library::Ascending>
void sort(Keys &&keys, Less less = {}) {
  weft::sort(default_queue(), keys, less);
}

/// The same, and each value moves with its key.
template <detail::Sortable Keys, detail::Sortable Values, class Less = weft_library::Ascending>
void sort_by_key(const Queue &queue, Keys &&keys, Values &&values, Less less = {}) {
  const auto key_count = static_cast<long long>(std::size(keys));
  const auto value_count = static_cast<long long>(std::size(values));
  if (key_count != value_count)
    detail::fail("sort_by_key: there are %lld keys but %lld values", key_count, value_count);
  weft_sort(weft_library::InKernels{}, queue, detail::handle_to_sort(keys),
            detail::handle_to_sort(values), less);
}

template <detail::Sortable Keys, detail::Sortable Values, class Less = weft_library::Ascending>
void sort_by_key(Keys &&keys, Values &&values, Less less = {}) {
  weft::sort_by_key(default_queue(), keys, values, less);
}

} // namespace weft

#endif
