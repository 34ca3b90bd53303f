#include "coherence/block_table.hpp"

#include "base/runners.hpp"
#include "coherence/host_access.hpp"
#include "heap/arena.hpp"
#include "heap/extent.hpp"
#include "heap/large_blocks.hpp"

#include <array>
#include <bit>
#include <map>
#include <set>

namespace weft::detail {
namespace {

constinit std::mutex coherence_mutex;

/// Neighbouring objects share a window, so that their pointers keep their distances.
constexpr std::size_t window_unit = std::size_t{1} << 20;
constexpr std::size_t window_alignment = std::size_t{64} << 10;
/// Nothing says when a window's memory is freed, so all are dropped when they have doubled.
constexpr std::size_t min_window_budget = std::size_t{256} << 20;

/// A twin that keeps the lowest three bytes of addresses wastes this much, so there are few.
constexpr std::size_t congruence = std::size_t{1} << 24;
constexpr std::ptrdiff_t max_congruent_blocks = 16;

struct Table {
  /// By the ends of their pages.
  using Owners = std::map<Address, std::unique_ptr<Block>>;
  Owners whole;
  Owners windows;
  /// By their ends.
  std::map<Address, Block *> twins;
  std::set<Block *> pointer_holders;
  /// The starts of the allocations, and of the units of windows, that need such a twin. They
  /// outlast an allocation, as a kept walk does if another takes its place.
  std::set<Address> congruent_blocks;
  std::set<Address> congruent_windows;
  std::size_t window_bytes = 0;
  std::size_t window_budget = min_window_budget;

  /// The last translation, which the next pointer usually shares.
  Interval recent;
  Address recent_offset = 0;
  struct Found {
    Interval pages;
    Block *block = nullptr;
  };
  /// A direct-mapped cache of `whole`. A launch asks for the same few addresses many times.
  std::array<Found, 512> found{};

  /// Fibonacci hashing.
  Found &found_for(Address at) {
    return found[at / 4096 * 0x9e37'79b9'7f4a'7c15U >> std::countl_zero(found.size() - 1)];
  }
};

/// Never destroyed: memory is freed, and kernels run, at exit.
Table &table() {
  static Table &instance = *new Table;
  return instance;
}

Block *find_in(const Table::Owners &owners, Address at) {
  const auto entry = owners.upper_bound(at);
  return entry != owners.end() && entry->second->states().pages().contains(at) ? entry->second.get()
                                                                               : nullptr;
}

void retranslate_holders(bool only_if_incomplete) {
  for (Block *holder : table().pointer_holders) {
    if (!only_if_incomplete || holder->is_incomplete())
      holder->retranslate();
  }
}

std::size_t alignment_of_window(Interval bytes) {
  const std::set<Address> &marked = table().congruent_windows;
  const auto first = marked.lower_bound(bytes.begin);
  return first != marked.end() && *first < bytes.end ? congruence : window_alignment;
}

void drop_window(Block &window) {
  window.fetch(window.bytes(), true);
  blocks::remove(window);
}

void drop_windows() {
  retranslate_holders(false);
  while (!table().windows.empty())
    drop_window(*table().windows.begin()->second);
}

/// Takes the place of the windows that it overlaps.
bool make_window(Interval bytes) {
  Table::Owners &windows = table().windows;
  std::vector<Interval> declared;
  for (auto next = windows.upper_bound(bytes.begin);
       next != windows.end() && next->second->bytes().overlaps(bytes);) {
    if (declared.empty())
      retranslate_holders(false);
    Block &old = *(next++)->second;
    // A growing heap should not need a new window for each step.
    if (old.bytes().end < bytes.end && old.bytes().begin <= bytes.begin)
      bytes.end =
          std::max(bytes.end, old.bytes().end + round_up(old.bytes().size() / 4, window_unit));
    bytes = bytes | old.bytes();
    old.states().for_each(old.bytes(), [&](Interval run, PageState state) {
      if (state != PageState::absent)
        declared.push_back(run);
    });
    drop_window(old);
  }
  auto window = std::make_unique<Block>(Block::Kind::window, bytes, bytes, PageState::absent);
  if (!window->try_allocate_twin(alignment_of_window(bytes)))
    return false;
  for (const Interval run : declared)
    window->declare(run);
  blocks::add_twin(blocks::add(std::move(window)));
  return true;
}

Block *whole_block_for(Address at) {
  if (Block *known = blocks::find_whole(at))
    return known;
  const auto found = arena::contains(at) ? large_blocks::find(at) : std::nullopt;
  if (!found)
    return nullptr;
  large_blocks::claim(found->pages.begin);
  return &blocks::add(std::make_unique<Block>(
      Block::Kind::allocation, Interval{found->pages.begin, found->pages.begin + found->bytes},
      found->pages, Block::has_room_to_page() ? PageState::host : PageState::copied));
}

/// The most that an allocation's elements can need.
std::size_t alignment_of(Interval bytes) {
  if (table().congruent_blocks.contains(bytes.begin))
    return congruence;
  const Address bits = bytes.begin | bytes.end | window_alignment;
  return std::max(bits & -bits, page_bytes());
}

Interval with_end(Interval bytes) { return {bytes.begin, bytes.end + 1}; }

bool has_window(Interval bytes) {
  const Block *const window = find_in(table().windows, bytes.begin);
  return window != nullptr && window->bytes().contains(with_end(bytes));
}

/// Leaves out twins, which may lie in or just after a run of mappings: their addresses must not be
/// translated again. Returns whether any page is new.
bool declare_around_twins(Block &window, Interval pages) {
  bool is_new = false;
  for (auto next = table().twins.lower_bound(pages.begin); next != table().twins.end(); ++next) {
    const Interval twin = next->second->twin().rounded_out(page_bytes());
    if (twin.begin >= pages.end)
      break;
    is_new |= window.declare({pages.begin, std::max(pages.begin, twin.begin)});
    pages.begin = std::clamp(twin.end, pages.begin, pages.end);
  }
  return window.declare(pages) || is_new;
}

/// Returns the index of the first that does not fit.
std::size_t make_windows(std::span<const Interval> wanted) {
  const auto needs_window = [&](std::size_t i) {
    return blocks::find_whole(wanted[i].begin) == nullptr;
  };
  const bool purges = table().window_bytes > table().window_budget;
  if (purges)
    drop_windows();
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!needs_window(i) || has_window(wanted[i]))
      continue;
    Interval bytes = with_end(wanted[i]).rounded_out(window_unit);
    for (std::size_t k = i + 1;
         k < wanted.size() && wanted[k].begin <= bytes.end && needs_window(k); ++k)
      bytes = bytes | with_end(wanted[k]).rounded_out(window_unit);
    if (!make_window(bytes))
      return i;
  }
  if (purges)
    table().window_budget = std::max(min_window_budget, 2 * table().window_bytes);
  return wanted.size();
}

} // namespace

