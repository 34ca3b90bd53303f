#include "launch/false_pointers.hpp"

#include "coherence/block_table.hpp"
#include "launch/plausibility.hpp"

#include <weft/detail/base/round_up.hpp>

#include <map>

namespace weft::detail {
namespace {

using Reaches = std::span<Reach *const>;
using Side = Guess::Side;

enum class Verdict : unsigned char { pointers, numbers, undecided };

Interval before_origins(Interval bytes, std::span<const Address> origins) {
  if (const auto next = std::ranges::lower_bound(origins, bytes.begin); next != origins.end())
    bytes.end = std::min(bytes.end, round_up(*next, sizeof(Address)));
  return bytes;
}

/// The part that the numbers can really have.
Interval bounds_of(const Numbers &numbers, Reaches reaches) {
  Interval bytes = numbers.bytes;
  for (const Reach *reach : numbers.plan == nullptr ? reaches : Reaches())
    bytes = before_origins(bytes, reach->claims.origins);
  return bytes;
}

bool starts_with_addresses(const Numbers &numbers) {
  const Address start = numbers.bytes.begin;
  return numbers.bytes.size() >= 2 * sizeof(Address) && is_pointer(load_word(start)) &&
         is_pointer(load_word(start + sizeof(Address)));
}

/// For a guess that runs into numbers which the kernel surely has.
Verdict judge(const Guess &guess, const Numbers &numbers) {
  const bool is_apart = guess.side == Side::apart;
  if (!numbers.is_open)
    return Verdict::numbers;
  // Narrow numbers do not form an unbroken run of addresses.
  if (!numbers.are_wide && !is_apart)
    return Verdict::pointers;
  const Address start = numbers.bytes.begin;
  if (start <= guess.origin && is_apart)
    return guess.plan->may_be_compared ? Verdict::pointers : Verdict::numbers;
  if (start <= guess.origin)
    return guess.is_open && starts_with_addresses(numbers) ? Verdict::undecided : Verdict::pointers;

  // Their pointer may lead into an entry, or to the end of one.
  const UsePlan &plan = *guess.plan;
  const Address last = is_border(start, guess.origin, plan) ? start - 1 : start;
  const Address entry = last - (last - guess.origin) % plan.layout->bytes;
  const bool is_member = !is_border(last, entry, plan);
  if (is_apart)
    return is_member && (holds_pointer(entry, plan) ||
                         (last == start && plan.stores_pointers && is_plausible(entry, plan)))
               ? Verdict::pointers
               : Verdict::numbers;
  if (starts_with_addresses(numbers))
    return Verdict::undecided;
  // For subscripts from 1, it may lie in the last entry.
  return is_member || is_pointer(load_word(start)) ? Verdict::pointers : Verdict::numbers;
}

/// An address between two different numbers, as no table has them.
bool is_lone_address(Slot slot, Interval bytes) {
  constexpr std::size_t word = sizeof(Address);
  if (!may_be_address(load_word(slot.at())) ||
      !bytes.contains({slot.at() - word, slot.at() + 2 * word}))
    return false;
  const Address before = load_word(slot.at() - word);
  const Address after = load_word(slot.at() + word);
  return before != after && is_pointer(load_word(slot.at())) && before != 0 && after != 0 &&
         !is_pointer(before) && !is_pointer(after);
}

bool has_pointer(Slots slots) {
  return std::ranges::any_of(slots, [](Slot slot) { return is_pointer(load_word(slot.at())); });
}

/// Of objects that have pointers too. Others may have been placed in their bytes.
bool is_pointer_in(const Numbers &numbers, Slot slot, Reaches reaches) {
  if (numbers.plan == nullptr)
    return false;
  const std::size_t offset = (slot.at() - numbers.bytes.begin) % numbers.plan->layout->bytes;
  const Interval before{slot.at() - offset, slot.at() + sizeof(Address)};
  return std::ranges::binary_search(numbers.plan->slots, offset, {}, &Slot::at) ||
         std::ranges::any_of(reaches, [&](const Reach *reach) {
           return before_origins(before, reach->claims.origins) != before;
         });
}

class Filter {
public:
  Filter(const Site &site, Reaches reaches) : site_(site), reaches_(reaches) {}

  void compare(const IntervalIndex<Guess> &guesses, const Numbers &numbers) {
    Interval bytes = numbers.bytes;
    if (numbers.is_open)
      bytes = bounds_of(numbers, reaches_);
    guesses.for_each_overlap(bytes, [&](const Guess &guess) { compare(guess, numbers); });
  }

  /// It takes time in proportion to the shorter list.
  void compare(const IntervalIndex<Guess> &guesses, const IntervalIndex<Numbers> &all) {
    if (guesses.items().size() < all.items().size()) {
      for (const Guess &guess : guesses.items())
        all.for_each_overlap(guess.bytes, [&](const Numbers &numbers) { compare(guess, numbers); });
    } else {
      for (const Numbers &numbers : all.items())
        compare(guesses, numbers);
    }
  }

  void take_lost_slots() {
    for (auto &[walk, lost] : lost_) {
      std::ranges::sort(lost, {}, &Interval::begin);
      auto next = lost.begin();
      std::erase_if(walk->slots, [&, end = lost.end()](Slot slot) {
        while (next != end && next->end <= slot.at())
          ++next;
        return next != end && next->contains(slot.at());
      });
    }
  }

private:
  template <class Predicate> void lose(Reach &walk, Slots slots, Predicate is_lost) {
    for (auto first = std::ranges::find_if(slots, is_lost); first != slots.end();) {
      const auto last = std::find_if_not(first, slots.end(), is_lost);
      lost_[&walk].push_back({first->at(), last[-1].at() + 1});
      first = std::find_if(last, slots.end(), is_lost);
    }
  }

