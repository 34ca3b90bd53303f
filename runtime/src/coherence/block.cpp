#include "coherence/block.hpp"

#include "coherence/block_table.hpp"
#include "coherence/copy_set.hpp"
#include "coherence/host_access.hpp"
#include "coherence/loans.hpp"
#include "coherence/pages.hpp"
#include "heap/arena.hpp"

#include <weft/error.hpp>

#include <utility>

namespace weft::detail {
namespace {

using enum PageState;

constexpr Site loan_site{"weft::Array::device", "", 0};
constexpr std::size_t min_fetch_bytes = std::size_t{64} << 10;
constexpr std::size_t max_image_bytes = std::size_t{1} << 20;
/// Each run is a mapping, of which a process has about 65,000.
constexpr std::size_t max_runs = 256;
constexpr std::size_t max_mapped_blocks = 12'000;

std::size_t mapped_blocks = 0;
/// Gives every version of every block a number of its own.
std::uint64_t last_edit = 0;
std::uint64_t arrival_count = 0;
std::uint64_t translation_count = 1;

void add_sorted(std::vector<Address> &all, std::span<const Address> more) {
  const auto added = all.insert(all.end(), more.begin(), more.end());
  std::ranges::inplace_merge(all, added);
  all.erase(std::ranges::unique(all).begin(), all.end());
}

} // namespace

Block::Block(Kind kind, Interval bytes, Interval pages, PageState state, bool zeroed)
    : kind_(kind), bytes_(bytes), states_(pages, state), side_offset_(arena::side_offset),
      is_paged_(detail::is_paged(state)), is_mapped_(!is_away(state)), zeroed_(zeroed),
      is_temporary_(kind == Kind::allocation && state == blank), edits_(++last_edit),
      last_writer_(&loan_site) {
  mapped_blocks += is_mapped_ ? 1 : 0;
  if (is_away(state))
    coherence::watch_for_faults();
}

Block::~Block() {
  if (memory_.memory != nullptr) {
    driver::reveal(memory_.memory);
    give_back_block(std::move(memory_));
  }
  if (!shadow_.empty())
    pages::release(shadow_, true);
  if (!own_side_.empty())
    pages::release(own_side_, false);
  if (kind_ != Kind::window && is_mapped_) {
    if (is_paged_)
      pages::unmap(side_of(states_.pages()));
    if (arena::exists())
      pages::unmap(states_.pages());
  }
  if (kind_ == Kind::array || kind_ == Kind::wrapped)
    pages::release(states_.pages(), false);
  mapped_blocks -= is_mapped_ ? 1 : 0;
}

std::uint64_t Block::arrivals() { return arrival_count; }
bool Block::has_room_to_page() { return mapped_blocks < max_mapped_blocks; }

std::size_t Block::margin() const {
  return kind_ == Kind::allocation || kind_ == Kind::array ? arena::margin_bytes : 0;
}

bool Block::try_allocate_twin(std::size_t alignment) {
  alignment = std::max(alignment, driver::alignment);
  // The extra byte keeps a pointer to the end from also being one to the start of another twin.
  memory_ = try_take_block(margin() + bytes_.size() + 1 + (alignment - driver::alignment));
  if (memory_.memory == nullptr)
    return false;
  const Address first = address(memory_.memory) + margin();
  twin_ = first + (bytes_.begin - first) % alignment;
  if (!is_paged_) {
    make_shadow();
    const Timeline &timeline = transfer_timeline();
    memory_.uses.precede(timeline, false);
    driver::set(bytes_at(twin_), 0, bytes_.size(), timeline.stream());
    driver::synchronize(timeline.stream());
  }
  return true;
}

void Block::borrow_twin(Address twin) {
  twin_ = twin;
  is_lent_ = is_twin_known_ = may_have_changed_ = true;
  if (!is_paged_)
    make_shadow();
}

void Block::drop_twin() {
  fetch(states_.pages(), true);
  if (kind_ != Kind::window)
    states_.set(states_.pages(), is_paged_ ? host : copied);
  give_back_block(std::exchange(memory_, {}));
  twin_ = 0;
}

void Block::make_shadow() {
  if (shadow_.empty())
    shadow_ = pages::reserve(states_.pages().size());
  pages::map(shadow_);
}

void Block::make_side() {
  if (is_mapped_)
    return;
  pages::map(side_of(states_.pages()));
  is_mapped_ = true;
  ++mapped_blocks;
}

bool Block::declare(Interval pages) {
  bool is_new = false;
  states_.for_each(pages, [&](Interval run, PageState state) {
    if (state == absent) {
      states_.set(run, copied);
      is_new = true;
    }
  });
  return is_new;
}

void Block::undeclare(Interval pages) {
  states_.for_each(pages, [&](Interval run, PageState state) {
    if (state == copied)
      states_.set(run, absent);
  });
}

void Block::start_paging(Interval pages) {
  states_.for_each(pages, [&](Interval run, PageState state) {
    if (state != copied)
      return;
    if (own_side_.empty()) {
      own_side_ = pages::reserve(states_.pages().size());
      side_offset_ = own_side_.begin - states_.pages().begin;
    }
    loans::note_protected(run);
    states_.set(run, host);
    is_paged_ = true;
  });
}

void Block::stop_paging() {
  if (!is_paged_)
    return;
  fetch(states_.pages(), true);
  if (kind_ != Kind::window)
    make_shadow();
  const Timeline &timeline = transfer_timeline();
  memory_.uses.precede(timeline, false);
  states_.for_each(states_.pages(), [&](Interval run, PageState state) {
    if (state != host)
      return;
    states_.set(run, copied);
    if (const Interval data = run & bytes_; !data.empty() && has_twin()) {
      std::memcpy(shadow(data.begin), bytes_at(data.begin), data.size());
      upload(bytes_at(to_device(data.begin)), shadow(data.begin), data.size(), timeline.stream(),
             {*last_writer_, name_});
    }
  });
  is_paged_ = false;
  edits_ = ++last_edit;
}

Interval Block::skipped_by(const Demand &range) const {
  if (!range.is_overwritten)
    return {};
  const Interval all = states_.pages();
  return Interval{range.bytes.begin == bytes_.begin ? all.begin : range.bytes.begin,
                  range.bytes.end == bytes_.end ? all.end : range.bytes.end}
      .rounded_in(page_bytes());
}

void Block::acquire(const Demand &range, const Launch &launch, CopySet &copies) {
  if (is_ready_for(range))
    return memory_.uses.add(launch.timeline, range.is_written);

  const Interval wanted = pages_of(range.bytes);
  const std::vector<Interval> lent =
      must_stay(range) ? std::vector{wanted} : loans::pages_within(wanted, range.is_written);
  const Interval skipped = skipped_by(range);
  bool is_ordered = false;
  const auto order_a_write = [&] {
    if (!std::exchange(is_ordered, true))
      memory_.uses.add(launch.timeline, true);
  };
  const auto send = [&](Interval run, PageState state) {
    if (state == copied) {
      copies.add(*this, range, run, false);
    } else if (state == host || state == stale) {
      order_a_write();
      coherence::watch_for_faults();
      // A store that came after the upload and before the protection would be lost.
      if (state == host)
        pages::set_writable(run, false);
      states_.set(run, stale);
      if (const Interval unsent = run & skipped; unsent.empty()) {
        upload_pages(run, range.name, launch);
      } else {
        upload_pages({run.begin, unsent.begin}, range.name, launch);
        upload_pages({unsent.end, run.end}, range.name, launch);
      }
      states_.set(run, shared);
    } else if (const Interval data = run & bytes_;
               state == blank && zeroed_ && !skipped.contains(run) && !data.empty()) {
      order_a_write();
      driver::set(bytes_at(to_device(data.begin)), 0, data.size(), launch.timeline.stream());
      states_.set(run, zero);
    }
  };

  Address next = wanted.begin;
  for (const Interval loan : lent) {
    states_.for_each({next, loan.begin}, send);
    fetch(loan, true);
    states_.for_each(loan, [&](Interval run, PageState state) {
      if (shadow_.empty())
        make_shadow();
      copies.add(*this, range, run, state != copied);
    });
    next = loan.end;
  }
  states_.for_each({next, wanted.end}, send);
  if (!is_ordered)
    memory_.uses.add(launch.timeline, range.is_written);
}

void Block::release(const Demand &range, const Launch &launch) {
  fetched_since_launch_ = 0;
  if (host_rights != nullptr)
    __atomic_store_n(host_rights, 0, __ATOMIC_RELEASE);
  if (!range.is_written)
    return;
  last_writer_ = &launch.site;
  name_ = range.name;
  states_.for_each(pages_of(range.bytes), [&](Interval run, PageState state) {
    if (state == shared)
      pages::move(run, side_of(run).begin);
    if (state == shared || state == blank || state == zero)
      states_.set(run, device);
  });
}

void Block::abandon(const Demand &range) {
  states_.for_each(skipped_by(range), [&](Interval run, PageState state) {
    if (state == shared)
      states_.set(run, stale);
  });
}

void Block::note_targets(Slots slots, Address offset) {
  std::vector<Address> pages;
  for (const Slot slot : slots) {
    const Address value = load_word(slot.at() + offset);
    if (const Address page = (value + arena::margin_bytes) & -page_bytes();
        (pages.empty() || page != pages.back()) && arena::contains(value))
      pages.push_back(page);
  }
  std::ranges::sort(pages);
  add_sorted(targets_, pages);
}

void Block::upload_pages(Interval pages, const char *name, const Launch &launch) {
  const Interval data = pages & bytes_;
  const auto send = [&](Interval part, const char *from) {
    launch.uploads.upload(bytes_at(to_device(part.begin)), from, part.size(),
                          launch.timeline.stream(), {launch.site, name, last_host_write_});
  };
  if (data.empty())
    return;
  const Slots all = slots_within(slots_, data);
  if (all.empty())
    return send(data, bytes_at(data.begin));

  note_targets(all, 0);
  ++translation_count;
  // Piece by piece, since the system takes longer to provide new pages than this to fill them.
  std::vector<char> image;
  std::vector<Slot> changed;
  changed.reserve(all.size());
  for (Address next = pages.begin; next < data.end; next += max_image_bytes) {
    const Interval part = Interval{next, next + max_image_bytes} & data;
    image.assign(bytes_at(part.begin), bytes_at(part.end));
    for (const Slot slot : slots_within(all, part)) {
      const Address value = load_word(slot.at());
      const Address translated = blocks::to_device(value);
      is_incomplete_ |= translated == value && value != 0 && !slot.is_in_array();
      store_word(address(image.data()) + (slot.at() - part.begin), translated);
      if (translated != value)
        changed.push_back(slot);
    }
    send(part, image.data());
  }
  if (translated_.empty())
    translated_ = std::move(changed);
  else
    add_slots(translated_, changed);
}

std::uint64_t Block::translations() { return translation_count; }

void Block::translate(Slots wanted, std::span<const Address> origins) {
  std::vector<Interval> untranslated;
  states_.for_each(states_.pages(), [&](Interval run, PageState state) {
    const Slots part = slots_within(wanted, run);
    if ((state == shared || state == device) &&
        !std::ranges::includes(slots_within(slots_, run), part))
      untranslated.push_back(pages_of({part.front().at(), part.back().at() + sizeof(Address)}));
  });
  for (const Interval pages : untranslated) {
    fetch(pages, false);
    states_.set(pages, stale);
  }
  const std::size_t known = slots_.size();
  add_slots(slots_, wanted);
  if (slots_.size() != known)
    add_sorted(origins_, origins);
  blocks::note_pointer_holder(*this);
}

void Block::prepare_to_store_pointers(std::span<const Interval> named_twins) {
  if (has_stored_pointers_ && !std::ranges::equal(named_twins, named_twins_))
    fetch(states_.pages(), false);
}

void Block::note_stored_pointers(const Launch &launch) {
  ++pointer_stores_;
  is_incomplete_ = has_stored_pointers_ = true;
  named_twins_ = launch.named_twins;
}

bool Block::may_point_into(const Block &target) const {
  // Fetching in each step, because a kernel might have stored such a pointer, would cost too much.
  if (has_stored_pointers_ && !target.is_temporary_)
    return true;
  const Interval pages = target.states_.pages();
  const auto first = std::ranges::lower_bound(targets_, pages.begin);
  return first != targets_.end() && *first < pages.end;
}

void Block::untranslate(Interval bytes) {
  if (const Slots slots = slots_within(slots_, bytes); !slots.empty())
    fetch({slots.front().at(), slots.back().at() + sizeof(Address)}, true);
}

void Block::retranslate() {
  if (slots_.empty())
    return;
  states_.for_each(pages_of({slots_.front().at(), slots_.back().at() + sizeof(Address)}),
                   [&](Interval run, PageState state) {
                     if (state == shared || state == device) {
                       fetch(run, false);
                       states_.set(run, stale);
                     }
                   });
  is_incomplete_ = has_stored_pointers_ = false;
  targets_.clear();
}

const Timeline &Block::await_writers() {
  if (std::exchange(is_lent_, false))
    driver::synchronize_device();
  // Behind the kernel that wrote the bytes, a copy starts without a further wait.
  const Timeline *const writer = memory_.uses.timeline_ending_in_a_write();
  const Timeline &timeline = writer != nullptr ? *writer : transfer_timeline();
  memory_.uses.precede(timeline, true);
  return timeline;
}

bool Block::download_pages(Interval pages, const void *cause) {
  const Interval data = pages & bytes_;
  if (data.empty())
    return true;
  const Slots slots = slots_within(slots_, data);
  std::vector<Address> before;
  before.reserve(slots.size());
  for (const Slot slot : slots)
    before.push_back(load_word(slot.at() + side_offset_));

  download(bytes_at(data.begin + side_offset_), bytes_at(to_device(data.begin)), data.size(),
           await_writers().stream(), {*last_writer_, name_, cause});
  fetched_since_launch_ += data.size();

  bool is_translated = true;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const Address at = slots[i].at() + side_offset_;
    const Address value = load_word(at);
    is_translated &= !arena::contains(value) || blocks::to_device(value) == value;
    if (value == before[i])
      continue;
    if (value == blocks::to_device(before[i]))
      store_word(at, before[i]);
    // Otherwise a kernel has written numbers there, so the word was no pointer.
    else if (has_stored_pointers_ || is_twin_known_)
      store_word(at, blocks::to_host(value, slots[i], named_twins_));
  }
  if (has_stored_pointers_)
    note_targets(slots, side_offset_);
  return is_translated;
}

