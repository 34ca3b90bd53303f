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

/// Whether other data that starts at `at` lies outside the array that holds `object`. Anywhere but
/// in a pointer's place, it may be a member of an entry.
bool is_border(Address at, Address object, const UsePlan &plan) {
  const std::size_t size = plan.layout->bytes;
  const std::size_t offset =
      at >= object ? (at - object) % size : size - 1 - (object - 1 - at) % size;
  return !slots_within(plan.slots, Interval{offset, offset + 1}.rounded_out(sizeof(Address)))
              .empty();
}

/// Calls `visit` with each pointer in `object` that leads to another type, and with that type.
template <class Visit> void for_each_target(Address object, const UsePlan &plan, Visit visit) {
  for (const UsePlan::Edge &edge : plan.edges) {
    if (edge.layout->slots > 0 && edge.target->layout != plan.layout)
      visit(load_word(object + edge.offset + edge.layout->first_slot), *edge.target->layout);
  }
}

/// The part of `room` that the targets of `run` leave for its array. Characters may be the array's
/// own bytes, and a pointer for subscripts from 1 may lie in its last entry.
Interval between_targets(Interval room, Interval run, const UsePlan &plan) {
  const std::size_t size = plan.layout->bytes;
  for (Address object = run.begin; object < run.end; object += size) {
    for_each_target(object, plan, [&](Address target, const TypeLayout &layout) {
      if (layout.bytes == 1 || !room.contains(target) || !is_border(target, object, plan))
        return;
      if (target < run.begin)
        room.begin = target;
      else if (target + size >= run.end)
        room.end = std::min(room.end, target + size);
    });
  }
  return room;
}

/// The part of `room` around the object `at` that holds none of the numbers that the kernel gets.
Interval between_numbers(Interval room, Address at, const UsePlan &plan,
                         std::span<const Interval> numbers) {
  for (const Interval bytes : numbers) {
    if (!room.contains(bytes.begin) || !is_border(bytes.begin, at, plan))
      continue;
    if (bytes.begin > at)
      room.end = bytes.begin;
    else if (bytes.end <= at)
      room.begin = bytes.end;
  }
  return objects_in(room, at, plan.layout->bytes);
}

} // namespace