  void compare(const Guess &guess, const Numbers &numbers) {
    // In a pool, an empty array starts where the next object does. A container has no such doubt.
    const bool is_within = guess.side == Side::ahead && numbers.bytes.contains(guess.origin);
    if (is_within && (numbers.is_open || !numbers.are_wide || guess.trust < Trust::likely))
      return;
    if (!numbers.are_sure && (guess.side != Side::apart || guess.plan->may_be_compared))
      return;
    Interval room = is_within ? numbers.bytes : bounds_of(numbers, reaches_);
    room.begin += numbers.lead;
    // One walk may have left the objects of its guess to another.
    for (Reach *walk : room.overlaps(guess.bytes) ? reaches_ : Reaches()) {
      const Slots slots = slots_within(walk->slots, room & guess.bytes);
      if (slots.empty())
        continue;
      if (!numbers.are_sure) {
        lose(*walk, slots, [&](Slot slot) { return is_lone_address(slot, room); });
      } else if (const Verdict verdict = judge(guess, numbers); verdict == Verdict::numbers) {
        lose(*walk, slots, [&](Slot slot) { return !is_pointer_in(numbers, slot, reaches_); });
        // A later launch could store pointers there, or name them, with nothing changed meanwhile.
        if (numbers.is_open &&
            (guess.plan->stores_pointers || (!guess.is_open && has_pointer(slots))))
          walk->claims.lost_to.insert(numbers.bytes.begin);
      } else if (verdict == Verdict::undecided && has_pointer(slots)) {
        fail(site_,
             "cannot tell the numbers of '%s' from the pointers of '%s', whose end is not known; "
             "pass a std::span for each",
             numbers.name, guess.plan->name.c_str());
      }
    }
  }

  const Site &site_;
  Reaches reaches_;
  std::map<Reach *, std::vector<Interval>> lost_;
};

} // namespace

void FalsePointers::remove(const Site &site, Reaches reaches) {
  if (std::ranges::all_of(reaches, [](const Reach *own) { return own->claims.guesses.empty(); }) ||
      std::ranges::all_of(reaches, [](const Reach *own) { return own->claims.numbers.empty(); }))
    return;
  for (Reach *reach : reaches)
    reach->claims.sort();
  const Claims &direct = reaches.front()->claims;
  const Reaches kept = reaches.subspan(1);

  Filter filter(site, reaches);
  filter.compare(direct.guesses, direct.numbers);
  std::vector<std::uint64_t> versions;
  for (const Reach *reach : kept) {
    filter.compare(direct.guesses, reach->claims.numbers);
    versions.push_back(reach->claims.version);
  }
  // To judge may fetch memory from the device, so each question is asked once.
  std::vector<Question> asked;
  const auto is_new = [&](Question question) {
    if (settled_.contains(question))
      return false;
    asked.push_back(std::move(question));
    return true;
  };
  for (const Reach *reach : kept) {
    for (const Numbers &numbers : direct.numbers.items()) {
      if (reach->claims.guesses.overlaps(numbers.bytes) &&
          is_new({0, reach->claims.version, numbers.bytes.begin, numbers.bytes.end}))
        filter.compare(reach->claims.guesses, numbers);
    }
  }
  if (is_new(versions)) {
    for (const Reach *guessing : kept)
      for (const Reach *other : kept)
        filter.compare(guessing->claims.guesses, other->claims.numbers);
  }
  if (constexpr std::size_t max_settled = 4096; settled_.size() > max_settled)
    settled_.clear();
  settled_.insert(asked.begin(), asked.end());
  filter.take_lost_slots();
}

void untranslate_numbers(Reaches reaches) {
  const auto is_slot = [&](Slot slot) {
    return std::ranges::any_of(reaches, [&](const Reach *reach) {
      return std::ranges::binary_search(reach->slots, slot);
    });
  };
  const auto withdraw = [&](Block &block, const Numbers &numbers) {
    // Objects with pointers are mostly just what the other launch took them for.
    if ((numbers.plan != nullptr || !numbers.are_sure) && !block.is_searched)
      return;
    Interval bytes = bounds_of(numbers, reaches);
    if (numbers.plan == nullptr && (numbers.is_open || !numbers.are_wide))
      bytes = before_origins(bytes, block.origins());
    bytes.begin += numbers.lead;
    std::vector<Slot> wrong;
    std::ranges::copy_if(
        slots_within(block.translated(), bytes), std::back_inserter(wrong),
        [&](Slot slot) { return !is_pointer_in(numbers, slot, reaches) && !is_slot(slot); });
    for (const Slot slot : wrong)
      block.untranslate({slot.at(), slot.at() + sizeof(Address)});
  };
  for (Reach *reach : reaches) {
    Claims &claims = reach->claims;
    for (const Guess &guess : reach->is_new ? claims.guesses.items() : std::span<const Guess>()) {
      const bool is_searched = guess.side != Side::ahead;
      if (Block *const block =
              is_searched || guess.is_open ? blocks::find(guess.bytes.begin) : nullptr) {
        block->is_searched |= is_searched;
        block->has_open_table = true;
      }
    }
    if (claims.translations == Block::translations())
      continue;
    for (const Reached &range : reach->ranges) {
      if (claims.numbers.empty() || !range.is_used ||
          slots_within(range.block->translated(), range.bytes).empty())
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
