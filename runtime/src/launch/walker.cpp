#include "launch/walker.hpp"

#include "coherence/block_table.hpp"
#include "heap/arena.hpp"
#include "heap/mode.hpp"
#include "launch/plausibility.hpp"
#include "launch/stored_arrays.hpp"

#include <numeric>

namespace weft::detail {
namespace {

using Kind = TypeLayout::Kind;
using Memory = Location::Memory;

/// Fewer objects than this are quicker to walk than to look up.
constexpr std::size_t min_deferred_objects = 16;

bool leads_on(const UsePlan &plan) {
  return plan.is_used &&
         (!plan.slots.empty() || !plan.edges.empty() || !plan.stored_arrays.empty());
}

bool is_table(const UsePlan &plan) {
  if (plan.edges.empty())
    return plan.slots.empty() && plan.layout->bytes > 1;
  return plan.edges.size() == 1 && !plan.is_written && !plan.is_recursive &&
         is_table(*plan.edges[0].target);
}

/// For the elements of a container that has passed its checks. A guessed one may be of another
/// type.
Trust trust_within(Trust container) {
  if (container == Trust::stray)
    return container;
  return container >= Trust::likely ? Trust::doubtful : Trust::sure;
}

Reached range_for(const UsePlan &plan, Interval bytes) {
  Reached range{{bytes, plan.name.c_str(), plan.is_written}};
  range.is_used = plan.is_used;
  range.stores_pointers = plan.stores_pointers;
  range.is_raw = plan.layout->bytes == 1;
  return range;
}

} // namespace

void Walker::walk(const Seed &seed) {
  reach_.is_table = is_table(*seed.plan);
  if (seed.count == Seed::unknown_count)
    reach_.searched = add_run(look_up(seed.first), *seed.plan, seed.trust, seed.entries);
  else
    pending_.push_back(seed);
  while (!pending_.empty()) {
    const Seed next = pending_.back();
    pending_.pop_back();
    visit(next);
  }
}

void Walker::visit(const Seed &seed) {
  const UsePlan &plan = *seed.plan;
  if (deferred_ == nullptr) {
    is_in_paged_block_ = arena::contains(seed.first) && protects_pages();
    std::vector<Reach::Version> &versions = reach_.versions;
    if (is_in_paged_block_) {
      const Address block = locate(seed.first).extent.bytes.begin;
      if (versions.empty() || versions.back().block != block)
        versions.push_back({block});
      versions.back().is_followed |= !plan.edges.empty();
    }
  }
  if (reach_.slots.empty())
    reach_.slots.reserve(seed.count * plan.slots.size());
  for (std::size_t i = 0; i < seed.count; ++i) {
    const Address object = seed.first + i * plan.layout->bytes;
    for (const Slot slot : plan.slots)
      reach_.slots.push_back(slot + object);
    for (const auto &[layout, offset] : plan.stored_arrays) {
      reach_.is_reusable = false;
      reach_.array_homes.push_back({object + offset, object + offset + layout->bytes});
      const void *const handle =
          layout->handle != nullptr ? layout->handle(bytes_at(object + offset)) : nullptr;
      if (handle != nullptr && storage_registry::find(ArrayWords::at(handle).storage))
        reach_.replaceable_arrays.push_back({handle, ArrayWords::at(handle).storage});
    }
    follow_edges(object, plan, seed.trust);
  }
}

void Walker::add_argument(Address object, const UsePlan &plan, std::vector<Shift> &shifts) {
  argument_ = {object, object + plan.layout->bytes};
  shifts_ = &shifts;
  follow_edges(object, plan, Trust::sure);
}

void Walker::follow_edges(Address object, const UsePlan &plan, Trust trust) {
  for (const UsePlan::Edge &edge : plan.edges) {
    if (std::ranges::all_of(edge.guards, [&](const UsePlan::Part &guard) {
          note_words(object + guard.offset, guard.layout->bytes);
          return guard.layout->has_parts(bytes_at(object + guard.offset));
        }))
      follow(object + edge.offset, edge, trust);
  }
}

void Walker::follow(Address handle, const UsePlan::Edge &edge, Trust trust) {
  const TypeLayout &layout = *edge.layout;
  note_words(handle, layout.bytes);
  if (layout.kind == Kind::pointer || layout.kind == Kind::reference || edge.leaves_view)
    follow_pointer(handle + layout.first_slot, edge, trust);
  else if (layout.kind == Kind::sequence)
    follow_sequence(handle, edge, trust);
  else if (layout.kind == Kind::array)
    follow_array(handle, edge, trust);
  else
    find_hidden_arrays({handle, handle + layout.bytes}, *edge.target);
}

const Use *Walker::use_of(const UsePlan::Edge &edge) const {
  return edge.use && *edge.use < uses_.size() ? uses_.begin() + *edge.use : nullptr;
}

Address Walker::aim(Address slot, const UsePlan::Edge &edge) {
  const Address value = load_word(slot);
  if (value == 0 || use_of(edge) == nullptr)
    return value;
  const auto [least, greatest, is_guess] = use_of(edge)->subscripts;
  if (least <= 1 && greatest >= 0)
    return value;
  const std::size_t size = edge.target->layout->bytes;
  const Location own = look_up(value);
  if (own.extent.bytes.overlaps({own.at + least * size, own.at + (greatest + 1) * size}))
    return value;
  // Conditions may keep the kernel from the ends of the range.
  for (const Index subscript : {std::midpoint(least, greatest), least, greatest}) {
    const Address shift = subscript * size;
    const Location target = look_up(value + shift);
    if (target.is_foreign() ? own.is_foreign() : target.extent.kind == Extent::Kind::none)
      continue;
    if (target.extent.bytes.begin == target.at - shift + size)
      return value;
    if (!argument_.contains(slot) && is_guess)
      return value;
    if (!argument_.contains(slot))
      fail(site_,
           "'%s' (%p) lies outside the allocation that its subscripts reach; copy it to a local "
           "variable before the loop, or add the offset to the subscripts",
           edge.target->name.c_str(), static_cast<void *>(bytes_at(value)));
    shifts_->push_back({slot, static_cast<Index>(shift)});
    return value + shift;
  }
  return value;
}

void Walker::follow_pointer(Address slot, const UsePlan::Edge &edge, Trust trust) {
  const UsePlan &plan = *edge.target;
  Address value = aim(slot, edge);
  const auto shift = static_cast<Index>(value - load_word(slot));
  if (value == 0)
    return;
  if (edge.layout->kind == Kind::reference && trust == Trust::sure)
    return add_object(value, plan);
  value += plan.shift;
  // Row pointers lead into one allocation many times over. A table in between ends their numbers.
  if (!edge.is_single && &plan == last_plan_ && last_interior_.contains(value) &&
      (plan.layout->likeness == Likeness::none ||
       !Interval{last_interior_.begin, value}.contains(slot)))
    return;
  // An unused entry may be left from a free list, and would lead on through every library.
  if (trust >= Trust::likely && !plan.edges.empty() && is_in_c_library(value))
    return;
  const Step step{edge.is_single ? Step::Kind::one_target : Step::Kind::many_targets, value, &plan};
  if (!is_first(step))
    return;

  Location place = routed(look_up(value), trust);
  if (place.is_foreign())
    return add_objects(place, {place.at, place.at}, plan, Trust::doubtful);
  if (place.extent.kind == Extent::Kind::mappings && !may_enter(place, {slot, &edge, trust})) {
    done_.erase(step);
    return;
  }

  const Interval object{place.at, place.at + plan.layout->bytes};
  if (edge.is_single) {
    if (place.extent.kind == Extent::Kind::none) {
      // A pointer that is only moved or compared may be one before the start.
      Reached target{{{}, plan.name.c_str()}};
      target.is_used = false;
      add_extents(place, object.size(), target, trust);
    } else if (!place.extent.bytes.contains(object)) {
      check_not_constant(place.at, plan);
    } else {
      note_origin(place, plan, trust);
      note_guess(place, {{}, &plan, place.at, trust}, object, Guess::Side::ahead);
      add_objects(place, object, plan,
                  deferred_ != nullptr ? trust : std::max(trust, Trust::doubtful));
    }
    return;
  }
  check_not_constant(place.at, plan);
  const Interval extent = place.extent.bytes;
  const bool is_inside = extent.begin < object.begin && object.end < extent.end;
  if (!is_inside || is_first({Step::Kind::extent, extent.begin, &plan, 0, place.route}))
    place = add_extents(place, object.size(), range_for(plan, {}), trust);
  if (plan.slots.empty()) {
    Interval numbers{place.at, place.extent.bytes.end};
    if (const Use *const use = use_of(edge);
        use != nullptr && use->entries.count > 0 && shift == 0) {
      const Address first = place.at + use->entries.first * object.size();
      numbers = numbers & Interval{first, first + use->entries.count * object.size()};
    }
    note_numbers(place, numbers, plan, trust, true);
  }
  if (!leads_on(plan) && place.extent.kind == Extent::Kind::large_block && is_inside &&
      place.memory == Memory::host) {
    last_plan_ = &plan;
    last_interior_ = {plan.layout->likeness == Likeness::none ? extent.begin : place.at,
                      extent.end - object.size()};
  }
  if (leads_on(plan) && place.extent.kind != Extent::Kind::none)
    add_table(place, shift, edge, trust);
}

bool Walker::may_enter(const Location &place, const Pointer &pointer) {
  const Address mappings = place.extent.bytes.begin;
  if (entered_.contains(mappings))
    return true;
  if (pointer.trust >= Trust::likely && is_padded_int(place.at) &&
      mappings >> 32U != place.at >> 32U) {
    refused_[mappings].push_back(pointer);
    return false;
  }
  entered_.insert(mappings);
  for (const auto &[slot, edge, trust] : std::exchange(refused_[mappings], {}))
    follow_pointer(slot, *edge, trust);
  return true;
}

void Walker::follow_sequence(Address handle, const UsePlan::Edge &edge, Trust trust) {
  const UsePlan &plan = *edge.target;
  const Elements elements = edge.layout->elements(bytes_at(handle));
  const std::size_t size = plan.layout->bytes;
  if (elements.first == nullptr)
    return;
  if (load_word(handle + edge.layout->first_slot) != address(elements.first))
    fail(site_, "cannot find where '%s' keeps its pointer", plan.name.c_str());

  const bool is_doubtful = trust != Trust::sure;
  const Location place = routed(
      is_doubtful ? look_up(address(elements.first)) : locate(address(elements.first)), trust);
  if (is_doubtful && !place.is_foreign() &&
      (elements.count > elements.capacity || place.extent.kind == Extent::Kind::none ||
       elements.capacity > (place.extent.bytes.end - place.at) / size))
    return;
  if (elements.capacity > elements.count && place.extent.kind != Extent::Kind::large_block) {
    Reached room{{{place.at, place.at + elements.capacity * size}, plan.name.c_str()}};
    room.is_used = false;
    add_range(place, room);
  }
  const Interval bytes{place.at, place.at + elements.count * size};
  if (!is_doubtful && plan.slots.empty())
    note_border(place, range_for(plan, bytes));
  note_origin(place, plan, Trust::sure);
  add_objects(place, bytes, plan, trust_within(trust));
}

void Walker::follow_array(Address handle, const UsePlan::Edge &edge, Trust trust) {
  const UsePlan &plan = *edge.target;
  const Elements elements = edge.layout->elements(bytes_at(handle));
  if (elements.count == 0 || elements.first == nullptr)
    return;
  const Address first = address(elements.first);
  Location place = deferred_ != nullptr && trust == Trust::sure ? locate(first) : look_up(first);
  place.route = Route::handle;
  // The bytes may be those of a handle that was never constructed.
  if (!place.is_foreign() && (place.extent.is_one_object() || trust != Trust::sure) &&
      elements.count > Interval{place.at, place.extent.bytes.end}.size() / plan.layout->bytes)
    return;
  const ArrayWords words = ArrayWords::at(edge.layout->handle(bytes_at(handle)));
  if (place.memory == Memory::twin || storage_registry::find(words.storage) ||
      storage_registry::find(words.lender.address()) || words.storage == nullptr)
    add_objects(place, {place.at, place.at + elements.count * plan.layout->bytes}, plan,
                trust_within(trust));
}

void Walker::find_hidden_arrays(Interval bytes, const UsePlan &plan) {
  for (Address at = bytes.begin; at + sizeof(ArrayWords) <= bytes.end; at += alignof(void *)) {
    const FoundStorage storage = storage_registry::find(ArrayWords::at(bytes_at(at)).storage);
    if (storage == nullptr)
      continue;
    if (storage->is_host_memory())
      fail(site_, "'%s' holds an Array that wraps host memory, in a class whose members are hidden",
           plan.name.c_str());
    reach_.is_reusable = false;
    const Footprint elements{storage->data(), storage->bytes(), plan.is_written};
    if (storage->kind() == ArrayStorage::Kind::owned)
      reach_.add_owned(plan.name.c_str(), *storage->block(), elements);
    else
      add_elements(plan.name.c_str(), elements);
  }
}

void Walker::add_object(Address at, const UsePlan &plan, Footprint::Role role) {
  const Location place = locate(at + plan.shift);
  const Interval bytes{place.at, place.at + plan.layout->bytes};
  if (plan.slots.empty())
    note_border(place, range_for(plan, bytes));
  note_origin(place, plan, Trust::sure);
  add_objects(place, bytes, plan, Trust::sure, role);
}

void Walker::add_objects(const Location &place, Interval bytes, const UsePlan &plan, Trust trust,
                         Footprint::Role role) {
  const Seed seed{bytes.begin, bytes.size() / plan.layout->bytes, &plan, trust};
  const bool is_visited = leads_on(plan) && !place.is_foreign() && seed.count > 0;
  if (is_visited && !is_first({Step::Kind::objects, seed.first, &plan, seed.count, place.route}))
    return;

  check_not_constant(place.at, plan);
  note_numbers(place, bytes, plan, trust, false);
  Reached range = range_for(plan, bytes);
  range.is_loose = trust != Trust::sure && !place.extent.is_one_object();
  range.is_stray = trust == Trust::stray;
  range.role = role;
  range.stores_arrays = !plan.stored_arrays.empty();
  add_range(place, range);
  if (!is_visited)
    return;
  if (deferred_ == nullptr)
    pending_.push_back(seed);
  else if (plan.is_recursive || seed.count >= min_deferred_objects)
    deferred_->push_back(seed);
  else
    visit(seed);
}

Location Walker::routed(Location place, Trust trust) {
  if (place.memory == Memory::twin)
    place.route = trust >= Trust::guessed ? Route::guessed_device_pointer : Route::device_pointer;
  return place;
}

Location Walker::look_up(Address at) {
  Location place = locate(at);
  // One address shows whether a large block is still there. A protected word that leads nowhere
  // must be stored again before it can be followed.
  if (deferred_ == nullptr && !place.is_foreign() &&
      (place.extent.kind != Extent::Kind::none || !is_in_paged_block_) &&
      (place.extent.kind != Extent::Kind::large_block ||
       is_first({Step::Kind::lookup, place.extent.bytes.begin, nullptr})))
    reach_.lookups.push_back({reach_.words.size(), at, place.extent});
  if (!place.is_foreign() && place.extent.kind == Extent::Kind::none) {
    place.extent = mappings_.find(place.at);
    // Without an arena, the run may go on into an Array's pages.
    if (place.extent.kind != Extent::Kind::none)
      place.extent.bytes = place.extent.bytes & blocks::gap_at(place.at);
    reach_.is_reusable &= place.extent.kind == Extent::Kind::none;
  }
  return place;
}

void Walker::check_reachable(const char *name, Address at, Trust trust) const {
  // Among many pointers, some may dangle or be uninitialised, and the kernel then avoids them.
  if (deferred_ != nullptr && trust == Trust::sure &&
      (is_mapped(at) || blocks::find_whole(at) != nullptr || arena::is_in_guard(at)))
    fail(site_,
         "cannot tell how much memory '%s' (%p) points into; it has been freed, lies outside its "
         "allocation, or does not come from an allocator; pass a std::span",
         name, static_cast<void *>(bytes_at(at)));
}

void Walker::check_not_constant(Address at, const UsePlan &plan) const {
  if (plan.excludes_constants && !arena::contains(at) && is_read_only_storage(at))
    fail(site_,
         "'%s' leads to a constant or literal, and the kernel may compare its address with that "
         "of its own copy of one; take the constant's address in a variable before the loop, and "
         "use that",
         plan.name.c_str());
}

void Walker::note_words(Address at, std::size_t bytes) {
  if (deferred_ != nullptr || is_in_paged_block_)
    return;
  for (std::size_t offset = 0; offset + sizeof(Address) <= bytes; offset += sizeof(Address))
    reach_.words.push_back({at + offset, load_word(at + offset)});
}

} // namespace weft::detail