void Walker::add_table(const Location &place, Index shift, const UsePlan::Edge &edge, Trust trust) {
  const UsePlan &plan = *edge.target;
  const std::size_t size = plan.layout->bytes;
  const Interval all = objects_in(place.extent.bytes, place.at, size);
  if (const Block *const block = blocks::find_whole(place.extent.bytes.begin);
      block != nullptr && block->kind() == Block::Kind::array && trust < Trust::guessed &&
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
  else if (deferred_ != nullptr && entries.empty())
    reach_.open_tables.push_back({place, &plan, trust});
  else
    add_run(place, plan, trust, entries);
}

Interval Walker::add_run(const Location &place, const UsePlan &plan, Trust trust,
                         Interval entries) {
  const std::size_t size = plan.layout->bytes;
  Interval room = objects_in(place.extent.bytes, place.at, size);
  if (entries.empty())
    room = between_numbers(room, place.at, plan, reach_.numbers);
  else if (!place.extent.is_one_object())
    room = entries;
  if (room.empty())
    return {};
  // Any of them may get its first pointers from the kernel, and hold nonsense until then.
  if (plan.stores_pointers && is_first({Step::Kind::slots, room.begin, &plan, room.size()})) {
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
  if (plan.layout->kind == TypeLayout::Kind::pointer && place.extent.is_one_object()) {
    for_each_target(start, plan, [&](Address row, const TypeLayout &layout) {
      if (layout.bytes > 1 && row >= start + size && row < end)
        end = start + ((row - start) / size + 1) * size;
    });
  }

  const bool is_array = place.extent.is_one_object() && trust < Trust::guessed;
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
    for_each_target(std::exchange(run.end, run.end + size), plan,
                    [&](Address target, const TypeLayout &) {
                      if (target >= run.end)
                        other_data = std::min(other_data, target);
                    });
  }
  while (run.begin > room.begin && joins(run.begin - size))
    run.begin -= size;
  add_objects(place, run, plan, is_array ? Trust::doubtful : std::max(trust, Trust::guessed));

  Interval searched = run;
  if (const Interval all{room.begin, end}; entries.empty() ? run != all : !run.contains(entries)) {
    if (const Interval wanted = objects_in(
            entries.empty() ? enclosure_of(place, plan, trust, run) & all : entries, start, size);
        !wanted.empty())
      searched = run | wanted;
  }
  if (entries.empty()) {
    check_integers(searched, start, plan);
    if (place.extent.kind == Extent::Kind::mappings)
      trust = Trust::stray;
  }
  // The direct walk would otherwise search a frame once for each pointer into it.
  if (searched != run &&
      done_.insert({Step::Kind::outliers, searched.begin, &plan, searched.size()}).second) {
    add_outliers(place, plan, trust, {searched.begin, run.begin});
    add_outliers(place, plan, trust, {run.end, searched.end});
  }
  if (runs != nullptr)
    runs->emplace(searched.end, searched.begin);
  return searched;
}

Interval Walker::enclosure_of(const Location &place, const UsePlan &plan, Trust trust,
                              Interval run) {
  const std::size_t size = plan.layout->bytes;
  // One guess must not lead to ever more, through the data of every library.
  if (trust >= Trust::guessed && std::ranges::any_of(plan.edges, [](const UsePlan::Edge &edge) {
        return !edge.target->edges.empty();
      }))
    return {};
  Interval room = place.extent.bytes;
  if (place.extent.kind == Extent::Kind::stack)
    return frames_.around({place.at, place.at + size});
  // The pointer may end one variable and start the next.
  if (place.extent.kind == Extent::Kind::segment && run.begin >= place.at)
    room = find_extent(place.at + size + 1).bytes;
  if (place.extent.kind == Extent::Kind::mappings) {
    for (const Address start : {place.at, place.at + size, run.begin}) {
      if (const Interval allocation = foreign_allocation_at(start, room);
          allocation.contains(std::max(start, place.at)))
        return allocation;
    }
  }
  if (trust >= Trust::guessed && !place.extent.is_one_object() &&
      !find_extent(place.at + size + 1).is_one_object())
    return {};
  // To read a large array of numbers would bring it back from the device.
  return room.size() < large_blocks::min_bytes ? room : between_targets(room, run, plan);
}

void Walker::check_integers(Interval searched, Address start, const UsePlan &plan) const {
  for (const auto [first, name] : reach_.integer_pointers) {
    // One of the two may lie beside their array.
    const auto is_address = [&](Address at) {
      return searched.contains(at) && is_border(at, start, plan) && is_live(load_word(at));
    };
    if (is_address(first) && is_address(first + sizeof(Address)))
      fail(site_,
           "cannot tell the addresses in '%s' from the pointers of '%s' beside them; pass either "
           "as a std::span",
           name, plan.name.c_str());
  }
}

void Walker::add_open_tables() {
  while (!reach_.open_tables.empty()) {
    const auto [place, plan, trust] = reach_.open_tables.back();
    reach_.open_tables.pop_back();
    if (done_.insert({Step::Kind::run, place.at, plan}).second)
      add_run(place, *plan, trust, {});
  }
}

void Walker::add_outliers(const Location &place, const UsePlan &plan, Trust trust,
                          Interval candidates) {
  // Mappings may have pages that cannot be read.
  std::vector<char> copy(place.extent.kind == Extent::Kind::mappings ? candidates.size() : 0);
  if (!copy.empty())
    read_loosely(copy.data(), candidates);
  const Address shift = copy.empty() ? 0 : address(copy.data()) - candidates.begin;
  // One look at the memory map saves a system call for each number.
  const bool is_long = candidates.size() > large_blocks::min_bytes;
  const auto holds_pointer = [&](Address object) {
    return std::ranges::any_of(plan.slots, [&](Slot slot) {
      const Address value = load_word(object + shift + slot.at());
      return may_be_address(value) && (!is_long || mappings_.is_near_any(value)) &&
             is_pointer(value);
    });
  };

  const std::size_t size = plan.layout->bytes;
  for (Interval found{candidates.begin, candidates.begin}; found.begin < candidates.end;
       found.begin = found.end += size) {
    while (found.end < candidates.end && holds_pointer(found.end))
      found.end += size;
    if (!found.empty())
      add_objects(place, found, plan, std::max(trust, Trust::guessed));
  }
}

} // namespace weft::detail
