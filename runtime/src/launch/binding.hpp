// Puts the memory of one launch on the device, and settles it afterwards.
#ifndef WEFT_SRC_LAUNCH_BINDING_HPP
#define WEFT_SRC_LAUNCH_BINDING_HPP

#include "coherence/copy_set.hpp"
#include "launch/false_pointers.hpp"
#include "launch/reach_cache.hpp"
#include "queue/queue_state.hpp"

#include <set>

namespace weft::detail {

/// There is one, which the coherence lock guards. It keeps its capacity from launch to launch.
class Binding {
public:
  static Binding &instance();

  Walker walker(const Site &site, Uses uses = {}) { return {site, direct_, &seeds_, uses}; }
  /// Elements that need no walk.
  void add_owned(const char *name, Block &block, const Footprint &elements) {
    direct_.add_owned(name, block, elements);
  }
  bool try_add_resident(const char *name, const Footprint &elements) {
    return direct_.try_add_resident(name, elements);
  }
  /// The pointers of an object that travels as an argument.
  void add_argument_slots(Address object, Slots offsets);
  [[nodiscard]] Slots argument_slots() const { return argument_slots_; }
  std::vector<Shift> &shifts() { return shifts_; }

  void watch(Interval bytes) { watched_.push_back(bytes); }

  /// Once all is declared.
  void finish_walk(const Site &site);
  /// Throws before it has changed anything that the program can see.
  void commit(const Site &site, QueueState &queue);
  /// Once the kernel is queued. Returns whether it waited for the kernel.
  bool finish(const Site &site, QueueState &queue);
  /// Ends a launch, finished or not.
  void clear();

  /// No memory of this role, or of any, overlaps other memory, unless both are only read.
  [[nodiscard]] bool are_separate(std::optional<Footprint::Role> role) const;
  [[nodiscard]] bool uses_host_in_place() const;
  [[nodiscard]] bool uses_foreign_memory() const;

private:
  template <class Visit> void for_each_range(Visit visit) const {
    for (Reach *reach : reaches_) {
      for (Reached &range : reach->ranges) {
        if (range.is_used)
          visit(*reach, range);
      }
    }
  }

  [[nodiscard]] bool has_slots(Interval bytes) const;
  bool is_at_rest();
  void give_twins(const Site &site);
  void collect_named_twins(const Site &site);
  void choose_paging(Reach &reach, const Reached &range);

  Reach direct_;
  std::vector<Seed> seeds_;
  ReachCache cache_;
  FalsePointers false_pointers_;
  std::vector<Reach *> reaches_;
  std::vector<Slot> argument_slots_;
  std::vector<Shift> shifts_;
  /// The originals of copied captures that a write might reach.
  std::vector<Interval> watched_;
  std::vector<Interval> wanted_;
  std::vector<Interval> named_twins_;
  /// The runs of slots that this launch has handed to their blocks.
  std::set<std::pair<const Slot *, std::size_t>> translated_;
  CopySet copies_;
  bool is_pending_ = false;
};

} // namespace weft::detail

#endif
