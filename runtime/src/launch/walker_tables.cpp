// Finds the objects that a raw pointer leads to, when they hold pointers of their own.
#include "coherence/block_table.hpp"
#include "heap/arena.hpp"
#include "heap/large_blocks.hpp"
#include "launch/walker.hpp"

namespace weft::detail {
namespace {

/// The places in `bytes` that a subscript of the pointer `at` can name.
Interval objects_in(Interval bytes, Address at, std::size_t size) {
  const Address first = at < bytes.begin ? at + (bytes.begin - at + size - 1) / size * size
                                         : bytes.begin + (at - bytes.begin) % size;
  return {first, first + Interval{first, bytes.end}.size() / size * size};
}

/// Rules out most numbers without a lookup. Linux maps nothing higher unless it is asked to.
bool may_be_address(Address value) { return value >= page_bytes() && value >> 48U == 0; }

bool is_live(Address value) {
  if (!may_be_address(value))
    return false;
  const Location place = locate(value);
  return place.is_foreign() || place.extent.kind != Extent::Kind::none;
}

/// For subscripts from 1, a pointer may lie just before a mapping.
bool is_pointer(Address value) {
  return may_be_address(value) && (is_live(value) || arena::contains(value) || is_mapped(value) ||
                                   is_mapped(value + page_bytes()));
}

/// One pointer that the kernel follows makes sense, or else none is nonsense.
bool is_plausible(Address object, const UsePlan &plan) {
  return std::ranges::any_of(
             plan.edges,
             [&](const UsePlan::Edge &edge) {
               return edge.layout->slots > 0 &&
                      is_live(load_word(object + edge.offset + edge.layout->first_slot));
             }) ||
         std::ranges::all_of(plan.slots, [&](Slot slot) {
           const Address value = load_word(object + slot.at());
           return value == 0 || is_pointer(value);
         });
}

bool holds_pointer(Address object, const UsePlan &plan) {
  return std::ranges::any_of(plan.slots,
                             [&](Slot slot) { return is_pointer(load_word(object + slot.at())); });
}

/// The part of `room` around `run` in which no other data is known to start.
Interval up_to_numbers(Interval room, Interval run, const UsePlan &plan,
                       std::span<const Address> numbers) {
  for (const Address at : numbers) {
    // Anywhere but in a pointer's place, the number may be a member of an entry.
    const std::size_t offset = (at - room.begin) % plan.layout->bytes;
    if (slots_within(plan.slots, Interval{offset, offset + 1}.rounded_out(sizeof(Address))).empty())
      continue;
    if (run.end <= at && at < room.end)
      room.end = at;
    else if (room.begin <= at && at < run.begin)
      room.begin = run.begin;
  }
  return room;
}

} // namespace

void Walker::add_table(const Location &place, Index shift, const UsePlan::Edge &edge, Trust trust) {
  const UsePlan &plan = *edge.target;
  const std::size_t size = plan.layout->bytes;
  const Interval all = objects_in(place.extent.bytes, place.at, size);
  if (const Block *const block = blocks::find_whole(place.extent.bytes.begin);
      block != nullptr && block->kind() == Block::Kind::array && trust != Trust::guessed &&
      all.begin == block->bytes().begin)
    return add_objects(place, all, plan, Trust::doubtful);

  Interval entries;
  if (const Use *const use = use_of(edge); use != nullptr && use->entries.count > 0) {
    const auto address_of = [&](Index subscript) {
      const Index zero =
          (static_cast<Index>(place.at - all.begin) - shift) / static_cast<Index>(size);
      return all.begin +
             size * std::clamp<Index>(zero + subscript, 0, static_cast<Index>(all.size() / size));
    };
    entries = {address_of(use->entries.first), address_of(use->entries.first + use->entries.count)};
  }
  if (deferred_ != nullptr && place.extent.kind == Extent::Kind::large_block)
    deferred_->push_back({place.at, Seed::unknown_count, &plan, trust, entries});
  else
    add_run(place, plan, trust, entries);
}

Interval Walker::add_run(const Location &place, const UsePlan &plan, Trust trust,
                         Interval entries) {
  const std::size_t size = plan.layout->bytes;
  Interval room = objects_in(place.extent.bytes, place.at, size);
  if (room.empty())
    return {};
  // Any of them may get its first pointers from the kernel, and hold nonsense until then.
  if (plan.stores_pointers && is_first({Step::Kind::slots, room.begin, &plan})) {
    for (Address object = room.begin; object < room.end; object += size)
      for (const Slot slot : plan.slots)
        reach_.slots.push_back(slot + object);
  }

  const Address start = std::clamp(place.at, room.begin, room.end - size);
  std::map<Address, Address> *const runs =
      deferred_ == nullptr ? &runs_[{&plan, room.begin}] : nullptr;
  if (runs != nullptr) {
    const auto next = runs->upper_bound(start);
    if (next != runs->end() && next->second <= start)
      return {};
    room = room & Interval{next != runs->begin() ? std::prev(next)->first : room.begin,
                           next != runs->end() ? next->second : room.end};
  }

  // A matrix's row pointers may share an allocation with its rows, which then end them.
  Address end = room.end;
  if (const Address row = load_word(start); plan.layout->kind == TypeLayout::Kind::pointer &&
                                            place.extent.is_one_object() && row >= start + size &&
                                            row < end)
    end = start + ((row - start) / size + 1) * size;

  const bool is_array = place.extent.is_one_object() && trust != Trust::guessed;
  Address other_data = end;
  const auto joins = [&](Address object) {
    if (is_plausible(object, plan))
      return true;
    // The run could grow without any of its own words changing.
    reach_.is_reusable &= place.extent.kind == Extent::Kind::large_block;
    return false;
  };
  Interval run{start, start};
  while (run.end < end && (run.empty() || (is_array && run.end < other_data) || joins(run.end))) {
    const Address object = std::exchange(run.end, run.end + size);
    for (const UsePlan::Edge &edge : plan.edges) {
      if (edge.layout->slots == 0 || edge.target->layout == plan.layout)
        continue;
      if (const Address target = load_word(object + edge.offset + edge.layout->first_slot);
          target >= run.end)
        other_data = std::min(other_data, target);
    }
  }
  while (run.begin > room.begin && joins(run.begin - size))
    run.begin -= size;
  add_objects(place, run, plan, is_array ? Trust::doubtful : Trust::guessed);

  Interval searched = run;
  if (const Interval all{room.begin, end}; entries.empty() ? run != all : !run.contains(entries)) {
    const Interval wanted = objects_in(
        entries.empty() ? enclosure_of(place, plan, run, other_data) & all : entries, start, size);
    if (!wanted.empty()) {
      searched = run | wanted;
      reach_.searches.push_back({place, &plan, run, searched, entries.empty()});
    }
  }
  if (runs != nullptr)
    runs->emplace(searched.end, searched.begin);
  return searched;
}

Interval Walker::enclosure_of(const Location &place, const UsePlan &plan, Interval run,
                              Address other_data) {
  const std::size_t size = plan.layout->bytes;
  Extent extent = place.extent;
  if (extent.kind == Extent::Kind::stack)
    return frames_.around({place.at, place.at + size});
  // The pointer may end one variable and start the next.
  if (extent.kind == Extent::Kind::segment)
    extent = find_extent(place.at + size + 1);
  if (!extent.is_one_object())
    return {};
  if (extent.bytes.size() < large_blocks::min_bytes)
    return extent.bytes;

  // To read a large array of numbers would bring it back from the device.
  const Interval rest{run.begin, std::min({extent.bytes.end, place.extent.bytes.end, other_data})};
  const Address sample_end = std::min(rest.end, run.end + large_blocks::min_bytes);
  for (Address object = rest.begin; object + size <= sample_end; object += size) {
    if (holds_pointer(object, plan))
      return rest;
  }
  return {};
}

void Walker::search_tables() {
  while (!reach_.searches.empty()) {
    auto [place, plan, run, room, is_guess] = reach_.searches.back();
    reach_.searches.pop_back();
    if (is_guess)
      room = up_to_numbers(room, run, *plan, reach_.numbers);
    // The direct walk would otherwise search a frame once for each pointer into it.
    if (done_.insert({Step::Kind::outliers, room.begin, plan, room.size()}).second) {
      add_outliers(place, *plan, {room.begin, run.begin});
      add_outliers(place, *plan, objects_in({run.end, room.end}, run.end, plan->layout->bytes));
    }
  }
}

void Walker::add_outliers(const Location &place, const UsePlan &plan, Interval candidates) {
  const std::size_t size = plan.layout->bytes;
  for (Interval found{candidates.begin, candidates.begin}; found.begin < candidates.end;
       found.begin = found.end += size) {
    while (found.end < candidates.end && holds_pointer(found.end, plan))
      found.end += size;
    if (!found.empty())
      add_objects(place, found, plan, Trust::guessed);
  }
}

} // namespace weft::detail
