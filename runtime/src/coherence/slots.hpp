// The places in memory that hold pointers, which change as they cross between the memories.
#ifndef WEFT_SRC_COHERENCE_SLOTS_HPP
#define WEFT_SRC_COHERENCE_SLOTS_HPP

#include "heap/interval.hpp"

#include <compare>
#include <cstring>
#include <span>
#include <vector>

namespace weft::detail {

/// The address of a pointer, or its offset in a type.
class Slot {
public:
  /// An Array's handle holds the device's address in both memories.
  Slot(Address at, bool is_in_array) : bits_(at << 1U | Address{is_in_array}) {}

  [[nodiscard]] Address at() const { return bits_ >> 1U; }
  [[nodiscard]] bool is_in_array() const { return (bits_ & 1U) != 0; }
  Slot operator+(Address base) const { return {at() + base, is_in_array()}; }
  auto operator<=>(const Slot &) const = default;

private:
  Address bits_;
};

/// In ascending order.
using Slots = std::span<const Slot>;

inline Slots slots_within(Slots all, Interval bytes) {
  const auto first = std::ranges::lower_bound(all, bytes.begin, {}, &Slot::at);
  return {first, std::partition_point(first, all.end(), [&](Slot slot) {
            return slot.at() + sizeof(Address) <= bytes.end;
          })};
}

/// Keeps the order, and drops duplicates.
inline void add_slots(std::vector<Slot> &all, Slots more) {
  if (more.empty() ||
      std::ranges::includes(
          slots_within(all, {more.front().at(), more.back().at() + sizeof(Address)}), more))
    return;
  const auto added = all.insert(all.end(), more.begin(), more.end());
  if (added == all.begin() || added[-1] < *added)
    return;
  std::ranges::inplace_merge(all, added);
  all.erase(std::ranges::unique(all).begin(), all.end());
}

inline void erase_slots(std::vector<Slot> &all, Interval bytes) {
  const Slots lost = slots_within(all, bytes);
  const auto first = all.begin() + (lost.data() - all.data());
  all.erase(first, first + std::ssize(lost));
}

/// A packed class may hold a pointer at any address.
inline Address load_word(Address at) {
  Address word = 0;
  std::memcpy(&word, bytes_at(at), sizeof word);
  return word;
}

inline void store_word(Address at, Address word) { std::memcpy(bytes_at(at), &word, sizeof word); }

} // namespace weft::detail

#endif
