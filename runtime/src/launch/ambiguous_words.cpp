#include "launch/ambiguous_words.hpp"

#include "coherence/block_table.hpp"
#include "heap/arena.hpp"
#include "launch/exposed.hpp"
#include "launch/plausibility.hpp"

namespace weft::detail {
namespace {

using Reaches = std::span<Reach *const>;

bool has_met_ambiguous_word = false;

/// One real pointer in 32,768 looks so.
bool is_small_int(Address value) {
  constexpr std::int32_t limit = 1 << 16;
  const auto low = static_cast<std::int32_t>(value);
  return -limit <= low && low < limit && value >> 32U != 0;
}

bool is_slot(Slot slot, Reaches reaches) {
  return std::ranges::any_of(
      reaches, [&](const Reach *reach) { return std::ranges::binary_search(reach->slots, slot); });
}

bool gets_twin(Address value, Reaches reaches) {
  const auto is_near = [&](const Reached &range) {
    const Interval all = range.owner != 0 ? locate(range.owner).extent.bytes : range.bytes;
    return Interval{all.begin - arena::margin_bytes, all.end + 1}
        .rounded_out(page_bytes())
        .contains(value);
  };
  return blocks::to_device(value) != value || std::ranges::any_of(reaches, [&](const Reach *own) {
           return std::ranges::any_of(own->ranges, is_near);
         });
}

/// Where the first object with pointers starts, of those after `begin`.
Address next_origin(Address begin, std::vector<Address> Claims::*origins, Reaches reaches) {
  Address first = UINTPTR_MAX;
  for (const Reach *reach : reaches) {
    const std::vector<Address> &all = reach->claims.*origins;
    if (const auto next = std::ranges::upper_bound(all, begin); next != all.end())
      first = std::min(first, *next);
  }
  return first;
}

/// The part that lies before any object which surely has pointers. An empty array may start where
/// one does.
Interval bounds_of(const Numbers &numbers, Reaches reaches) {
  Interval bytes = numbers.bytes;
  if (numbers.is_open)
    bytes.end = std::min(bytes.end, next_origin(bytes.begin - 1, &Claims::sure_origins, reaches));
  return bytes;
}

bool is_member_pointer(Slot slot, const Numbers &numbers) {
  return numbers.plan != nullptr &&
         std::ranges::binary_search(numbers.plan->slots,
                                    (slot.at() - numbers.bytes.begin) % numbers.plan->layout->bytes,
                                    {}, &Slot::at);
}

bool may_be_number(Slot slot, const Numbers &numbers, Reaches reaches) {
  if (is_member_pointer(slot, numbers) || !is_slot(slot, reaches))
    return false;
  const Address value = load_word(slot.at());
  const bool is_kept_address = is_exposed(value) || (are_all_exposed() && numbers.are_wide);
  const bool is_padded =
      is_small_int(value) && slot.at() >= numbers.bytes.begin + numbers.lead &&
      (!numbers.is_open || slot.at() < next_origin(numbers.bytes.begin, &Claims::origins, reaches));
  return (is_kept_address || is_padded) && is_pointer(value) && gets_twin(value, reaches);
}

template <class Visit> void for_each_numbers(const Claims &claims, Visit visit) {
  std::ranges::for_each(claims.numbers.items(), visit);
  std::ranges::for_each(claims.possible_numbers, visit);
}

} // namespace

bool is_ambiguous(Address value, MemoryMap &mappings) {
  if (!may_be_address(value))
    return false;
  if (is_exposed(value))
    return is_pointer(value);
  return is_small_int(value) && (locate(value).extent.kind != Extent::Kind::none ||
                                 mappings.find(value).kind != Extent::Kind::none);
}

void refuse_ambiguous_words(const Site &site, Reaches reaches) {
  const auto has_any = [](const Reach *own) {
    return !own->claims.ambiguous.empty() || (are_all_exposed() && !own->claims.guesses.empty());
  };
  if (std::ranges::none_of(reaches, has_any))
    return;
  has_met_ambiguous_word = true;
  for (Reach *reach : reaches)
    reach->claims.sort();
  for (Reach *holder : reaches) {
    Claims &claims = holder->claims;
    for (const Reach *reader : has_any(holder) ? reaches : Reaches()) {
      if (claims.agrees_with.contains(reader->claims.version))
        continue;
      for_each_numbers(reader->claims, [&](const Numbers &numbers) {
        const Slots all = are_all_exposed() && numbers.are_wide ? holder->slots : claims.ambiguous;
        if (slots_within(all, numbers.bytes).empty())
          return;
        for (const Slot slot : slots_within(all, bounds_of(numbers, reaches))) {
          if (may_be_number(slot, numbers, reaches))
            fail(site,
                 "cannot tell whether '%s' has a number or a pointer at %p, where a table of "
                 "pointers seems to lie too; pass a std::span for each table, or set its unused "
                 "entries to null",
                 numbers.name, static_cast<void *>(bytes_at(slot.at())));
        }
      });
      if (reader != reaches.front())
        claims.agrees_with.insert(reader->claims.version);
    }
  }
}

void untranslate_ambiguous_words(Reaches reaches) {
  for (const Reach *reach : has_met_ambiguous_word ? reaches : Reaches()) {
    for (const Slot slot : reach->is_new ? Slots(reach->claims.ambiguous) : Slots()) {
      if (Block *const block = blocks::find(slot.at()))
        block->has_ambiguous_words = true;
    }
    if (reach->claims.translations == Block::translations())
      continue;
    for_each_numbers(reach->claims, [&](const Numbers &numbers) {
      Block *const block = blocks::find(numbers.bytes.begin);
      if (block == nullptr ||
          !(block->has_ambiguous_words || (are_all_exposed() && numbers.are_wide)))
        return;
      for (Reach *each : reaches)
        each->claims.sort_origins();
      std::vector<Slot> wrong;
      std::ranges::copy_if(
          slots_within(block->translated(), bounds_of(numbers, reaches)), std::back_inserter(wrong),
          [&](Slot slot) { return !is_member_pointer(slot, numbers) && !is_slot(slot, reaches); });
      for (const Slot slot : wrong)
        block->untranslate({slot.at(), slot.at() + sizeof(Address)});
    });
  }
}

} // namespace weft::detail
