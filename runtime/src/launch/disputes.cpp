#include "launch/disputes.hpp"

#include "coherence/block_table.hpp"
#include "launch/plausibility.hpp"

#include <weft/detail/base/round_up.hpp>

#include <map>

namespace weft::detail {
namespace {

using Reaches = std::span<Reach *const>;
using Side = Guess::Side;

enum class Verdict : unsigned char { pointers, numbers, undecided };

bool is_reliable(const Numbers &numbers) { return numbers.trust < Trust::likely; }

Interval before_origins(Interval bytes, std::span<const Address> origins) {
  if (const auto next = std::ranges::lower_bound(origins, bytes.begin); next != origins.end())
    bytes.end = std::min(bytes.end, round_up(*next, sizeof(Address)));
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

/// For numbers whose pointer leads into an entry, or to the end of one.
Verdict judge_member(const Guess &guess, const Numbers &numbers, Address entry) {
  const bool is_own_buffer = std::ranges::any_of(guess.plan->slots, [&](Slot slot) {
    return load_word(entry + slot.at()) == numbers.bytes.begin;
  });
  return numbers.are_wide && !is_own_buffer && (guess.is_open || is_reliable(numbers))
             ? Verdict::undecided
             : Verdict::pointers;
}

/// For a guess that runs into the numbers.
Verdict judge(const Guess &guess, const Numbers &numbers) {
  const bool is_apart = guess.side == Side::apart;
  if (!numbers.is_open)
    return is_reliable(numbers) || numbers.are_wide || is_apart ? Verdict::numbers
                                                                : Verdict::pointers;
  // Narrow numbers do not form an unbroken run of addresses.
  if (!numbers.are_wide && !is_apart)
    return Verdict::pointers;
  const Address start = numbers.bytes.begin;
  if (start <= guess.origin)
    return is_apart ? Verdict::numbers : guess.is_open ? Verdict::undecided : Verdict::pointers;

  const UsePlan &plan = *guess.plan;
  const std::size_t size = plan.layout->bytes;
  const bool is_at_slot = is_border(start, guess.origin, plan);
  if (const Address last = is_at_slot ? start - 1 : start,
      entry = last - (last - guess.origin) % size;
      !is_border(last, entry, plan) &&
      (!is_apart || plan.stores_pointers || holds_pointer(entry, plan)))
    return judge_member(guess, numbers, entry);
  if (is_apart || !is_pointer(load_word(start)))
    return Verdict::numbers;
  // Their pointer may lie in the last entry, for subscripts from 1, or in any for other ones.
  if (const Address second = start + sizeof(Address);
      numbers.bytes.contains({second, second + sizeof(Address)}) && is_pointer(load_word(second)))
    return is_reliable(numbers) ? Verdict::undecided : Verdict::numbers;
  return guess.is_open ? Verdict::undecided : Verdict::pointers;
}

bool is_pointer_in(const Numbers &numbers, Slot slot) {
  return numbers.plan != nullptr &&
         std::ranges::binary_search(numbers.plan->slots,
                                    (slot.at() - numbers.bytes.begin) % numbers.plan->layout->bytes,
                                    {}, &Slot::at);
}

class Hearing {
public:
  Hearing(const Site &site, Reaches reaches) : site_(site), reaches_(reaches) {}

  /// It takes time in proportion to the shorter list.
  void hear(const IntervalIndex<Guess> &guesses, const IntervalIndex<Numbers> &all) {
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

  void take_lost_slots() {
    if (!lost_.empty())
      std::ranges::sort(held_);
    for (auto &[walk, lost] : lost_) {
      std::erase_if(lost, [&](Slot slot) { return std::ranges::binary_search(held_, slot); });
      std::ranges::sort(lost);
      std::erase_if(walk->slots,
                    [&lost = lost](Slot slot) { return std::ranges::binary_search(lost, slot); });
    }
  }

private:
  void hear(const Guess &guess, const Numbers &numbers) {
    const bool is_within = guess.side == Side::ahead && numbers.bytes.contains(guess.origin);
    Interval bytes = is_within ? numbers.bytes : territory_of(numbers, reaches_);
    bytes.begin += numbers.lead;
    bytes = bytes & guess.bytes;
    // One walk may have left the objects of its guess to another.
    for (Reach *walk : bytes.empty() ? Reaches() : reaches_) {
      const Slots slots = slots_within(walk->slots, bytes);
      if (slots.empty())
        continue;
      const Verdict verdict = is_within ? judge_within(guess, numbers) : judge(guess, numbers);
      if (verdict == Verdict::undecided &&
          std::ranges::any_of(slots, [](Slot slot) { return is_pointer(load_word(slot.at())); }))
        fail(site_,
             "cannot tell the numbers of '%s' from the pointers of '%s', whose end is not known; "
             "pass a std::span for each",
             numbers.name, guess.plan->name.c_str());
      // Those numbers may be a stale word's, and must not take the entries from another guess.
      if (verdict == Verdict::pointers && !is_within && !is_reliable(numbers))
        held_.insert(held_.end(), slots.begin(), slots.end());
      if (verdict != Verdict::numbers)
        continue;
      std::ranges::remove_copy_if(slots, std::back_inserter(lost_[walk]),
                                  [&](Slot slot) { return is_pointer_in(numbers, slot); });
      // A later launch could store pointers there, with nothing changed meanwhile.
      walk->is_reusable &= !guess.plan->stores_pointers;
    }
  }

  const Site &site_;
  Reaches reaches_;
  std::map<Reach *, std::vector<Slot>> lost_;
  std::vector<Slot> held_;
};

} // namespace

void Disputes::settle(const Site &site, Reaches reaches) {
  if (std::ranges::all_of(reaches, [](const Reach *own) { return own->claims.guesses.empty(); }) ||
      std::ranges::all_of(reaches, [](const Reach *own) { return own->claims.numbers.empty(); }))
    return;
  for (Reach *reach : reaches)
    reach->claims.sort();
  const Claims &direct = reaches.front()->claims;
  const Reaches kept = reaches.subspan(1);

  Hearing hearing(site, reaches);
  hearing.hear(direct.guesses, direct.numbers);
  std::vector<std::uint64_t> versions;
  for (const Reach *reach : kept) {
    hearing.hear(direct.guesses, reach->claims.numbers);
    hearing.hear(reach->claims.guesses, direct.numbers);
    versions.push_back(reach->claims.version);
  }
  if (!settled_.contains(versions)) {
    for (const Reach *guessing : kept)
      for (const Reach *other : kept)
        hearing.hear(guessing->claims.guesses, other->claims.numbers);
    if (constexpr std::size_t max_settled = 1024; settled_.size() == max_settled)
      settled_.clear();
    settled_.insert(std::move(versions));
  }
  hearing.take_lost_slots();
}

void withdraw_old_guesses(Reaches reaches) {
  const auto is_slot = [&](Slot slot) {
    return std::ranges::any_of(reaches, [&](const Reach *reach) {
      return std::ranges::binary_search(reach->slots, slot);
    });
  };
  const auto withdraw = [&](Block &block, const Numbers &numbers) {
    // Objects with pointers are mostly just what the other launch took them for.
    if (numbers.plan != nullptr && !block.is_searched)
      return;
    Interval bytes = territory_of(numbers, reaches);
    if (numbers.plan == nullptr && (numbers.is_open || !numbers.are_wide))
      bytes = before_origins(bytes, block.origins());
    bytes.begin += numbers.lead;
    std::vector<Slot> wrong;
    std::ranges::copy_if(
        slots_within(block.translated(), bytes), std::back_inserter(wrong),
        [&](Slot slot) { return !is_pointer_in(numbers, slot) && !is_slot(slot); });
    for (const Slot slot : wrong)
      block.untranslate({slot.at(), slot.at() + sizeof(Address)});
  };
  for (Reach *reach : reaches) {
    Claims &claims = reach->claims;
    for (const Guess &guess : reach->is_new ? claims.guesses.items() : std::span<const Guess>()) {
      if (Block *const block =
              guess.side != Side::ahead ? blocks::find(guess.bytes.begin) : nullptr)
        block->is_searched = true;
    }
    if (claims.numbers.empty() || claims.translations == Block::translations())
      continue;
    for (const Reached &range : reach->ranges) {
      if (!range.is_used || slots_within(range.block->translated(), range.bytes).empty())
        continue;
      claims.sort();
      for (Reach *each : reaches)
        each->claims.sort_origins();
      claims.numbers.for_each_overlap(
          range.bytes, [&](const Numbers &numbers) { withdraw(*range.block, numbers); });
    }
    claims.translations = Block::translations();
  }
}

} // namespace weft::detail
