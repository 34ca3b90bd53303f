// Finds the piece of host memory that an address points into.
#ifndef WEFT_SRC_HEAP_EXTENT_HPP
#define WEFT_SRC_HEAP_EXTENT_HPP

#include "heap/interval.hpp"

#include <vector>

namespace weft::detail {

struct Extent {
  enum class Kind : unsigned char {
    /// Unmapped, unreadable, executable only, or freed: no valid program follows the pointer.
    none,
    /// One allocation in the arena.
    large_block,
    /// One allocation of the underlying allocator, perhaps with its slack.
    small_block,
    /// One variable with static storage, by its symbol.
    variable,
    /// A local one. Only `find_local_table` knows those.
    local,
    /// The rest hold other objects too, and are read with `read_loosely`. This is what lies between
    /// two symbols, or a whole segment of a file that has none.
    segment,
    /// The live part of this thread's stack.
    stack,
    /// Adjacent mappings of one sort, such as another allocator's heap.
    mappings
  };

  Kind kind = Kind::none;
  Interval bytes;

  [[nodiscard]] bool is_one_object() const { return kind != Kind::none && kind < Kind::segment; }
  bool operator==(const Extent &) const = default;
};

/// An allocation, a variable, a segment or the stack; `none` for anything else. It reads no file
/// after the first call for a module, and takes tens of nanoseconds for an allocation. A pointer
/// just past an allocation finds it. One that ends a variable and starts the next finds both, as a
/// `segment`.
Extent find_extent(Address at);

/// The block of an allocator that is not Weft's which starts at `at`, in `mappings`. It is empty if
/// that allocator is not glibc's, valgrind's or AddressSanitizer's.
Interval foreign_allocation_at(Address at, Interval mappings);

/// The local variable that holds the array of `object`. It is empty if generated code has
/// declared none, or if `object` may only lie before the array, for subscripts from 1.
Interval find_local_table(Interval object);

/// This thread's frames, unwound at the first question. No object leaves its frame.
class StackFrames {
public:
  /// Those that touch `bytes`. It is unbounded on a side that cannot be unwound.
  Interval around(Interval bytes);

private:
  std::vector<Address> borders_;
};

/// AddressSanitizer's, to which instrumented frames keep pointers.
bool is_shadow_memory(Address at);

/// Whether the page exists, whatever its protection.
bool is_mapped(Address at);

/// The process's mappings, read at the first question.
class MemoryMap {
public:
  /// For an address that `find_extent` does not know: `mappings`, or `none`.
  Extent find(Address at);
  /// Whether anything at all is mapped within a page of it.
  bool is_near_any(Address at);

private:
  void read();

  std::vector<Interval> all_;
  /// Those that may hold the program's data, joined where they are of one sort.
  std::vector<Interval> runs_;
};

/// Copies memory that may hold other objects, a sanitizer's red zones, or pages that have been
/// unmapped. What cannot be read comes out as zeros.
void read_loosely(void *to, Interval from);

/// Whether it is the C library's own static storage, where its allocator's free lists lead.
bool is_in_c_library(Address at);

/// Whether a module keeps constants there.
bool is_read_only_storage(Address at);

/// Whether these bytes are writable static storage of the executable, whose pages nothing else can
/// take while they are moved away.
bool is_in_executable(Interval bytes);

} // namespace weft::detail

#endif
