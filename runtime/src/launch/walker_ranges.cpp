// The ranges of memory that a walk lists for what it reaches.
#include "coherence/block_table.hpp"
#include "heap/arena.hpp"
#include "launch/stored_arrays.hpp"
#include "launch/walker.hpp"

namespace weft::detail {
namespace {

Reached range_for(const char *name, const Footprint &elements, Interval bytes) {
  Reached range{{bytes, name, elements.written, elements.overwritten}, elements.role};
  range.is_raw = elements.raw;
  return range;
}

} // namespace

void Walker::add_range(const Location &place, Reached range) {
  if (!place.is_foreign()) {
    range.owner = place.extent.kind == Extent::Kind::large_block ? place.extent.bytes.begin : 0;
    range.is_static = !range.is_loose && (place.extent.kind == Extent::Kind::variable ||
                                          place.extent.kind == Extent::Kind::segment);
    range.is_used &= !range.bytes.empty();
    range.route = place.route;
    reach_.ranges.push_back(range);
    return;
  }
  blocks::unmap({place.at, place.at + 1});
  if (!range.is_used)
    return;
  reach_.is_reusable = false;
  reach_.uses_host_in_place |= place.memory == Location::Memory::both;
  reach_.foreign.push_back({range.bytes, range.is_written, range.role});
  for (FoundStorage &storage :
       storage_registry::find_wrapped(range.bytes.begin, range.bytes.size())) {
    Reached copy{{storage->block()->bytes(), range.name, range.is_written},
                 Footprint::Role::result};
    copy.block = storage->block();
    reach_.ranges.push_back(copy);
    reach_.wrapped.push_back(std::move(storage));
  }
}

void Walker::note_border(const Location &place, const Reached &range) {
  if (deferred_ != nullptr && place.extent.kind != Extent::Kind::large_block && !range.is_raw &&
      !range.bytes.empty())
    reach_.borders.push_back(range.bytes);
}

Reached Walker::claim_elements(const Location &place, const char *name, const Footprint &elements) {
  const Reached range = range_for(name, elements, {place.at, place.at + elements.bytes});
  note_border(place, range);
  if (!range.is_raw && !place.is_foreign())
    reach_.claims.numbers.add({range.bytes, name});
  return range;
}

void Walker::add_elements(const char *name, const Footprint &elements) {
  if (elements.bytes == 0)
    return;
  const Location place = locate(address(elements.first));
  add_range(place, claim_elements(place, name, elements));
}

void Walker::add_pointer(const char *name, const Footprint &target) {
  if (target.first == nullptr)
    return;
  const Location place = routed(look_up(address(target.first)), Trust::sure);
  Reached range = range_for(name, target, {place.at, place.at});
  range.is_overwritten = false;
  if (place.is_foreign())
    add_range(place, range);
  else if (const Location found = add_extents(place, target.bytes, range, Trust::sure);
           place.at < found.extent.bytes.end)
    (range.is_raw ? reach_.claims.possible_numbers : reach_.claims.numbers)
        .add({{place.at, found.extent.bytes.end}, name, true, target.bytes >= sizeof(Address)});
}

void Walker::add_counted(const char *name, const Footprint &elements) {
  if (elements.bytes == 0)
    return;
  const Location place = routed(locate(address(elements.first)), Trust::sure);
  Reached range = claim_elements(place, name, elements);
  range.is_loose = place.extent.kind == Extent::Kind::none;
  if (place.extent.kind == Extent::Kind::large_block)
    range.bytes = range.bytes & place.extent.bytes;
  add_range(place, range);
}

Location Walker::add_extents(Location place, std::size_t size, Reached range, Trust trust) {
  range.is_stray = trust == Trust::stray;
  const auto add = [&](const Location &part) {
    reach_.is_reusable &= part.extent.kind != Extent::Kind::stack;
    range.bytes = part.extent.bytes;
    range.is_loose = !part.extent.is_one_object();
    add_range(part, range);
  };
  const Address second = place.at + size;
  const Extent own = place.extent;
  const bool is_static = own.kind == Extent::Kind::variable || own.kind == Extent::Kind::segment;
  const bool is_within = own.kind != Extent::Kind::none && place.at <= own.bytes.end;
  if (is_within)
    add(place);
  if (arena::contains(place.at) || (second <= own.bytes.end && !is_static)) {
    if (!is_within)
      check_reachable(range.name, place.at, trust);
    return place;
  }

  // Subscripts may start at 1, and so in whatever comes next.
  const Location next = look_up(second);
  const bool starts_next = next.extent.bytes.begin == second ||
                           (next.extent.kind == Extent::Kind::segment && second >= own.bytes.end);
  if (next.extent.kind == Extent::Kind::none || !starts_next) {
    if (!is_within)
      check_reachable(range.name, place.at, trust);
    // Where two variables meet, the one that starts there can still be resident.
    else if (next.extent.kind == Extent::Kind::variable && next.extent.bytes.begin == place.at &&
             next.extent != own)
      add(next);
    return place;
  }
  add(next);
  Reached room{{{place.at, second}, range.name}};
  room.is_used = false;
  add_range(next, room);
  if (is_within)
    place.extent = {Extent::Kind::segment, own.bytes | next.extent.bytes};
  else
    place.extent = next.extent;
  return place;
}

} // namespace weft::detail