void CoherenceLock::lock() {
  if (coherence::lock_depth++ == 0) {
    runners::lock(coherence_mutex);
    driver::open_concealed(true);
  }
}

void CoherenceLock::unlock() {
  if (coherence::lock_depth == 1) {
    driver::open_concealed(false);
    coherence_mutex.unlock();
  }
  --coherence::lock_depth;
}

namespace blocks {

Block &add(std::unique_ptr<Block> block) {
  const bool is_window = block->kind() == Block::Kind::window;
  table().window_bytes += is_window ? block->bytes().size() : 0;
  table().recent = {};
  const Address end = block->states().pages().end;
  return *((is_window ? table().windows : table().whole)[end] = std::move(block));
}

void add_twin(Block &block) {
  unmap(block.twin());
  table().twins.emplace(block.twin().end, &block);
}

void remove_twin(const Block &block) {
  if (const auto entry = table().twins.find(block.twin().end);
      entry != table().twins.end() && entry->second == &block)
    table().twins.erase(entry);
}

void remove(Block &block) {
  const bool is_window = block.kind() == Block::Kind::window;
  remove_twin(block);
  table().pointer_holders.erase(&block);
  table().window_bytes -= is_window ? block.bytes().size() : 0;
  table().recent = {};
  std::ranges::replace(table().found, &block, Table::Found{}, &Table::Found::block);
  (is_window ? table().windows : table().whole).erase(block.states().pages().end);
}

Block *find_whole(Address at) {
  Table::Found &cached = table().found_for(at);
  if (cached.pages.contains(at))
    return cached.block;
  Block *const block = find_in(table().whole, at);
  if (block != nullptr)
    cached = {block->states().pages(), block};
  return block;
}

Block *find(Address at) {
  Block *const whole = find_whole(at);
  return whole != nullptr ? whole : find_in(table().windows, at);
}

Interval gap_at(Address at) {
  const Table::Owners &whole = table().whole;
  const auto next = whole.upper_bound(at);
  return {next == whole.begin() ? 0 : std::prev(next)->first,
          next == whole.end() ? ~Address{0} : next->second->states().pages().begin};
}

Block *find_by_twin(Address at) {
  const auto entry = table().twins.lower_bound(at);
  return entry != table().twins.end() && entry->second->twin().begin - entry->second->margin() <= at
             ? entry->second
             : nullptr;
}

std::size_t map(std::span<const Interval> wanted) {
  bool has_grown = false;
  bool lacks_window = false;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    Block *const block = whole_block_for(wanted[i].begin);
    if (block == nullptr) {
      lacks_window |= !has_window(wanted[i]);
    } else if (!block->has_twin()) {
      if (!block->try_allocate_twin(alignment_of(block->bytes())))
        return i;
      add_twin(*block);
      table().recent = {};
      retranslate_pointers_into(*block);
    }
  }
  if (const std::size_t fitted = lacks_window ? make_windows(wanted) : wanted.size();
      fitted < wanted.size())
    return fitted;