void Block::bring_back(Interval pages, PageState state, bool write, const void *cause) {
  // The twin of a blank page holds no data, so that page can only be the host's.
  write |= state == blank;
  bool is_twin_current = true;
  if (is_away(state)) {
    const Interval side = side_of(pages);
    make_side();
    pages::set_writable(side, true);
    if (state == device)
      is_twin_current = download_pages(pages, cause);
    if (!write)
      pages::set_writable(side, false);
    pages::move(side, pages.begin);
  } else {
    pages::set_writable(pages, true);
  }
  states_.set(pages, write ? host : is_twin_current ? shared : stale);
  ++arrival_count;
  if (write) {
    erase_slots(slots_, pages);
    erase_slots(translated_, pages);
    origins_.erase(std::ranges::lower_bound(origins_, pages.begin),
                   std::ranges::lower_bound(origins_, pages.end));
    last_host_write_ = cause;
    edits_ = ++last_edit;
  }
}

void Block::fetch(Interval bytes, bool write, const void *cause) {
  states_.for_each(pages_of(bytes), [&](Interval run, PageState state) {
    if (is_away(state) || (write && (state == shared || state == stale)))
      bring_back(run, state, write, cause);
  });
  if (!named_twins_.empty() && !states_.has(device))
    named_twins_.clear();
}

