#include "launch/ambiguous_words.hpp"

#include "coherence/block_table.hpp"
#include "heap/arena.hpp"
#include "launch/plausibility.hpp"

#include <weft/detail/generated/local_table.hpp>

#include <atomic>

namespace weft::detail {
namespace {

using Reaches = std::span<Reach *const>;

constinit std::atomic<bool> has_addresses_in_integers{false};

bool may_hold_addresses(const Numbers &numbers) {
  return has_addresses_in_integers && numbers.fit_addresses;
}

bool is_member_pointer(Slot slot, const Numbers &numbers) {
  return numbers.plan != nullptr &&
         std::ranges::binary_search(numbers.plan->slots,
                                    (slot.at() - numbers.bytes.begin) % numbers.plan->layout->bytes,
                                    {}, &Slot::at);
}

/// One real pointer in 32,768 looks so. In an array, only the last element has padding.
bool may_be_padded_int(Slot slot, const Numbers &numbers) {
  constexpr std::int32_t limit = 1 << 16;
  const Address value = load_word(slot.at());
  const auto low = static_cast<std::int32_t>(value);
  const Address first = numbers.bytes.begin + numbers.lead;
  return -limit <= low && low < limit && value >> 32U != 0 && slot.at() >= first &&
         (!numbers.is_open || slot.at() < first + sizeof(Address) ||
          !is_pointer(load_word(slot.at() - sizeof(Address))));
}

bool needs_whole_word(Slot slot, const Numbers &numbers) {
  return may_hold_addresses(numbers) || may_be_padded_int(slot, numbers);
}

class Arbiter {
public:
  Arbiter(const Site &site, Reaches reaches) : site_(site), reaches_(reaches) {}

  /// The slots of a kept walk against the numbers of any. Each pair is compared once.
  void compare(Reach &holder, const Reach &reader) {
    std::set<std::pair<Address, Address>> &done = holder.claims.compared;
    const bool is_kept = &reader != reaches_.front();
    if (is_kept && !done.emplace(0, reader.claims.version).second)
      return;
    for (const auto *all : {&reader.claims.numbers, &reader.claims.possible_numbers}) {
      for (const Numbers &numbers : all->items()) {
        const Slots slots = slots_within(holder.slots, numbers.bytes);
        if (!slots.empty() &&
            (is_kept || done.emplace(numbers.bytes.begin, numbers.bytes.end).second))
          settle(holder, slots, numbers);
      }
    }
  }

  /// The direct walk's guesses are few, and a kept walk's numbers may be many.
  void compare_direct(const Reach &reader) {
    Reach &direct = *reaches_.front();
    Address reached = 0;
    for (const Guess &guess : direct.claims.guesses.items()) {
      const Interval fresh{std::max(reached, guess.bytes.begin), guess.bytes.end};
      if (fresh.empty())
        continue;
      reached = fresh.end;
      for_each_overlap(reader, fresh, [&](const Numbers &numbers) {
        settle(direct, slots_within(direct.slots, fresh & numbers.bytes), numbers);
      });
    }
  }

  /// Translations in resident memory outlast their launch.
  void compare_earlier(const Reach &reader, const Reached &range, Block &block) const {
    std::vector<std::pair<Slot, const Numbers *>> found;
    for_each_overlap(reader, range.bytes, [&](const Numbers &numbers) {
      Interval bytes = bounds_of(numbers);
      if (numbers.is_open && !may_hold_addresses(numbers))
        bytes.end = std::min(bytes.end, first_after(bytes.begin, block.origins()));
      for (const Slot slot : slots_within(block.translated(), bytes)) {
        if (!is_member_pointer(slot, numbers) && !is_slot(slot))
          found.emplace_back(slot, &numbers);
      }
    });
    for (const auto &[slot, numbers] : found) {
      if (is_at_risk(slot, *numbers) && !try_to_protect(slot, *numbers))
        block.untranslate({slot.at(), slot.at() + sizeof(Address)});
    }
  }

  void take_lost_slots() {
    std::ranges::sort(lost_);
    for (Reach *reach : lost_.empty() ? Reaches() : reaches_)
      std::erase_if(reach->slots,
                    [&](Slot slot) { return std::ranges::binary_search(lost_, slot); });
  }

private:
  template <class Visit>
  static void for_each_overlap(const Reach &own, Interval bytes, Visit visit) {
    own.claims.numbers.for_each_overlap(bytes, visit);
    own.claims.possible_numbers.for_each_overlap(bytes, visit);
  }

  static Address first_after(Address at, std::span<const Address> sorted) {
    const auto next = std::ranges::upper_bound(sorted, at);
    return next != sorted.end() ? *next : UINTPTR_MAX;
  }

  /// The part whose words could be taken for pointers. An array ends where an object with pointers
  /// starts, which for an empty one is at once. A stale pointer may lead to that start too.
  [[nodiscard]] Interval bounds_of(const Numbers &numbers) const {
    if (numbers.least_in_word == sizeof(Address) && !may_hold_addresses(numbers))
      return {};
    Interval bytes = numbers.bytes;
    for (const Reach *reach : numbers.is_open ? reaches_ : Reaches()) {
      bytes.end = std::min(bytes.end, first_after(bytes.begin - 1, reach->claims.sure_origins));
      if (!may_hold_addresses(numbers))
        bytes.end = std::min(bytes.end, first_after(bytes.begin, reach->claims.origins));
    }
    return bytes;
  }

