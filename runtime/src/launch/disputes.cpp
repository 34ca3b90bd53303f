#include "launch/disputes.hpp"

#include "launch/plausibility.hpp"

namespace weft::detail {
namespace {

using Reaches = std::span<Reach *const>;
using Side = Guess::Side;

enum class Verdict : unsigned char { pointers, numbers, undecided };

bool is_reliable(const Numbers &numbers) { return numbers.trust < Trust::likely; }

Interval before_origins(Interval bytes, std::span<const Address> origins) {
  if (const auto next = std::ranges::lower_bound(origins, bytes.begin); next != origins.end())
    bytes.end = std::min(bytes.end, *next);
  return bytes;
}

/// The part that the numbers can really have.
Interval territory_of(const Numbers &numbers, Reaches reaches) {
  Interval bytes = numbers.bytes;
  for (const Reach *reach : numbers.plan == nullptr ? reaches : Reaches())
    bytes = before_origins(bytes, reach->claims.origins);
  return bytes;
}

/// For a guess that starts in the numbers. In a pool, an empty array starts where the next object
/// does, and the pool itself may be an array of numbers.
Verdict judge_within(const Guess &guess, const Numbers &numbers) {
  return numbers.are_wide && is_reliable(numbers) && guess.trust >= Trust::likely &&
                 (!numbers.is_open || (guess.origin == numbers.bytes.begin &&
                                       find_extent(guess.origin).bytes.begin == guess.origin))
             ? Verdict::undecided
             : Verdict::pointers;
}

/// For a guess that runs into the numbers.
Verdict judge(const Guess &guess, const Numbers &numbers) {
  if (!numbers.is_open)
    return is_reliable(numbers) || numbers.are_wide || guess.side == Side::apart
               ? Verdict::numbers
               : Verdict::pointers;
  // Narrow numbers do not form an unbroken run of addresses.
  if (!numbers.are_wide && guess.side != Side::apart)
    return Verdict::pointers;
  const Address start = numbers.bytes.begin;
  if (start <= guess.origin)
    return Verdict::numbers;

  // The pointer may lead to a member of an entry, or to the end of one.
  const UsePlan &plan = *guess.plan;
  const Address entry = start - 1 - (start - 1 - guess.origin) % plan.layout->bytes;
  if ((!is_border(start, entry, plan) || !is_border(start - 1, entry, plan)) &&
      (guess.side == Side::ahead || plan.stores_pointers || holds_pointer(entry, plan)))
    return numbers.are_wide && (guess.is_open || is_reliable(numbers)) ? Verdict::undecided
                                                                       : Verdict::pointers;
  if (guess.side == Side::apart || !is_pointer(load_word(start)))
    return Verdict::numbers;
  // For subscripts from 1, it may lie in the last entry.
  if (is_reliable(numbers))
    return Verdict::undecided;
  if (const Address second = start + sizeof(Address);
      numbers.bytes.contains({second, second + sizeof(Address)}) && is_pointer(load_word(second)))
    return Verdict::numbers;
  return guess.is_open ? Verdict::undecided : Verdict::pointers;
}

bool is_pointer_in(const Numbers &numbers, Slot slot) {
  return numbers.plan != nullptr &&
         std::ranges::binary_search(numbers.plan->slots,
                                    (slot.at() - numbers.bytes.begin) % numbers.plan->layout->bytes,
                                    {}, &Slot::at);
}

/// The disputes over the guesses of one walk.
class Hearing {
public:
  Hearing(const Site &site, Reaches reaches, Reach &walk)
      : site_(site), reaches_(reaches), walk_(walk) {}

  /// It takes time in proportion to the shorter list.
  void hear(const IntervalIndex<Numbers> &all) {
    const IntervalIndex<Guess> &guesses = walk_.claims.guesses;
    if (guesses.items().size() < all.items().size()) {
      for (const Guess &guess : guesses.items())
        all.for_each_overlap(guess.bytes, [&](const Numbers &numbers) { hear(guess, numbers); });
      return;
    }
    for (const Numbers &numbers : all.items()) {
      Interval bytes = numbers.bytes;
      if (numbers.is_open)
        bytes.end = std::max(bytes.begin + 1, territory_of(numbers, reaches_).end);
      guesses.for_each_overlap(bytes, [&](const Guess &guess) { hear(guess, numbers); });
    }
  }