void Block::fetch_around(Address at, bool write, const void *cause) {
  const PageStates::Run run = states_.at(at);
  if (!is_mapped_ && !has_room_to_page())
    return stop_paging();
  if (states_.count() > max_runs)
    return fetch(states_.pages(), write || !states_.has(device), cause);
  if (run.state == blank)
    return fetch(run.pages, write, cause);
  // Having taken this much piece by piece, the host is likely to want it all.
  if (run.state == device &&
      fetched_since_launch_ > std::max(bytes_.size() / 16, 4 * min_fetch_bytes))
    return fetch(run.pages, write, cause);

  // Read-ahead: a fault beside pages that have just been fetched takes four times as many.
  const auto fetched_beside = [&](Address neighbour) -> std::size_t {
    if (!states_.pages().contains(neighbour))
      return 0;
    const PageStates::Run other = states_.at(neighbour);
    if (other.state != host && (write || other.state != shared))
      return 0;
    // Pages that no kernel has written are on the host without having been fetched.
    return std::min((other.pages & bytes_).size(),
                    run.state == device ? fetched_since_launch_ : SIZE_MAX);
  };
  Interval chunk = Interval{at, at + 1}.rounded_out(min_fetch_bytes) & run.pages;
  if (chunk.begin == run.pages.begin)
    chunk.end += 4 * fetched_beside(chunk.begin - 1);
  else if (chunk.end == run.pages.end)
    chunk.begin -= std::min(4 * fetched_beside(chunk.end), chunk.begin - run.pages.begin);
  fetch(chunk & run.pages, write, cause);
}

