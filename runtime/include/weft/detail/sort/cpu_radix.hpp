// A radix sort for numbers on a CPU, least significant digit first.
#ifndef WEFT_DETAIL_SORT_CPU_RADIX_HPP
#define WEFT_DETAIL_SORT_CPU_RADIX_HPP

#include <weft/detail/sort/radix_order.hpp>
#include <weft/detail/sort/spare.hpp>

#include <bit>

namespace weft_library {

/// Every key has an even number of digits, so the last pass ends in the user's memory.
template <class Key> inline constexpr int digit_bits = sizeof(Key) == 1 ? 4 : 8;

template <class Less, class Key> constexpr unsigned digit_of(Key key, int shift) {
  using Bits = weft::detail::Unsigned<Key>;
  constexpr Bits sign = Bits{1} << ((8 * sizeof(Key)) - 1);
  auto bits = std::bit_cast<Bits>(key);
  // The two zeros get the same bits.
  if constexpr (std::is_floating_point_v<Key>)
    bits = bits > sign ? Bits(0 - bits) : bits | sign;
  else if constexpr (std::is_signed_v<Key>)
    bits ^= sign;
  if constexpr (weft::detail::Descends<Less, Key>)
    bits = Bits(~bits);
  return unsigned(bits >> shift) & ((1U << digit_bits<Key>)-1);
}

/// Counts the digits of each chunk, adds the counts up, and moves each chunk to its places.
template <class Less, class Keys, class Values, class ToKeys, class ToValues>
void sort_digit(const weft::Queue &queue, Keys keys, Values values, ToKeys to_keys,
                ToValues to_values, weft::Index count, int shift) {
  constexpr int digits = 1 << digit_bits<typename Keys::value_type>;
  const weft::Index chunk = 8192 + (count / 256);
  const weft::Index chunks = (count + chunk - 1) / chunk;
  const Spare<weft::Array<weft::Index>, Holds::positions> spare(digits * chunks);
  const auto places = spare.elements();
  [[weft::parallel, weft::dynamic(1), weft::on(queue), weft::name("weft::sort, count")]]
  for (weft::Index c = 0; c < chunks; ++c) {
    weft::Index counts[digits] = {};
    const weft::Index end = c + 1 < chunks ? (c + 1) * chunk : count;
    [[weft::serial]]
    for (weft::Index k = c * chunk; k < end; ++k)
      ++counts[digit_of<Less>(keys[k], shift)];
    [[weft::serial]]
    for (int digit = 0; digit < digits; ++digit)
      places[(digit * chunks) + c] = counts[digit];
  }
  weft::Index before = 0;
  [[weft::parallel, weft::scan(before), weft::on(queue), weft::name("weft::sort, scan")]]
  for (weft::Index k = 0; k < digits * chunks; ++k) {
    const weft::Index own = places[k];
    places[k] = before;
    before += own;
  }
  [[weft::parallel, weft::dynamic(1), weft::on(queue), weft::name("weft::sort, scatter")]]
  for (weft::Index c = 0; c < chunks; ++c) {
    weft::Index next[digits];
    [[weft::serial]]
    for (int digit = 0; digit < digits; ++digit)
      next[digit] = places[(digit * chunks) + c];
    const weft::Index end = c + 1 < chunks ? (c + 1) * chunk : count;
    [[weft::serial]]
    for (weft::Index k = c * chunk; k < end; ++k) {
      const auto key = keys[k];
      const weft::Index to = next[digit_of<Less>(key, shift)]++;
      to_keys[to] = key;
      if constexpr (has_values<Values>)
        to_values[to] = values[k];
    }
  }
}

template <class Keys, class Values, class Less>
  requires weft::detail::RadixOrder<Less, typename Keys::value_type>
bool weft_sort_by_radix(InKernels /*where*/, const weft::Queue &queue, Keys keys, Values values,
                        Less /*less*/) {
  using Key = typename Keys::value_type;
  const auto count = static_cast<weft::Index>(keys.size());
  // Fewer keys do not repay the counts.
  if (count < weft::Index{128} * weft::Index{sizeof(Key)})
    return false;
  const Spare<Keys, Holds::keys> spare_keys(count);
  const Spare<Values, Holds::values> spare_values(count);
  const auto other_keys = spare_keys.elements();
  const auto other_values = spare_values.elements();
  for (int shift = 0; shift < int(8 * sizeof(Key)); shift += 2 * digit_bits<Key>) {
    weft_library::sort_digit<Less>(queue, keys, values, other_keys, other_values, count, shift);
    weft_library::sort_digit<Less>(queue, other_keys, other_values, keys, values, count,
                                   shift + digit_bits<Key>);
  }
  return true;
}

} // namespace weft_library

#endif