  void close() {
    if (lost_.empty())
      return;
    std::ranges::sort(lost_);
    std::erase_if(walk_.slots, [&](Slot slot) { return std::ranges::binary_search(lost_, slot); });
  }

private:
  void hear(const Guess &guess, const Numbers &numbers) {
    const bool is_within = guess.side == Side::ahead && numbers.bytes.contains(guess.origin);
    const Slots slots = slots_within(
        walk_.slots, guess.bytes & (is_within ? numbers.bytes : territory_of(numbers, reaches_)));
    if (slots.empty())
      return;
    const Verdict verdict = is_within ? judge_within(guess, numbers) : judge(guess, numbers);
    if (verdict == Verdict::undecided &&
        std::ranges::any_of(slots, [](Slot slot) { return is_pointer(load_word(slot.at())); }))
      fail(site_,
           "cannot tell the numbers of '%s' from the pointers of '%s', whose end is not known; "
           "pass a std::span for each",
           numbers.name, guess.plan->name.c_str());
    if (verdict != Verdict::numbers)
      return;
    std::ranges::remove_copy_if(slots, std::back_inserter(lost_),
                                [&](Slot slot) { return is_pointer_in(numbers, slot); });
    // A later launch could store pointers there, with nothing changed meanwhile.
    walk_.is_reusable &= !guess.plan->stores_pointers;
  }

  const Site &site_;
  Reaches reaches_;
  Reach &walk_;
  std::vector<Slot> lost_;
};

} // namespace

void settle_disputes(const Site &site, Reaches reaches) {
  if (std::ranges::all_of(reaches, [](const Reach *own) { return own->claims.guesses.empty(); }) ||
      std::ranges::all_of(reaches, [](const Reach *own) { return own->claims.numbers.empty(); }))
    return;
  for (Reach *reach : reaches)
    reach->claims.sort();
  for (Reach *guessing : reaches) {
    if (guessing->claims.guesses.empty())
      continue;
    Hearing hearing(site, reaches, *guessing);
    const std::uint64_t version = guessing->claims.version;
    for (Reach *other : reaches) {
      auto &settled = other->claims.settled;
      if (std::ranges::find(settled, version) != settled.end())
        continue;
      hearing.hear(other->claims.numbers);
      // The direct walk's guesses last for one launch.
      if (guessing != reaches.front())
        *std::ranges::min_element(settled) = version;
    }
    hearing.close();
  }
}

void withdraw_old_guesses(Reaches reaches) {
  const auto is_slot = [&](Slot slot) {
    return std::ranges::any_of(reaches, [&](const Reach *reach) {
      return std::ranges::binary_search(reach->slots, slot);
    });
  };
  const auto withdraw = [&](Block &block, const Numbers &numbers) {
    Interval bytes = territory_of(numbers, reaches);
    if (numbers.plan == nullptr && (numbers.is_open || !numbers.are_wide))
      bytes = before_origins(bytes, block.origins());
    std::vector<Slot> wrong;
    std::ranges::copy_if(slots_within(block.slots(), bytes), std::back_inserter(wrong),
                         [&](Slot slot) {
                           return may_be_address(block.host_value(slot)) && !is_slot(slot) &&
                                  !is_pointer_in(numbers, slot);
                         });
    for (const Slot slot : wrong)
      block.untranslate({slot.at(), slot.at() + sizeof(Address)});
  };
  for (Reach *reach : reaches) {
    Claims &claims = reach->claims;
    if (claims.numbers.empty() || claims.translations == Block::translations())
      continue;
    for (const Reached &range : reach->ranges) {
      if (!range.is_used || slots_within(range.block->slots(), range.bytes).empty())
        continue;
      for (Reach *each : reaches)
        each->claims.sort();
      claims.numbers.for_each_overlap(
          range.bytes, [&](const Numbers &numbers) { withdraw(*range.block, numbers); });
    }
    claims.translations = Block::translations();
  }
}

} // namespace weft::detail
