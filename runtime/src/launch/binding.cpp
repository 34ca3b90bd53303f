#include "launch/binding.hpp"

#include "coherence/block_table.hpp"
#include "coherence/loans.hpp"
#include "heap/large_blocks.hpp"
#include "heap/mode.hpp"
#include "heap/small_blocks.hpp"
#include "launch/ambiguous_words.hpp"
#include "launch/stored_arrays.hpp"

#include <ranges>

namespace weft::detail {

Binding &Binding::instance() {
  static Binding &binding = *new Binding;
  return binding;
}

void Binding::add_argument_slots(Address object, Slots offsets) {
  for (const Slot slot : offsets)
    argument_slots_.push_back(slot + object);
  if (!std::ranges::is_sorted(argument_slots_))
    std::ranges::sort(argument_slots_);
}

bool Binding::has_slots(Interval bytes) const {
  return std::ranges::any_of(
      reaches_, [&](const Reach *reach) { return !slots_within(reach->slots, bytes).empty(); });
}

/// The usual launch in a time loop: all that it uses is resident, and the device has it.
bool Binding::is_at_rest() {
  return reaches_.size() == 1 && direct_.slots.empty() &&
         std::ranges::all_of(direct_.ranges, [](Reached &range) {
           if (range.block == nullptr && range.owner != 0)
             range.block = blocks::find_whole(range.owner);
           if (range.block == nullptr || !range.block->has_twin())
             return false;
           return !range.is_used ||
                  (range.block->is_ready_for(range) && !range.block->holds_pointers() &&
                   !range.stores_arrays && !loans::overlaps_registration(range.bytes));
         });
}

void Binding::give_twins(const Site &site) {
  wanted_.clear();
  for (Reach *reach : reaches_) {
    for (Reached &range : reach->ranges) {
      // Making room may take an allocation's twin.
      if (!reach->is_new ||
          (range.block != nullptr && range.block->kind() == Block::Kind::allocation))
        range.block = nullptr;
      if (range.block == nullptr)
        wanted_.push_back(range.bytes);
    }
  }
  if (wanted_.empty())
    return;
  std::ranges::sort(wanted_, {}, &Interval::begin);
  std::size_t fitted = blocks::map(wanted_);
  if (fitted < wanted_.size()) {
    blocks::evict();
    fitted = blocks::map(wanted_);
  }
  for (Reach *reach : reaches_) {
    for (Reached &range : reach->ranges) {
      if (fitted < wanted_.size() && range.bytes == wanted_[fitted])
        fail(site, "out of device memory: '%s' needs %zu bytes", range.name,
             range.owner != 0 ? blocks::find(range.owner)->bytes().size() : range.bytes.size());
      if (range.block == nullptr)
        range.block = blocks::find(range.bytes.begin);
    }
  }
}

void Binding::choose_paging(Reach &reach, const Reached &range) {
  Block &block = *range.block;
  const Slots slots = slots_within(reach.slots, range.bytes);
  if (slots.empty() && !range.stores_arrays) {
    if (range.is_static && !range.is_stray && range.bytes.size() >= large_blocks::min_bytes &&
        protects_pages() && is_interposed() && is_in_executable(range.bytes) &&
        !has_slots(range.bytes))
      block.start_paging(range.bytes.rounded_in(page_bytes()));
    return;
  }

  block.note_pointers();
  bool is_any_paged = false;
  block.states().for_each(range.bytes,
                          [&](Interval, PageState state) { is_any_paged |= is_paged(state); });
  if (!is_any_paged)
    return;
  // Each raw pointer into a pool lists all of it.
  const bool is_new = reach.is_new && translated_.emplace(slots.data(), slots.size()).second;
  const auto is_misaligned = [](Slot slot) { return slot.at() % sizeof(Address) != 0; };
  if (block.kind() == Block::Kind::window || range.stores_arrays || block.must_stay(range) ||
      !loans::pages_within(range.bytes, range.is_written).empty() ||
      (is_new && std::ranges::any_of(slots, is_misaligned)))
    block.stop_paging();
  else if (is_new)
    block.translate(slots, reach.claims.origins_within(range.bytes));
}

void Binding::finish_walk(const Site &site) {
  check_memory_mode();
  if (!direct_.open_tables.empty())
    walker(site).add_open_tables();
  reaches_.assign(1, &direct_);
  std::ranges::sort(direct_.slots);
  direct_.slots.erase(std::ranges::unique(direct_.slots).begin(), direct_.slots.end());
  cache_.start_launch();
  for (const Seed &seed : seeds_) {
    if (Reach *reach = cache_.find(site, seed, direct_.claims))
      reaches_.push_back(reach);
  }
  false_pointers_.remove(site, reaches_);
}

/// The host finds a stored pointer as a device address if the kernel had one into the same block.
/// Another route to that block would leave it in doubt.
void Binding::collect_named_twins(const Site &site) {
  const auto ranges = [&] {
    return reaches_ | std::views::transform(&Reach::ranges) | std::views::join;
  };
  for (const Reached &range : ranges()) {
    if (range.route >= Route::device_pointer && range.block->is_twin_known())
      named_twins_.push_back(range.block->twin());
  }
  if (named_twins_.empty())
    return;
  std::ranges::sort(named_twins_, {}, &Interval::begin);
  named_twins_.erase(std::ranges::unique(named_twins_).begin(), named_twins_.end());
  if (std::ranges::none_of(ranges(), &Reached::stores_pointers))
    return;

  std::set<const Block *> surely_named;
  for (const Reached &range : ranges()) {
    if (range.route == Route::device_pointer)
      surely_named.insert(range.block);
  }
  for (const Reached &range : ranges()) {
    if ((range.route == Route::host_pointer ||
         (range.route == Route::handle && !surely_named.contains(range.block))) &&
        range.block->is_twin_known() &&
        std::ranges::binary_search(named_twins_, range.block->twin().begin, {}, &Interval::begin))
      fail(site,
           "the kernel stores pointers, and reaches the Array behind '%s' through a device() "
           "pointer too, so it is unclear which kind they are; use one kind, and pass a table on "
           "the stack as a std::span",
           range.name);
  }
}

void Binding::commit(const Site &site, QueueState &queue) {
  if (is_at_rest()) {
    for_each_range([&](const Reach &, const Reached &range) {
      range.block->uses().add(queue.timeline, range.is_written);
    });
    return;
  }

  settle_ambiguous_words(site, reaches_);
  give_twins(site);
  collect_named_twins(site);
  for_each_range([&](const Reach &, const Reached &range) {
    range.block->is_claimed |= !range.is_stray;
    if (range.is_raw && range.block->holds_pointers() && !has_slots(range.bytes))
      range.block->untranslate(range.bytes);
  });

  untranslate_numbers(reaches_);

  for (Reach *reach : reaches_) {
    // Making room may have taken its slots off the device.
    reach->is_new |= !reach->versions_hold();
    if (!reach->slots.empty())
      copies_.add_slots(reach->slots);
  }
  for_each_range([&](Reach &own, const Reached &range) {
    if (range.stores_pointers && range.block->is_paged())
      range.block->prepare_to_store_pointers(named_twins_);
    choose_paging(own, range);
  });
  // A kept walk has the slots of its seed, whose range the direct walk found.
  for (std::size_t i = 1; i < reaches_.size(); ++i) {
    for (const Reached &range : direct_.ranges) {
      if (range.is_used && !slots_within(reaches_[i]->slots, range.bytes).empty())
        choose_paging(*reaches_[i], range);
    }
  }

  for_each_range([](const Reach &, const Reached &range) {
    if (loans::overlaps_registration(range.bytes))
      driver::synchronize_device();
  });

  // An upload can be skipped only after all else has had its turn.
  const Launch launch{site, queue.timeline, queue.uploads, named_twins_};
  is_pending_ = true;
  for (const int turn : {0, 1, 2}) {
    for_each_range([&](const Reach &, const Reached &range) {
      if (turn == int{range.is_written} + int{range.is_overwritten})
        range.block->acquire(range, launch, copies_);
    });
  }
  copies_.send(launch);
  for (std::size_t i = 1; i < reaches_.size(); ++i)
    reaches_[i]->note_versions();
}

bool Binding::finish(const Site &site, QueueState &queue) {
  const Launch launch{site, queue.timeline, queue.uploads, named_twins_};
  is_pending_ = false;
  for_each_range([&](const Reach &, const Reached &range) {
    range.block->release(range, launch);
    if (!range.stores_pointers)
      return;
    copies_.note_stored_pointers();
    if (range.block->is_paged())
      range.block->note_stored_pointers(launch);
  });
  if (!copies_.is_written())
    return false;
  for (const Reached &range : direct_.ranges) {
    if (const auto block = range.is_written && range.owner == 0
                               ? small_blocks::find(range.bytes.begin)
                               : std::nullopt;
        block && block->size() > small_blocks::max_short_bytes)
      large_blocks::promote_size(block->size());
  }
  copies_.receive(queue.timeline, site, named_twins_);
  settle_ownership(reaches_);
  return true;
}

void Binding::clear() {
  if (std::exchange(is_pending_, false))
    for_each_range([](const Reach &, const Reached &range) { range.block->abandon(range); });
  for (Reach *reach : reaches_)
    reach->wrapped.clear();
  reaches_.clear();
  direct_.clear();
  seeds_.clear();
  argument_slots_.clear();
  shifts_.clear();
  watched_.clear();
  named_twins_.clear();
  translated_.clear();
  copies_.clear();
}

bool Binding::are_separate(std::optional<Footprint::Role> role) const {
  // A reducer's result is stored after every iteration has ended.
  const auto conflicts = [](const auto &own, const auto &other) {
    return &own != &other && other.role != Footprint::Role::result &&
           (own.is_written || other.is_written);
  };
  bool overwrites_copy = false;
  for (const Interval original : role ? std::span<const Interval>() : watched_)
    for_each_range([&](const Reach &, const Reached &range) {
      overwrites_copy |= range.is_written && range.role != Footprint::Role::result &&
                         range.bytes.overlaps(original);
    });
  if (overwrites_copy)
    return false;
  // A kept walk is too long to compare with itself, and has joined its neighbouring ranges.
  for (std::size_t i = 1; !role && i < reaches_.size(); ++i) {
    const Reach &own = *reaches_[i];
    const bool has_shared_walk = seeds_.size() >= reaches_.size();
    if (std::ranges::any_of(own.foreign, &Reach::Foreign::is_written) ||
        ((!own.is_table || has_shared_walk) &&
         std::ranges::any_of(own.ranges, &Reached::is_written)) ||
        std::any_of(reaches_.begin() + 1, reaches_.end(),
                    [&](const Reach *other) { return other != &own && own.writes_into(*other); }))
      return false;
  }
  for (const Reached &own : direct_.ranges) {
    bool meets = false;
    if (role.value_or(own.role) == own.role && own.is_used)
      for_each_range([&](const Reach &, const Reached &other) {
        meets |= conflicts(own, other) && own.bytes.overlaps(other.bytes);
      });
    if (meets)
      return false;
  }
  for (const Reach::Foreign &own : direct_.foreign) {
    for (const Reach *reach : reaches_) {
      if (role.value_or(own.role) == own.role &&
          std::ranges::any_of(reach->foreign, [&](const Reach::Foreign &other) {
            return conflicts(own, other) &&
                   (own.bytes.empty() || other.bytes.empty() || own.bytes.overlaps(other.bytes));
          }))
        return false;
    }
  }
  return true;
}

bool Binding::uses_host_in_place() const {
  return std::ranges::any_of(reaches_, &Reach::uses_host_in_place);
}

bool Binding::uses_foreign_memory() const {
  return std::ranges::any_of(reaches_, [](const Reach *reach) { return !reach->foreign.empty(); });
}

} // namespace weft::detail
