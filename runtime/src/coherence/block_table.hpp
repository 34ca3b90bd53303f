// All blocks, by their addresses in either memory.
#ifndef WEFT_SRC_COHERENCE_BLOCK_TABLE_HPP
#define WEFT_SRC_COHERENCE_BLOCK_TABLE_HPP

#include "coherence/block.hpp"

#include <memory>

namespace weft::detail {

/// Guards every block. A thread that holds it may take it again, as it does when it faults.
struct CoherenceLock {
  CoherenceLock() { lock(); }
  CoherenceLock(const CoherenceLock &) = delete;
  CoherenceLock &operator=(const CoherenceLock &) = delete;
  ~CoherenceLock() { unlock(); }

  static void lock();
  static void unlock();
};

namespace blocks {

Block &add(std::unique_ptr<Block> block);
/// Lists a twin that the block has been given.
void add_twin(Block &block);
void remove_twin(const Block &block);
void remove(Block &block);

/// The block whose pages hold this address: an allocation or an Array, or else a window.
Block *find(Address at);
Block *find_whole(Address at);
/// The addresses between the Arrays and allocations on either side of one that is in none.
Interval gap_at(Address at);
/// A pointer just past a twin, or in its margin, finds it too.
Block *find_by_twin(Address at);

/// Gives twins to these bytes, which are sorted, and to the addresses just past them. Returns the
/// index of one that does not fit on the device, or else their number.
std::size_t map(std::span<const Interval> wanted);
/// These bytes are device memory, whatever they were before.
void unmap(Interval bytes);
/// Sees to it that the translation of this address leaves its lowest three bytes alone, which may
/// take a twin from its block until the next `map`. Returns false if it cannot.
bool keep_low_bytes(Address at);
/// Whether that has been seen to.
bool keeps_low_bytes(Address at);
/// Frees every twin that the user has no address of.
void evict();

/// An address without a twin stays as it is.
Address to_device(Address at);
Address to_host(Address at, Slot slot, std::span<const Interval> named_twins);

void note_pointer_holder(Block &block);
/// The allocation has been given its twin, or is about to lose it.
void retranslate_pointers_into(const Block &target);
/// From every block that has some of the bytes: a variable may lie across several windows.
void fetch(Interval bytes, bool write, const void *cause);
void fetch_all();

} // namespace blocks
} // namespace weft::detail

#endif
