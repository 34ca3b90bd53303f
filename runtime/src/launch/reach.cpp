#include "launch/reach.hpp"

#include "coherence/block_table.hpp"
#include "heap/arena.hpp"
#include "heap/mode.hpp"

#include <tuple>

namespace weft::detail {

Location locate(Address at) {
  using enum Location::Memory;
  if (const Block *block = arena::contains(at) ? nullptr : blocks::find_by_twin(at)) {
    const Address original = block->to_host(at);
    // A window spans many objects, and pages that do not exist.
    const Extent extent = block->kind() == Block::Kind::window
                              ? find_extent(original)
                              : Extent{Extent::Kind::large_block, block->bytes()};
    return {twin, original, extent, Route::handle};
  }
  if (const Block *block = blocks::find_whole(arena::past_margin(at))) {
    if (block->kind() == Block::Kind::wrapped)
      return {device, block->to_device(at), {}};
    return {host, at, {Extent::Kind::large_block, block->bytes()}};
  }
  const Extent extent = find_extent(at);
  const driver::Reach reach =
      extent.kind == Extent::Kind::none ? driver::reach_of(bytes_at(at)) : driver::Reach::host_only;
  if (reach == driver::Reach::host_only)
    return {host, at, extent};
  return {reach == driver::Reach::both ? both : device, at, {}};
}

void Reach::clear() {
  ranges.clear();
  slots.clear();
  foreign.clear();
  wrapped.clear();
  uses_host_in_place = is_table = false;
  array_homes.clear();
  replaceable_arrays.clear();
  open_tables.clear();
  claims.clear();
  borders.clear();
  words.clear();
  lookups.clear();
  versions.clear();
  searched = {};
  is_reusable = is_new = true;
}

Reached &Reach::add_in_block(const char *name, Block &block, Address first,
                             const Footprint &elements) {
  // In place: to copy a range that has just been filled in stalls the processor.
  Reached &range = ranges.emplace_back();
  range.bytes = {first, first + elements.bytes};
  range.name = name;
  range.is_written = elements.written;
  range.is_overwritten = elements.overwritten;
  range.role = elements.role;
  range.is_raw = elements.raw;
  range.block = &block;
  range.owner = block.bytes().begin;
  if (!elements.raw)
    claims.numbers.add({{first, first + elements.bytes}, name});
  return range;
}

void Reach::add_owned(const char *name, Block &block, const Footprint &elements) {
  if (elements.bytes > 0)
    add_in_block(name, block, block.to_host(address(elements.first)), elements);
}

bool Reach::try_add_resident(const char *name, const Footprint &elements) {
  const Address first = address(elements.first);
  Block *const block = blocks::find_whole(first);
  if (block == nullptr || block->kind() != Block::Kind::allocation || elements.bytes == 0 ||
      !block->bytes().contains({first, first + elements.bytes}))
    return false;
  add_in_block(name, *block, first, elements).route = Route::host_pointer;
  return true;
}

void Reach::compact() {
  // Between two small allocations lie only the allocator's own bytes, which a checker forbids.
  const std::size_t max_gap = protects_pages() ? 64 : 0;
  const auto sort_of = [](const Reached &range) {
    return std::tuple(range.owner, range.is_used, range.is_written, range.is_loose, range.is_raw,
                      range.is_stray, range.route);
  };
  // They are often nearly in order, which can be the worst case of a quicksort.
  std::ranges::stable_sort(ranges, {}, [&](const Reached &range) {
    return std::pair(sort_of(range), range.bytes.begin);
  });
  std::size_t kept = 0;
  for (const Reached &next : ranges) {
    Reached *const last = kept > 0 ? &ranges[kept - 1] : nullptr;
    const std::size_t gap = next.is_used ? max_gap : page_bytes();
    if (last == nullptr || sort_of(*last) != sort_of(next) ||
        (next.owner == 0 && next.bytes.begin > last->bytes.end + gap)) {
      ranges[kept++] = next;
      continue;
    }
    last->bytes = last->bytes | next.bytes;
    last->stores_pointers |= next.stores_pointers;
    last->stores_arrays |= next.stores_arrays;
    last->is_static &= next.is_static;
  }
  ranges.resize(kept);
  ranges.shrink_to_fit();

  if (!std::ranges::is_sorted(slots))
    std::ranges::sort(slots);
  slots.erase(std::ranges::unique(slots).begin(), slots.end());
}

bool Reach::writes_into(const Reach &other) const {
  const auto sorted = [](const Reach &reach, bool only_written) {
    std::vector<Interval> found;
    for (const Reached &range : reach.ranges) {
      if (range.is_used && (range.is_written || !only_written))
        found.push_back(range.bytes);
    }
    std::ranges::sort(found, {}, &Interval::begin);
    return found;
  };
  const std::vector<Interval> written = sorted(*this, true);
  const std::vector<Interval> used = written.empty() ? written : sorted(other, false);
  for (auto left = written.begin(), right = used.begin();
       left != written.end() && right != used.end();) {
    if (left->overlaps(*right))
      return true;
    ++(left->end <= right->begin ? left : right);
  }
  return false;
}

void Reach::note_versions() {
  for (Version &version : versions) {
    const Block *const block = blocks::find_whole(version.block);
    is_reusable &= block != nullptr && block->is_paged();
    if (is_reusable)
      version = {version.block, block->edits(), block->pointer_stores(), version.is_followed};
  }
  is_new = false;
}

bool Reach::versions_hold() const {
  return std::ranges::all_of(versions, [](const Version &version) {
    const Block *const block = blocks::find_whole(version.block);
    return block != nullptr && block->edits() == version.edits &&
           (!version.is_followed || block->pointer_stores() == version.pointer_stores);
  });
}

bool Reach::is_current() const {
  if (is_new || !is_reusable || !versions_hold())
    return false;

  // In the walk's order, so that nothing is read after it has been freed.
  std::size_t next = 0;
  const auto words_hold = [&](std::size_t count) {
    for (; next < count; ++next) {
      if (load_word(words[next].at) != words[next].value)
        return false;
    }
    return true;
  };
  return std::ranges::all_of(lookups,
                             [&](const Lookup &lookup) {
                               if (!words_hold(lookup.words))
                                 return false;
                               const Extent now = locate(lookup.at).extent;
                               return now.kind == lookup.extent.kind &&
                                      (now.kind == Extent::Kind::stack || now == lookup.extent);
                             }) &&
         words_hold(words.size());
}

} // namespace weft::detail
