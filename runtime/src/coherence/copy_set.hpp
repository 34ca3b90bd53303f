// The bytes that one launch copies around its kernel, because their pages cannot be protected.
#ifndef WEFT_SRC_COHERENCE_COPY_SET_HPP
#define WEFT_SRC_COHERENCE_COPY_SET_HPP

#include "coherence/block.hpp"

namespace weft::detail {

/// Each block keeps a shadow of its twin. Only what differs from that is sent, and only the bytes
/// that the kernel changed come back, because other threads may be using the rest. The vectors keep
/// their capacity from launch to launch.
class CopySet {
public:
  void clear();

  /// The part of `range` that lies in `pages`. `is_forced` if the shadow says nothing about them.
  void add(Block &block, const Demand &range, Interval pages, bool is_forced);
  /// They must last until `receive`.
  void add_slots(Slots slots) { slot_lists_.push_back(slots); }
  /// Without this, a slot that the kernel changes has numbers.
  void note_stored_pointers() { has_stored_pointers_ = true; }

  void send(const Launch &launch);
  [[nodiscard]] bool is_written() const { return is_written_; }
  /// Waits for the work on `timeline`.
  void receive(const Timeline &timeline, const Site &site, std::span<const Interval> named_twins);

private:
  struct Copy {
    Block *block;
    Demand range;
    bool is_forced;
  };

  void merge();
  Slots slots_in(Interval bytes);
  /// Brings the shadow up to date, and returns the part that changed.
  Interval refresh(const Copy &copy);
  void apply_changes(const Copy &copy, Address after, std::span<const Interval> named_twins);
  /// Whether one transfer should carry `bytes` and `next` too.
  static bool can_bridge(const Block &block, Interval bytes, const Copy &next);

  std::vector<Copy> copies_;
  std::vector<Slots> slot_lists_;
  std::vector<Slot> slots_;
  std::vector<char> image_;
  bool is_written_ = false;
  bool has_stored_pointers_ = false;
};

} // namespace weft::detail

#endif