  for (const Interval bytes : wanted) {
    if (Block &block = *find(bytes.begin); block.kind() == Block::Kind::window)
      has_grown |= declare_around_twins(block, with_end(bytes).rounded_out(page_bytes()));
  }
  if (has_grown) {
    table().recent = {};
    retranslate_holders(true);
  }
  return wanted.size();
}

void unmap(Interval bytes) {
  for (auto next = table().windows.upper_bound(bytes.begin);
       next != table().windows.end() && next->second->bytes().overlaps(bytes); ++next)
    next->second->undeclare(bytes.rounded_out(page_bytes()));
  table().recent = {};
}

bool keeps_low_bytes(Address at) {
  return arena::contains(at) ? table().congruent_blocks.contains(find_extent(at).bytes.begin)
                             : table().congruent_windows.contains(at & -window_unit);
}

bool keep_low_bytes(Address at) {
  Block *const block = find(arena::past_margin(at));
  const bool has_twin = block != nullptr && block->has_twin();
  const bool is_congruent = has_twin && (block->to_device(at) - at) % congruence == 0;
  if (has_twin && (block->kind() == Block::Kind::array || block->kind() == Block::Kind::wrapped))
    return is_congruent;
  std::set<Address> &marked = table().congruent_blocks;
  const auto is_live = [](Address begin) { return large_blocks::find(begin).has_value(); };
  if (!arena::contains(at))
    table().congruent_windows.insert(at & -window_unit);
  else if (const Address begin = find_extent(at).bytes.begin;
           marked.contains(begin) || std::ranges::count_if(marked, is_live) < max_congruent_blocks)
    marked.insert(begin);
  else
    return false;
  if (!has_twin || is_congruent)
    return true;
  retranslate_holders(false);
  table().recent = {};
  if (block->kind() == Block::Kind::window) {
    drop_window(*block);
  } else {
    remove_twin(*block);
    block->drop_twin();
  }
  return true;
}

void evict() {
  drop_windows();
  for (const auto &[end, block] : table().whole) {
    if (block->kind() == Block::Kind::allocation && block->has_twin()) {
      remove_twin(*block);
      block->drop_twin();
    }
  }
}

Address to_device(Address at) {
  Table &all = table();
  if (all.recent.contains(at))
    return at + all.recent_offset;
  if (const auto &[pages, known] = all.found_for(at);
      pages.contains(at) && known->has_twin() && known->bytes().contains(at))
    return known->to_device(at);
  const Block *const block = at != 0 ? find(arena::past_margin(at)) : nullptr;
  if (block == nullptr || !block->has_twin())
    return at;
  Interval bytes = with_end(block->bytes());
  if (arena::exists())
    bytes.begin -= block->margin();
  if (block->kind() == Block::Kind::window) {
    const PageStates::Run run = block->states().at(at);
    bytes = run.state != PageState::absent ? run.pages : Interval{};
  }
  if (!bytes.contains(at))
    return at;
  // Without an arena, an Array's pages may lie within a window's.
  if (arena::exists()) {
    all.recent = bytes;
    all.recent_offset = block->to_device(at) - at;
  }
  return block->to_device(at);
}

Address to_host(Address at, Slot slot, std::span<const Interval> named_twins) {
  const Block *const block = find_by_twin(at);
  if (block == nullptr || std::ranges::find(named_twins, block->twin()) != named_twins.end() ||
      (slot.is_in_array() && block->kind() == Block::Kind::array))
    return at;
  return block->to_host(at);
}

void note_pointer_holder(Block &block) { table().pointer_holders.insert(&block); }

void retranslate_pointers_into(const Block &target) {
  for (Block *holder : table().pointer_holders) {
    if (holder != &target && holder->may_point_into(target))
      holder->retranslate();
  }
}

void fetch(Interval bytes, bool write, const void *cause) {
  for (const Table::Owners *owners : {&table().whole, &table().windows}) {
    for (auto next = owners->upper_bound(bytes.begin);
         next != owners->end() && next->second->states().pages().overlaps(bytes); ++next)
      next->second->fetch(bytes, write, cause);
  }
}

void fetch_all() {
  for (const Table::Owners *owners : {&table().whole, &table().windows}) {
    for (const auto &[end, block] : *owners) {
      block->states().for_each(block->states().pages(),
                               [&block = block](Interval run, PageState state) {
                                 if (state == PageState::device)
                                   block->fetch(run, false);
                               });
    }
  }
}

} // namespace blocks
} // namespace weft::detail
