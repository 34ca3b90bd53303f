#include "coherence/copy_set.hpp"

#include "coherence/block_table.hpp"
#include "heap/extent.hpp"

namespace weft::detail {
namespace {

/// A gap of this size takes less time to carry than a second transfer does.
constexpr std::size_t max_bridged_bytes = std::size_t{64} << 10;
constexpr std::size_t max_kept_image_bytes = std::size_t{16} << 20;

} // namespace

void CopySet::clear() {
  copies_.clear();
  slot_lists_.clear();
  is_written_ = has_stored_pointers_ = false;
  if (image_.capacity() > max_kept_image_bytes)
    image_ = std::vector<char>();
}

void CopySet::add(Block &block, const Demand &range, Interval pages, bool is_forced) {
  Copy copy{&block, range, is_forced};
  copy.range.bytes = range.bytes & pages & block.bytes();
  if (copy.range.bytes.empty())
    return;
  copies_.push_back(copy);
  is_written_ |= range.is_written;
}

void CopySet::merge() {
  std::ranges::sort(copies_, {},
                    [](const Copy &copy) { return std::pair(copy.block, copy.range.bytes.begin); });
  std::size_t kept = 0;
  for (const Copy &next : copies_) {
    Copy *const last = kept > 0 ? &copies_[kept - 1] : nullptr;
    if (last == nullptr || last->block != next.block ||
        last->range.bytes.end <= next.range.bytes.begin) {
      copies_[kept++] = next;
      continue;
    }
    last->range.bytes = last->range.bytes | next.range.bytes;
    last->range.is_written |= next.range.is_written;
    last->range.is_loose |= next.range.is_loose;
    last->range.is_overwritten = false;
    last->is_forced |= next.is_forced;
  }
  copies_.resize(kept);
}

Slots CopySet::slots_in(Interval bytes) {
  slots_.clear();
  for (const Slots list : slot_lists_)
    detail::add_slots(slots_, slots_within(list, bytes));
  return slots_;
}

bool CopySet::can_bridge(const Block &block, Interval bytes, const Copy &next) {
  if (&block != next.block || next.range.bytes.begin > bytes.end + max_bridged_bytes)
    return false;
  // Elsewhere the shadow is not the twin's.
  bool is_shadowed = true;
  block.states().for_each({bytes.end, next.range.bytes.begin},
                          [&](Interval, PageState state) { is_shadowed &= !is_paged(state); });
  return is_shadowed;
}

Interval CopySet::refresh(const Copy &copy) {
  const Interval bytes = copy.range.bytes;
  const char *image = bytes_at(bytes.begin);
  if (const Slots slots = slots_in(bytes); copy.range.is_loose || !slots.empty()) {
    image_.resize(std::max(image_.size(), bytes.size()));
    if (copy.range.is_loose)
      read_loosely(image_.data(), bytes);
    else
      std::memcpy(image_.data(), image, bytes.size());
    image = image_.data();
    for (const Slot slot : slots) {
      const Address at = address(image) + (slot.at() - bytes.begin);
      store_word(at, blocks::to_device(load_word(at)));
    }
  }

  constexpr std::size_t step = 1024;
  char *const shadow = copy.block->shadow(bytes.begin);
  Interval changed;
  for (std::size_t at = 0; at < bytes.size(); at += step) {
    const std::size_t size = std::min(step, bytes.size() - at);
    if (!copy.is_forced && std::memcmp(shadow + at, image + at, size) == 0)
      continue;
    std::memcpy(shadow + at, image + at, size);
    changed = {changed.empty() ? bytes.begin + at : changed.begin, bytes.begin + at + size};
  }
  return changed;
}

void CopySet::send(const Launch &launch) {
  merge();
  const Copy *first = nullptr;
  Interval unsent;
  const auto flush = [&] {
    if (first == nullptr)
      return;
    Block &block = *first->block;
    block.uses().add(launch.timeline, true);
    launch.uploads.upload(bytes_at(block.to_device(unsent.begin)), block.shadow(unsent.begin),
                          unsent.size(), launch.timeline.stream(),
                          {launch.site, first->range.name});
  };
  for (const Copy &copy : copies_) {
    const Interval changed = refresh(copy);
    if (changed.empty())
      continue;
    if (first != nullptr && can_bridge(*first->block, unsent, copy)) {
      unsent.end = changed.end;
    } else {
      flush();
      first = &copy;
      unsent = changed;
    }
  }
  flush();
}

void CopySet::receive(const Timeline &timeline, const Site &site,
                      std::span<const Interval> named_twins) {
  std::erase_if(copies_, [](const Copy &copy) { return !copy.range.is_written; });
  for (auto first = copies_.begin(), last = first; first != copies_.end(); first = last) {
    Interval bytes = first->range.bytes;
    for (++last; last != copies_.end() && can_bridge(*first->block, bytes, *last); ++last)
      bytes.end = last->range.bytes.end;
    image_.resize(std::max(image_.size(), bytes.size()));
    download(image_.data(), bytes_at(first->block->to_device(bytes.begin)), bytes.size(),
             timeline.stream(), {site, first->range.name});
    for (const Copy &copy : std::span(first, last))
      apply_changes(copy, address(image_.data()) + (copy.range.bytes.begin - bytes.begin),
                    named_twins);
  }
}

void CopySet::apply_changes(const Copy &copy, Address after,
                            std::span<const Interval> named_twins) {
  const Interval bytes = copy.range.bytes;
  const Address before = address(copy.block->shadow(bytes.begin));
  const Slots slots = slots_in(bytes);
  for (const Slot slot : slots) {
    const std::size_t offset = slot.at() - bytes.begin;
    if (const Address value = load_word(after + offset); value != load_word(before + offset)) {
      store_word(slot.at(),
                 has_stored_pointers_ ? blocks::to_host(value, slot, named_twins) : value);
      store_word(before + offset, value);
    }
  }

  char *const host = bytes_at(bytes.begin);
  char *const old = bytes_at(before);
  const char *const now = bytes_at(after);
  if (copy.range.is_overwritten && slots.empty()) {
    std::memcpy(host, now, bytes.size());
    std::memcpy(old, now, bytes.size());
    return;
  }
  constexpr std::size_t step = 256;
  for (std::size_t at = 0; at < bytes.size(); at += step) {
    const std::size_t size = std::min(step, bytes.size() - at);
    if (std::memcmp(old + at, now + at, size) == 0)
      continue;
    // Without a branch to mispredict: an unchanged byte goes to the shadow instead.
    for (std::size_t i = at; i < at + size; ++i)
      (old[i] != now[i] ? host : old)[i] = now[i];
    std::memcpy(old + at, now + at, size);
  }
}

} // namespace weft::detail