void Block::note_loan(const Timeline *timeline, bool write) {
  is_lent_ = is_twin_known_ = true;
  may_have_changed_ |= write;
  if (timeline != nullptr)
    memory_.uses.leave_open(*timeline);
  if (memory_.memory != nullptr)
    driver::conceal(memory_.memory, memory_.bytes);
}

void Block::pull_changes() {
  if (is_paged_ || !std::exchange(may_have_changed_, false))
    return;
  CopySet copies;
  copies.add(*this, {bytes_, name_, true}, bytes_, false);
  copies.receive(await_writers(), *last_writer_, {});
}

bool Block::push_changes(const Site &site) {
  if (is_paged_ ? !states_.has(host) && !states_.has(stale)
                : std::memcmp(shadow(bytes_.begin), bytes_at(bytes_.begin), bytes_.size()) == 0)
    return false;
  if (driver::reach_of(bytes_at(twin_)) != driver::Reach::device_only)
    fail("the wrapped memory has been freed");
  static UploadRing &uploads = *new UploadRing;
  std::vector<Interval> named_twins;
  const Launch launch{site, transfer_timeline(), uploads, named_twins};
  CopySet copies;
  acquire({bytes_, name_}, launch, copies);
  copies.send(launch);
  launch.timeline.submit();
  launch.timeline.wait();
  return true;
}

} // namespace weft::detail