  [[nodiscard]] bool is_slot(Slot slot) const {
    return std::ranges::any_of(reaches_, [&](const Reach *reach) {
      return std::ranges::binary_search(reach->slots, slot);
    });
  }

  [[nodiscard]] bool gets_twin(Address value) const {
    const auto is_near = [&](const Reached &range) {
      const Interval all = range.owner != 0 ? locate(range.owner).extent.bytes : range.bytes;
      return Interval{all.begin - arena::margin_bytes, all.end + 1}
          .rounded_out(page_bytes())
          .contains(value);
    };
    return blocks::to_device(value) != value ||
           std::ranges::any_of(reaches_, [&](const Reach *own) {
             return std::ranges::any_of(own->ranges, is_near);
           });
  }

  /// A system call for each pair of small `int`s would be slow.
  [[nodiscard]] bool may_be_translated(Address value) const {
    return find_extent(value).kind != Extent::Kind::none ||
           (mappings_.is_near_any(value) && gets_twin(value));
  }

  /// Whether a translation could change a number there.
  [[nodiscard]] bool is_at_risk(Slot slot, const Numbers &numbers) const {
    if (is_member_pointer(slot, numbers))
      return false;
    const Address value = load_word(slot.at());
    return may_be_address(value) &&
           (needs_whole_word(slot, numbers) ||
            (numbers.least_in_word < sizeof(int) && !blocks::keeps_low_bytes(value))) &&
           may_be_translated(value);
  }

  [[nodiscard]] bool try_to_protect(Slot slot, const Numbers &numbers) const {
    const Address value = load_word(slot.at());
    return (!needs_whole_word(slot, numbers) && blocks::keep_low_bytes(value)) || !gets_twin(value);
  }

  /// How the walks came to take a word for a pointer.
  enum class Grounds : unsigned char {
    /// Only a search found it, and a kernel that uses it anyway would stop.
    outlier,
    guess,
    sure
  };

  [[nodiscard]] Grounds grounds_for(Slot slot, const Numbers &numbers) const {
    std::optional<Grounds> best;
    const auto weigh = [&](const Guess &guess) {
      const UsePlan &plan = *guess.plan;
      // Numbers that start in an entry are a member of it.
      const bool is_member = numbers.is_open && guess.bytes.contains(numbers.bytes.begin) &&
                             !is_border(numbers.bytes.begin, guess.origin, plan);
      const bool is_outlier =
          guess.side == Guess::Side::apart && !plan.may_be_compared && !plan.stores_pointers;
      const Grounds own = is_member    ? Grounds::sure
                          : is_outlier ? Grounds::outlier
                                       : Grounds::guess;
      best = std::max(own, best.value_or(own));
    };
    for (const Reach *reach : reaches_)
      reach->claims.guesses.for_each_overlap({slot.at(), slot.at() + 1}, weigh);
    return best.value_or(Grounds::sure);
  }

  void settle(Reach &holder, Slots slots, const Numbers &numbers) {
    for (const Slot slot : slots_within(slots, bounds_of(numbers))) {
      const Grounds grounds =
          is_at_risk(slot, numbers) ? grounds_for(slot, numbers) : Grounds::sure;
      if (grounds == Grounds::sure || try_to_protect(slot, numbers))
        continue;
      if (grounds == Grounds::outlier) {
        lost_.push_back(slot);
        continue;
      }
      take_lost_slots();
      holder.claims.compared.clear();
      fail(site_,
           "cannot tell whether '%s' has a number or a pointer at %p, where a table of pointers "
           "seems to lie too; pass a std::span for each",
           numbers.name, static_cast<void *>(bytes_at(slot.at())));
    }
  }

  const Site &site_;
  Reaches reaches_;
  std::vector<Slot> lost_;
  mutable MemoryMap mappings_;
};

} // namespace

bool note_addresses_in_integers() noexcept { return has_addresses_in_integers = true; }

void settle_ambiguous_words(const Site &site, Reaches reaches) {
  Arbiter arbiter(site, reaches);
  const auto sort_all = [&] {
    for (Reach *reach : reaches)
      reach->claims.sort();
  };
  if (std::ranges::any_of(reaches, [](const Reach *own) { return !own->claims.guesses.empty(); })) {
    sort_all();
    for (const Reach *reader : reaches) {
      arbiter.compare_direct(*reader);
      for (Reach *holder : reaches.subspan(1))
        arbiter.compare(*holder, *reader);
    }
    arbiter.take_lost_slots();
  }
  for (const Reach *reader : reaches) {
    if (reader->claims.translations == Block::translations())
      continue;
    for (const Reached &range : reader->ranges) {
      Block *const block = range.is_used ? blocks::find(range.bytes.begin) : nullptr;
      if (block == nullptr || !block->has_open_table)
        continue;
      sort_all();
      arbiter.compare_earlier(*reader, range, *block);
    }
  }
}

} // namespace weft::detail
