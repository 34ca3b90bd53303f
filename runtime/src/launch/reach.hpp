// The memory that a kernel reaches from some objects, and the facts on which that rests.
#ifndef WEFT_SRC_LAUNCH_REACH_HPP
#define WEFT_SRC_LAUNCH_REACH_HPP

#include "array/storage_registry.hpp"
#include "heap/extent.hpp"
#include "launch/claims.hpp"

#include <tuple>

namespace weft::detail {

/// How a kernel gets to some memory. That decides which of its two addresses the host should find
/// in a pointer that the kernel stores.
enum class Route : unsigned char {
  host_pointer,
  handle,
  device_pointer,
  /// A word that holds the twin's address, but may be stale or no part of what the kernel uses.
  guessed_device_pointer
};

/// Where an address leads.
struct Location {
  enum class Memory : unsigned char {
    host,
    /// The host's, but named by its twin's address.
    twin,
    /// The user's own device memory.
    device,
    /// Pinned or managed, and so used in place.
    both
  };

  Memory memory;
  /// The host's address for the first two, and the device's for the others.
  Address at;
  Extent extent;
  Route route = Route::host_pointer;

  [[nodiscard]] bool is_foreign() const { return memory >= Memory::device; }
};

/// Does not look at the process's mappings.
Location locate(Address at);

struct Reached : Demand {
  Footprint::Role role = Footprint::Role::plain;
  /// The start of its large block, or zero.
  Address owner = 0;
  /// Otherwise it only needs a twin.
  bool is_used = true;
  bool stores_pointers = false;
  /// The host must see the kernel's writes at once.
  bool stores_arrays = false;
  bool is_static = false;
  /// The kernel takes them for characters, so they may be those of any object.
  bool is_raw = false;
  Route route = Route::handle;
  /// Set for each launch.
  Block *block = nullptr;
};

/// Adjacent objects that hold pointers.
struct Seed {
  /// For the array that `first` points into. Finding its ends means reading it.
  static constexpr std::size_t unknown_count = SIZE_MAX;

  Address first;
  std::size_t count;
  const UsePlan *plan;
  Trust trust;
  /// With an unknown count, the objects that the kernel's subscripts can name, if they are known.
  Interval entries{};

  /// One walk serves any subscripts that stay within it.
  bool operator<(const Seed &other) const {
    return std::tie(first, count, plan, trust) <
           std::tie(other.first, other.count, other.plan, other.trust);
  }
};

struct Reach {
  struct Foreign {
    /// Empty if the extent is not known.
    Interval bytes;
    bool is_written;
    Footprint::Role role;
  };

  struct StoredArray {
    const void *handle;
    DeviceStorage *storage;
  };

  /// A word that the walk read, and a pointer that it located after reading so many.
  struct Word {
    Address at;
    Address value;
  };
  struct Lookup {
    std::size_t words;
    Address at;
    Extent extent;
  };
  /// Protected memory need not be compared.
  struct Version {
    Address block;
    std::uint64_t edits = 0;
    std::uint64_t pointer_stores = 0;
    bool is_followed = false;
  };

  /// A raw pointer to objects that hold pointers, with subscripts that the launch cannot compute.
  struct OpenTable {
    Location place;
    const UsePlan *plan;
    Trust trust;
  };

  void clear();
  /// Elements of the Array that owns `block`.
  void add_owned(const char *name, Block &block, const Footprint &elements);
  /// Returns false unless the elements lie in an allocation that an earlier launch has used.
  bool try_add_resident(const char *name, const Footprint &elements);
  /// Sorts the slots, and joins neighbouring ranges.
  void compact();
  /// Call it once the launch has protected the pages.
  void note_versions();
  [[nodiscard]] bool versions_hold() const;
  /// Whether it writes bytes that `other` uses.
  [[nodiscard]] bool writes_into(const Reach &other) const;
  /// Whether a new walk would find the same.
  [[nodiscard]] bool is_current() const;

  std::vector<Reached> ranges;
  std::vector<Slot> slots;
  std::vector<Foreign> foreign;
  std::vector<FoundStorage> wrapped;
  bool uses_host_in_place = false;

  /// Memory in which the kernel may store Arrays, and the Arrays that it may overwrite.
  std::vector<Interval> array_homes;
  std::vector<StoredArray> replaceable_arrays;

  std::vector<OpenTable> open_tables;
  /// Elements without pointers, which end any table beside them.
  std::vector<Interval> borders;
  Claims claims;

  std::vector<Word> words;
  std::vector<Lookup> lookups;
  std::vector<Version> versions;
  /// The part of its seed's array that the walk has searched.
  Interval searched;
  /// It is a table of rows, at any depth, so the kernel reaches what it writes in just one way.
  bool is_table = false;
  bool is_reusable = true;
  bool is_new = true;

private:
  Reached &add_in_block(const char *name, Block &block, Address first, const Footprint &elements);
};

} // namespace weft::detail

#endif
