// Stable sorts in annotated loops, which weftc translates with each file that sorts. The merge sort
// first sorts short runs, and each pass then doubles them.
#ifndef WEFT_DETAIL_SORT_KERNELS_HPP
#define WEFT_DETAIL_SORT_KERNELS_HPP

#include <weft/detail/sort/radix_order.hpp>

#if defined(WEFT_BACKEND_CUDA) || defined(WEFT_BACKEND_HIP)
#include <weft/detail/sort/gpu_merge.hpp>
#else
#include <weft/detail/sort/cpu_merge.hpp>
#include <weft/detail/sort/cpu_radix.hpp>
#endif

namespace weft_library {

template <class Elements>
concept Movable = !has_values<Elements> ||
                  (std::is_trivially_copy_constructible_v<typename Elements::value_type> &&
                   std::is_copy_assignable_v<typename Elements::value_type> &&
                   std::is_trivially_destructible_v<typename Elements::value_type>);

/// cpu_radix.hpp and cub.hpp add better overloads for numbers.
template <class Keys, class Values, class Less>
bool weft_sort_by_radix(OnHost /*where*/, const weft::Queue & /*queue*/, Keys /*keys*/,
                        Values /*values*/, const Less & /*less*/) {
  return false;
}

/// Allocations lie in another order in a second memory.
template <class Keys, class Less, class Key = typename Keys::value_type>
concept NeedsHostAddresses =
#ifdef WEFT_TWO_MEMORIES
    std::is_pointer_v<Key> &&
    (weft::detail::Ascends<Less, Key> || weft::detail::Descends<Less, Key>);
#else
    false;
#endif

/// A GPU cannot call through the host's function pointers.
template <Movable Keys, Movable Values, class Less>
  requires(std::is_class_v<Less> && !requires(Less less) { less = nullptr; } &&
           !NeedsHostAddresses<Keys, Less>)
void weft_sort(InKernels where, const weft::Queue &queue, Keys keys, Values values, Less less) {
  const auto count = static_cast<weft::Index>(keys.size());
  if (count < 2 || weft_sort_by_radix(where, queue, keys, values, less))
    return;
  const Spare<Keys, Holds::keys> spare_keys(count);
  const Spare<Values, Holds::values> spare_values(count);
  const auto other_keys = spare_keys.elements();
  const auto other_values = spare_values.elements();
  weft_library::sort_runs(queue, keys, values, other_keys, other_values, less, count);
  // The last pass may only copy the elements home.
  for (weft::Index run = first_run<Keys, Values>;; run *= 4) {
    weft_library::merge_runs(queue, other_keys, other_values, keys, values, less, count, run);
    if (2 * run >= count)
      return;
    weft_library::merge_runs(queue, keys, values, other_keys, other_values, less, count, 2 * run);
  }
}

} // namespace weft_library

#endif
