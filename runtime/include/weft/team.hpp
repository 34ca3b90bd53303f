// Scratch memory of run-time size, and the collectives of an `spmd` block.
#ifndef WEFT_TEAM_HPP
#define WEFT_TEAM_HPP

#include <weft/atomic.hpp>
#include <weft/detail/base/config.hpp>
#include <weft/detail/base/scratch_plan.hpp>
#include <weft/detail/team/native_group.hpp>
#include <weft/error.hpp>

#include <new>
#include <type_traits>

namespace weft {

/// Uninitialised row-major memory for one iteration of a `teams`, `threads` or `parallel` loop.
/// A copy refers to the same elements, which last as long as the variable that declared them.
template <class T, int Rank = 1> class Scratch {
  static_assert(Rank >= 1 && Rank <= 6, "a Scratch has 1 to 6 dimensions");
  static_assert(std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>,
                "Scratch elements must be trivial to copy and destroy");

public:
  using value_type = T;

  template <class... Extents>
    requires(sizeof...(Extents) == Rank && (std::is_convertible_v<Extents, Index> && ...))
  explicit Scratch(Extents... extents) : extents_{static_cast<Index>(extents)...} {
    std::size_t bytes = sizeof(T);
    for (const Index extent : extents_)
      if (extent < 0 || __builtin_mul_overflow(bytes, extent, &bytes))
        detail::fail("Scratch: the extent %lld is negative or too large",
                     static_cast<long long>(extent));
    owned_ = ::operator new(bytes, std::align_val_t{alignof(T)}, std::nothrow);
    if (owned_ == nullptr)
      detail::fail("cannot allocate %zu bytes for a Scratch", bytes);
    data_ = static_cast<T *>(owned_);
  }

#ifndef WEFT_SERIAL
  /// For generated code: a view of memory that the launch reserved. This and the destructor are
  /// `constexpr` because nvcc calls an unmarked lambda only if its variables have literal types.
  template <class... Extents>
  WEFT_HOST_DEVICE WEFT_INLINE constexpr Scratch(detail::ScratchSlot slot, Extents... extents)
      : extents_{static_cast<Index>(extents)...} {
    using detail::Level, detail::native::Group;
    data_ = reinterpret_cast<T *>(slot.level == Level::team
                                      ? Group<Level::team>::spillable(slot.offset)
                                      : Group<Level::thread>::spillable(slot.offset));
  }
#endif

  WEFT_HOST_DEVICE WEFT_INLINE Scratch(const Scratch &other) { refer_to(other); }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,cert-oop54-cpp): ownership never moves.
  WEFT_HOST_DEVICE WEFT_INLINE Scratch &operator=(const Scratch &other) {
    refer_to(other);
    return *this;
  }

  WEFT_HOST_DEVICE WEFT_INLINE constexpr ~Scratch() {
#ifndef WEFT_DEVICE_PASS
    if (owned_ != nullptr)
      ::operator delete(owned_, std::align_val_t{alignof(T)});
#endif
  }

  template <class... Indices>
    requires(sizeof...(Indices) == Rank)
  WEFT_HOST_DEVICE WEFT_INLINE T &operator()(Indices... indices) const {
    Index offset = 0;
    int dimension = 0;
    ((offset = offset * extents_[dimension++] + static_cast<Index>(indices)), ...);
    return data_[offset];
  }

  WEFT_HOST_DEVICE WEFT_INLINE T &operator[](Index index) const
    requires(Rank == 1)
  {
    return data_[index];
  }

  [[nodiscard]] WEFT_HOST_DEVICE WEFT_INLINE Index size() const { return stride(0) * extents_[0]; }

  [[nodiscard]] WEFT_HOST_DEVICE WEFT_INLINE Index extent(int dimension) const {
    return extents_[dimension];
  }

  [[nodiscard]] WEFT_HOST_DEVICE WEFT_INLINE Index stride(int dimension) const {
    Index elements = 1;
    for (int d = 1; d < Rank; ++d)
      elements *= d > dimension ? extents_[d] : 1;
    return elements;
  }

  [[nodiscard]] WEFT_HOST_DEVICE WEFT_INLINE T *begin() const { return data_; }
  [[nodiscard]] WEFT_HOST_DEVICE WEFT_INLINE T *end() const { return data_ + size(); }

private:
  WEFT_HOST_DEVICE WEFT_INLINE void refer_to(const Scratch &other) {
    data_ = other.data_;
    for (int d = 0; d < Rank; ++d)
      extents_[d] = other.extents_[d];
  }

  T *data_ = nullptr;
  Index extents_[Rank];
  void *owned_ = nullptr;
};

/// The threads that run an `spmd` block. Every one of them must reach each collective.
class Team {
  using Members = detail::native::Group<detail::Level::team>;

  template <class Reducer> struct Join {
    WEFT_ALSO_HOST_ONLY
    template <class T> WEFT_HOST_DEVICE void operator()(T &into, const T &from) const {
      reducer.join(into, from);
    }
    Reducer &reducer;
  };

  struct Add {
    WEFT_ALSO_HOST_ONLY
    template <class T> WEFT_HOST_DEVICE void operator()(T &into, const T &from) const {
      into += from;
    }
  };

public:
  [[nodiscard]] WEFT_HOST_DEVICE int rank() const { return Members::rank(); }
  [[nodiscard]] WEFT_HOST_DEVICE int size() const { return Members::size(); }

  /// Waits for the whole team, and orders all its memory.
  WEFT_HOST_DEVICE void barrier() const { Members::barrier(); }

  /// The value that thread `root` gave.
  template <class T> WEFT_HOST_DEVICE T broadcast(T value, int root) const {
    Members::broadcast_from(root, value);
    return value;
  }

  /// All threads' values, joined by the reducer.
  WEFT_ALSO_HOST_ONLY
  template <class T, class Reducer>
  WEFT_HOST_DEVICE auto reduce(const T &value, Reducer reducer) const {
    std::remove_cvref_t<decltype(reducer.identity())> result = value;
    Members::reduce(result, Join<Reducer>{reducer});
    return result;
  }

  /// The sum of the values of all lower ranks.
  template <class T> WEFT_HOST_DEVICE T scan(T value, std::nullptr_t = nullptr) const {
    return scan(value, static_cast<T *>(nullptr));
  }

  /// The same, offset by one atomic fetch-add of the team's total to `*global`.
  template <class T> WEFT_HOST_DEVICE T scan(std::type_identity_t<T> value, T *global) const {
    const T total = Members::exclusive_scan(value, T{}, Add{});
    if (global == nullptr)
      return value;
    T offset = broadcast(rank() == 0 ? weft::atomic_fetch_add(global, total) : T{}, 0);
    offset += value;
    return offset;
  }
};

/// The team of the enclosing `spmd` block. In the serial program it has one thread.
WEFT_HOST_DEVICE inline Team this_team() { return {}; }

} // namespace weft

#endif
