// What a kernel does to objects of one type, and which of their pointers it follows.
#ifndef WEFT_SRC_LAUNCH_USE_PLAN_HPP
#define WEFT_SRC_LAUNCH_USE_PLAN_HPP

#include "coherence/slots.hpp"

#include <weft/detail/capture/binder.hpp>
#include <weft/detail/capture/layout.hpp>

#include <optional>
#include <string>

namespace weft::detail {

/// The product of a type's layout and a capture's uses. Plans form a graph, with a cycle for each
/// recursive type, and are never destroyed.
struct UsePlan {
  struct Part {
    const TypeLayout *layout;
    std::size_t offset;
  };

  struct Edge : Part {
    const UsePlan *target;
    bool is_single;
    bool leaves_view;
    /// The optional values around it, outermost first.
    std::vector<Part> guards;
    /// Its position among the capture's uses.
    std::optional<std::size_t> use{};
  };

  const TypeLayout *layout;
  /// From a base to the derived object that it stands for.
  std::ptrdiff_t shift = 0;
  std::string name;

  /// Otherwise only the address matters.
  bool is_used = false;
  bool is_written = false;
  bool stores_pointers = false;
  bool is_recursive = false;
  bool excludes_constants = false;
  /// An entry that a search misses stops a kernel that follows it, but a comparison is just wrong.
  bool is_compared = false;
  /// Perhaps by code that was not analysed.
  bool may_be_compared = false;

  std::vector<Slot> slots;
  /// Those that the kernel reads or follows.
  std::vector<Slot> used_slots;
  std::vector<Edge> edges;
  /// The parts in which the kernel may store or overwrite an Array.
  std::vector<Part> stored_arrays;
};

/// Made at a capture's first launch. The caller holds the coherence lock.
const UsePlan &plan_for(const char *name, const TypeLayout &layout, Uses uses);

} // namespace weft::detail

#endif
