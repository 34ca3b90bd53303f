// Finds the objects that a raw pointer leads to, when they hold pointers of their own.
#include "coherence/block_table.hpp"
#include "heap/large_blocks.hpp"
#include "launch/plausibility.hpp"
#include "launch/walker.hpp"

namespace weft::detail {
namespace {

using Side = Guess::Side;

/// The places in `bytes` that a subscript of the pointer `at` can name.
Interval objects_in(Interval bytes, Address at, std::size_t size) {
  const Address first = at < bytes.begin ? at + (bytes.begin - at + size - 1) / size * size
                                         : bytes.begin + (at - bytes.begin) % size;
  return {first, first + Interval{first, bytes.end}.size() / size * size};
}

/// Otherwise the search ends where the table's targets seem to start, though a stale entry may say
/// so: to read a large array of numbers would bring it back from the device.
bool is_searched_whole(Interval room, const UsePlan &plan) {
  constexpr std::size_t max_bytes = std::size_t{256} << 10;
  return room.size() <= max_bytes || plan.may_be_compared;
}

/// Calls `visit` with each pointer in `object` that leads to another type, and with that type.
template <class Visit> void for_each_target(Address object, const UsePlan &plan, Visit visit) {
  for (const UsePlan::Edge &edge : plan.edges) {
    if (edge.layout->slots > 0 && edge.target->layout != plan.layout)
      visit(load_word(object + edge.offset + edge.layout->first_slot), *edge.target->layout);
  }
}

/// A table of rows seems to end where a row starts, but the entry that says so may be stale. It
/// goes on for as long as more pointers follow closely.
Address past_near_entries(Address end, const Guess &table, Interval room) {
  constexpr std::size_t longest_gap = 64;
  const UsePlan &plan = *table.plan;
  const std::size_t size = plan.layout->bytes;
  if (!table.is_open || plan.layout->kind != TypeLayout::Kind::pointer ||
      (!plan.edges.empty() && !plan.edges[0].target->slots.empty()))
    return end;
  for (Address at = end; at < std::min(room.end, end + longest_gap * size); at += size)
    end = holds_pointer(at, plan) ? at + size : end;
  return end;
}

/// A matrix's row pointers may share an allocation with its rows, which then end them.
Address start_of_rows(Address entry, const Guess &table, Interval room) {
  const UsePlan &plan = *table.plan;
  const std::size_t size = plan.layout->bytes;
  if (plan.layout->kind != TypeLayout::Kind::pointer || !room.contains(entry) || plan.edges.empty())
    return room.end;
  const UsePlan &rows = *plan.edges[0].target;
  const Address row = load_word(entry + plan.layout->first_slot);
  if (rows.layout == plan.layout || rows.layout->bytes == 1 || row < entry + size ||
      row >= room.end)
    return room.end;
  // For subscripts from 1, the pointer to the first row may lie in the last entry.
  return past_near_entries(entry + ((row - entry) / size + 1) * size, table, room);
}

/// Whether these entries and rows of about one length fill an allocation.
bool is_one_matrix(Interval entries, const UsePlan &plan, Interval allocation) {
  constexpr std::size_t slack = 256;
  const std::size_t size = plan.layout->bytes;
  if (entries.begin - allocation.begin > slack || entries.end >= allocation.end)
    return false;
  Address last = entries.end;
  for (Address at = entries.begin; at < entries.end; at += size) {
    const Address row = load_word(at + plan.layout->first_slot);
    last = allocation.contains(row) ? std::max(last, row) : last;
  }
  const std::size_t mean = (last - entries.end) / std::max<std::size_t>(entries.size() / size, 1);
  return allocation.end - last <= 3 * mean + slack;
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

Extent Walker::narrow_to_local(const Location &place, const UsePlan &plan, Trust trust,
                               Entries named) {
  const std::size_t size = plan.layout->bytes;
  const Interval local = find_local_table({place.at, place.at + size});
  const Address first = place.at + named.first * size;
  if (local.empty() || (named.count > 0 && !local.overlaps({first, first + named.count * size})))
    return place.extent;
  // Numbers that start in the variable are members of it.
  reach_.claims.origins.push_back(local.begin - 1);
  reach_.claims.sure_origins.push_back(local.begin - 1);

  // The pointer may also end a table that nobody has declared. Other words there do no harm if
  // they only lead to numbers, and those cannot be addresses.
  if (named.count == 0 && local.begin == place.at &&
      std::ranges::all_of(plan.edges, [](const UsePlan::Edge &edge) {
        return edge.target->slots.empty() && edge.target->layout->likeness != Likeness::by_design;
      })) {
    Interval run{place.at, place.at};
    while (run.begin - size >= place.extent.bytes.begin && holds_pointer(run.begin - size, plan))
      run.begin -= size;
    note_guess(place, {{}, &plan, place.at, trust, true}, run, Side::apart);
    if (!run.empty())
      add_objects(place, run, plan, std::max(trust, Trust::outlying));
  }
  return {Extent::Kind::local, local};
}

void Walker::add_table(Location place, Index shift, const UsePlan::Edge &edge, Trust trust) {
  const UsePlan &plan = *edge.target;
  const std::size_t size = plan.layout->bytes;
  const Use *const use = use_of(edge);
  const Entries named = use != nullptr ? use->entries : Entries{};
  if (place.extent.kind >= Extent::Kind::stack && shift == 0)
    place.extent = narrow_to_local(place, plan, trust, named);
  if (!note_origin(place, plan, trust)) {
    Location second = place;
    second.at += size;
    note_origin(second, plan, trust);
  }
  const Interval all = objects_in(place.extent.bytes, place.at, size);
  if (const Block *const block = blocks::find_whole(place.extent.bytes.begin);
      block != nullptr && block->kind() == Block::Kind::array && trust < Trust::guessed &&
      all.begin == block->bytes().begin)
    return add_objects(place, all, plan, Trust::doubtful);

  Interval entries;
  if (named.count > 0) {
    const auto address_of = [&](Index subscript) {
      const Index zero =
          (static_cast<Index>(place.at - all.begin) - shift) / static_cast<Index>(size);
      return all.begin +
             size * std::clamp<Index>(zero + subscript, 0, static_cast<Index>(all.size() / size));
    };
    entries = {address_of(named.first), address_of(named.first + named.count)};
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
  const Interval all = objects_in(place.extent.bytes, place.at, size);
  const bool is_open = entries.empty();
  const Guess table{is_open ? between_numbers(all, place.at, plan, reach_.borders) : entries & all,
                    &plan, place.at, trust, is_open};
  const Interval named = table.bytes;
  if (named.empty())
    return {};
  // Any of them may get its first pointers from the kernel, and hold nonsense until then.
  if (plan.stores_pointers && is_first({Step::Kind::slots, named.begin, &plan, named.size()})) {
    for (Address object = named.begin; object < named.end; object += size)
      for (const Slot slot : plan.slots)
        reach_.slots.push_back(slot + object);
    note_guess(place, table, named, is_open ? Side::apart : Side::ahead);
  }

  Address start = std::clamp(place.at, named.begin, named.end - size);
  if (deferred_ != nullptr) {
    // A small table on its own is taken whole, so that other subscripts need no new walk or upload.
    const bool is_alone = !is_open && place.extent.is_one_object() && place.at == all.begin &&
                          start_of_rows(place.at, table, all) == all.end;
    return search_from(start, place, table, is_alone ? all : named);
  }
  std::map<Address, Address> &runs = runs_[{&plan, named.begin}];
  auto next = runs.upper_bound(start);
  Interval room{next != runs.begin() ? std::prev(next)->first : named.begin, named.end};
  Address first = UINTPTR_MAX;
  // A stale pointer may have ended an earlier search in the middle of this table.
  for (; next != runs.end() && next->second <= start; next = runs.erase(next)) {
    first = next->second = std::min(first, next->second);
    room.begin = start = next->first;
    if (start >= named.end || !holds_pointer(start, plan) || !is_plausible(start - size, plan))
      return {};
  }
  room.end = next != runs.end() ? next->second : room.end;
  const Interval searched = search_from(start, place, table, named & room);
  runs.emplace(searched.end, std::min(first, searched.begin));
  return searched;
}

Interval Walker::search_from(Address start, const Location &place, const Guess &table,
                             Interval room) {
  const UsePlan &plan = *table.plan;
  const std::size_t size = plan.layout->bytes;
  if (place.extent.is_one_object()) {
    const Address rows = start_of_rows(start, table, room);
    if (!table.is_open || !is_searched_whole(room, plan) ||
        (!plan.may_be_compared && is_one_matrix({start, rows}, plan, place.extent.bytes)))
      room.end = rows;
  }
  const bool is_array = place.extent.is_one_object() && table.trust < Trust::guessed;
  const Interval run = run_from(start, place, table, room);
  const bool is_named = !table.is_open && place.extent.kind == Extent::Kind::mappings;
  Trust trust = std::max(table.trust, is_array || is_named          ? Trust::likely
                                      : table.trust < Trust::likely ? Trust::guessed
                                                                    : Trust::outlying);
  add_objects(place, run, plan, trust);

  Interval searched = run;
  if (!table.is_open) {
    searched = run | table.bytes;
  } else if (run != room) {
    if (const Interval wanted =
            objects_in(enclosure_of(place, plan, table.trust, run) & room, start, size);
        !wanted.empty())
      searched = run | wanted;
    trust = place.extent.kind == Extent::Kind::mappings ? Trust::stray
                                                        : std::max(trust, Trust::outlying);
  }
  // The direct walk would otherwise search a frame once for each pointer into it.
  if (searched != run && is_new({Step::Kind::outliers, searched.begin, &plan, searched.size()})) {
    add_outliers(place, table, trust, {searched.begin, run.begin});
    add_outliers(place, table, trust, {run.end, searched.end});
  }
  return searched;
}

Interval Walker::run_from(Address start, const Location &place, const Guess &table, Interval room) {
  const UsePlan &plan = *table.plan;
  const std::size_t size = plan.layout->bytes;
  const bool is_array = place.extent.is_one_object() && table.trust < Trust::guessed;
  // In an array, a pointer that is near the last one needs no lookup.
  Address near = 0;
  const auto joins = [&](Address object) {
    const Address high = plan.slots.empty() ? 0 : load_word(object + plan.slots[0].at()) >> 32U;
    if (high != 0 && high == near)
      return true;
    const bool makes_sense = is_plausible(object, plan);
    near = is_array && makes_sense ? high : near;
    return makes_sense;
  };

  Address other_data = room.end;
  Address known_end = 0;
  Address first_gap = room.end;
  Interval run{start, start};
  for (; run.end < room.end; run.end += size) {
    const bool belongs = run.empty() || (is_array && run.end < std::max(other_data, known_end));
    if (!(belongs && first_gap < run.end) && !joins(run.end)) {
      if (!belongs && is_array)
        known_end = past_near_entries(run.end, table, room);
      if (!belongs && known_end <= run.end)
        break;
      // Subscripts may start at 1.
      first_gap = run.end == place.at ? first_gap : std::min(first_gap, run.end);
    }
    for_each_target(run.end, plan, [&](Address target, const TypeLayout &) {
      if (target >= run.end + size)
        other_data = std::min(other_data, target);
    });
  }
  while (run.begin > room.begin && joins(run.begin - size))
    run.begin -= size;
  // The run could grow without any of its own words changing.
  reach_.is_reusable &= run == room || place.extent.kind == Extent::Kind::large_block;

  const Interval unbroken = Interval{run.begin, std::min(first_gap, run.end)} & table.bytes;
  const Address origin = std::clamp(place.at, unbroken.begin, unbroken.end);
  note_guess(place, table, {run.begin, unbroken.begin}, Side::apart);
  note_guess(place, table, {unbroken.begin, origin}, Side::behind);
  note_guess(place, table, {origin, unbroken.end}, Side::ahead);
  note_guess(place, table, {unbroken.end, run.end}, Side::apart);
  return run;
}

Interval Walker::enclosure_of(const Location &place, const UsePlan &plan, Trust trust,
                              Interval run) {
  const std::size_t size = plan.layout->bytes;
  // One guess must not lead to ever more, through the data of every library. A kernel that follows
  // a missed entry stops, unless it can reach the host's memory.
  const auto stop_short = [&] {
    reach_.uses_host_in_place = true;
    return Interval{};
  };
  const bool is_guess = trust >= Trust::guessed;
  const bool must_be_whole =
      plan.is_compared && (trust == Trust::guessed || (is_guess && place.extent.is_one_object()));
  if (is_guess && !must_be_whole && std::ranges::any_of(plan.edges, [](const UsePlan::Edge &edge) {
        return !edge.target->edges.empty();
      }))
    return stop_short();
  const Interval room = place.extent.bytes;
  if (place.extent.kind == Extent::Kind::stack)
    return frames_.around({place.at, place.at + size});
  if (place.extent.kind == Extent::Kind::mappings) {
    for (const Address start : {place.at, place.at + size, run.begin}) {
      if (const Interval allocation = foreign_allocation_at(start, room);
          allocation.contains(std::max(start, place.at)))
        return allocation;
    }
  }
  // The pointer may end one variable and start the next, and the room then has both.
  if (is_guess && !place.extent.is_one_object() &&
      !find_extent(place.at + size + 1).is_one_object()) {
    if (must_be_whole)
      fail(site_,
           "cannot tell where the tables that '%s' leads to end, and the kernel compares their "
           "pointers; pass them as std::spans",
           plan.name.c_str());
    return stop_short();
  }
  return is_searched_whole(room, plan) ? room : between_targets(room, run, plan);
}

void Walker::add_open_tables() {
  while (!reach_.open_tables.empty()) {
    const auto [place, plan, trust] = reach_.open_tables.back();
    reach_.open_tables.pop_back();
    if (is_new({Step::Kind::run, place.at, plan}))
      add_run(place, *plan, trust, {});
  }
}

void Walker::add_outliers(const Location &place, const Guess &table, Trust trust,
                          Interval candidates) {
  const UsePlan &plan = *table.plan;
  // Mappings may have pages that cannot be read.
  std::vector<char> copy(place.extent.kind == Extent::Kind::mappings ? candidates.size() : 0);
  if (!copy.empty())
    read_loosely(copy.data(), candidates);
  const Address shift = copy.empty() ? 0 : address(copy.data()) - candidates.begin;
  // One look at the memory map saves a system call for each number.
  const bool is_long = candidates.size() > large_blocks::min_bytes;
  const auto is_found = [&](Address object) {
    return std::ranges::any_of(plan.slots, [&](Slot slot) {
      const Address value = load_word(object + shift + slot.at());
      return may_be_address(value) && (!is_long || mappings_.is_near_any(value)) &&
             is_pointer(value);
    });
  };

  const std::size_t size = plan.layout->bytes;
  for (Interval found{candidates.begin, candidates.begin}; found.begin < candidates.end;
       found.begin = found.end += size) {
    while (found.end < candidates.end && is_found(found.end))
      found.end += size;
    if (!found.empty()) {
      note_guess(place, table, found, Side::apart);
      add_objects(place, found, plan, trust);
    }
  }
}

} // namespace weft::detail
