// A shared handle to elements that host code and kernels both index.
#ifndef WEFT_ARRAY_HPP
#define WEFT_ARRAY_HPP

#include <weft/detail/memory/region.hpp>
#include <weft/detail/memory/slice.hpp>
#include <weft/detail/memory/storage.hpp>
#include <weft/detail/memory/strided_iterator.hpp>
#include <weft/detail/memory/view.hpp>
#include <weft/queue.hpp>

#include <span>
#include <type_traits>

namespace weft {

struct Uninitialized {
  explicit Uninitialized() = default;
};

/// Asks for an Array whose elements are not initialised.
inline constexpr Uninitialized uninitialized{};

namespace detail {

struct ArrayAccess;

/// The bytes of an array with these extents. Throws if one is negative or the size overflows.
inline std::size_t checked_bytes(const Index *extents, int rank, std::size_t element_size) {
  // Strides leave out some extents, so an extent of zero must not hide an overflow of the rest.
  auto bytes = static_cast<Index>(element_size);
  bool empty = false;
  for (int d = 0; d < rank; ++d) {
    if (extents[d] < 0)
      fail("Array: extent %d is negative (%lld)", d, static_cast<long long>(extents[d]));
    if (extents[d] == 0)
      empty = true;
    else if (__builtin_mul_overflow(bytes, extents[d], &bytes))
      fail("Array: the size overflows 64 bits at extent %d (%lld)", d,
           static_cast<long long>(extents[d]));
  }
  return empty ? 0 : static_cast<std::size_t>(bytes);
}

template <class From, class To>
concept SameOrMoreConst = std::is_same_v<From, To> || std::is_same_v<const From, To>;

template <class Range, class T>
concept ContiguousRangeOf = requires(const Range &range) {
  std::size(range);
  requires std::is_convertible_v<decltype(*std::data(range)), T>;
};

} // namespace detail

/// Copies and slices refer to the same elements. As with `std::span`, a `const Array<T>` still
/// writes, and an `Array<const T>` does not.
template <class T, int Rank = 1, class Layout = RowMajor> class Array {
  static_assert(1 <= Rank && Rank <= detail::max_rank, "an Array has 1 to 6 dimensions");

  using View = detail::View<T, Rank, Layout>;
  static constexpr bool writes = !std::is_const_v<T>;

public:
  using element_type = T;
  using value_type = detail::WithoutCv<T>;
  using layout_type = Layout;
  using iterator = std::conditional_t<View::contiguous, T *, detail::StridedIterator<T>>;
  static constexpr int rank = Rank;

  Array() = default;
  Array(const Array &) = default;

  /// Leaves `other` empty.
  WEFT_HOST_DEVICE WEFT_INLINE Array(Array &&other) noexcept
      : Array(other.view_, static_cast<detail::StorageHandle &&>(other.storage_)) {
    other.view_ = {};
  }

  WEFT_HOST_DEVICE WEFT_INLINE Array &operator=(Array other) noexcept {
    view_ = other.view_;
    storage_ = static_cast<detail::StorageHandle &&>(other.storage_);
    return *this;
  }

  /// Value-initialised elements.
  template <detail::IndexLike... Extents>
    requires(sizeof...(Extents) == Rank)
  explicit Array(Extents... extents) {
    constexpr bool zeros_will_do = std::is_trivially_default_constructible_v<value_type> &&
                                   !std::is_member_pointer_v<value_type>;
    allocate({static_cast<Index>(extents)...}, zeros_will_do);
    if constexpr (!zeros_will_do)
      detail::fill_region<value_type>(region(), value_type());
  }

  template <detail::IndexLike... Extents>
    requires(sizeof...(Extents) == Rank)
  explicit Array(Uninitialized /*tag*/, Extents... extents) {
    allocate({static_cast<Index>(extents)...}, false);
  }

  /// A copy of a contiguous range.
  template <detail::ContiguousRangeOf<T> Source>
    requires(Rank == 1)
  explicit Array(const Source &range) : Array(uninitialized, std::size(range)) {
    auto *const to = const_cast<value_type *>(storage_.locate(view_.data, true));
    const auto *const from = std::data(range);
    for (Index i = 0, count = size(); i < count; ++i) {
      const value_type element = from[i];
      __builtin_memcpy(static_cast<void *>(to + i), __builtin_addressof(element), sizeof(T));
    }
  }

  /// Adds `const`, or forgets the layout. At rank 1 the contiguous layouts are all the same.
  template <detail::SameOrMoreConst<T> U, class From>
    requires(std::is_same_v<From, Layout> || !View::contiguous ||
             (Rank == 1 && !std::is_same_v<From, Strided>))
  WEFT_HOST_DEVICE WEFT_INLINE Array(const Array<U, Rank, From> &other)
      : view_(other.view_.template as<View>()), storage_(other.storage_) {}

  /// Memory that the caller owns and kernels can reach.
  template <detail::IndexLike... Extents>
    requires(sizeof...(Extents) == Rank)
  WEFT_HOST_DEVICE static Array wrap(T *pointer, Extents... extents) {
    const Index sizes[] = {static_cast<Index>(extents)...};
    detail::Storage *storage = nullptr;
#if !defined(WEFT_DEVICE_PASS)
    if (!detail::in_kernel()) {
      const std::size_t bytes = detail::checked_bytes(sizes, Rank, sizeof(T));
      if (bytes > 0 && !pointer)
        detail::fail("Array::wrap: the pointer is null, but the array is not empty");
      storage = bytes > 0 ? detail::Storage::wrap(pointer, bytes) : nullptr;
    }
#endif
    return Array(View::dense(pointer, sizes), detail::StorageHandle(storage));
  }

  WEFT_HOST_DEVICE WEFT_INLINE Index size() const { return view_.size(); }
  WEFT_HOST_DEVICE WEFT_INLINE Index extent(int dimension) const {
    return view_.extents[dimension];
  }
  /// In elements.
  WEFT_HOST_DEVICE WEFT_INLINE Index stride(int dimension) const { return view_.stride(dimension); }

  template <detail::IndexLike... Indices>
  WEFT_HOST_DEVICE WEFT_INLINE T &operator()(Indices... indices) const {
    return *storage_.locate(view_.data + view_.offset(indices...), writes);
  }

  template <detail::IndexLike I> WEFT_HOST_DEVICE WEFT_INLINE T &operator[](I index) const {
    return (*this)(index);
  }

  WEFT_HOST_DEVICE WEFT_INLINE iterator begin() const {
    static_assert(Rank == 1, "only an Array of rank 1 has iterators");
    if constexpr (View::contiguous)
      return storage_.locate(view_.data, writes);
    else
      return {storage_.locate(view_.data, writes), stride(0)};
  }
  WEFT_HOST_DEVICE WEFT_INLINE iterator end() const { return begin() + size(); }

  /// Takes an index, a `Range` or `all` for each dimension. An index drops its dimension.
  template <class... Selectors>
  WEFT_HOST_DEVICE WEFT_INLINE Array<T, detail::slice_rank<Selectors...>, Strided>
  slice(Selectors... selectors) const {
    static_assert(sizeof...(Selectors) == Rank, "slice takes one argument for each dimension");
#if !defined(WEFT_DEVICE_PASS)
    if (storage_.on_host()) {
      int d = 0;
      ((detail::check_selector(selectors, d, extent(d)), ++d), ...);
    }
#endif
    return {detail::slice_of(view_, selectors...), detail::StorageHandle(storage_)};
  }

  /// New, writable elements with the same values.
  [[nodiscard]] Array<value_type, Rank, Layout> clone() const {
    Array<value_type, Rank, Layout> result;
    result.allocate(view_.extents, false);
    detail::copy_region<value_type>(result.region(), region());
    return result;
  }

  /// The elements in host memory. They all come at once, if they are on the device.
  std::span<T> host() const { return host_span<T>(); }
  std::span<const T> host_read() const { return host_span<const T>(); }

  /// The first element in device memory, once pending work has ended.
  T *device() const { return lend<T>(); }
  const T *device_read() const { return lend<const T>(); }

  /// The same, for work that is then put on `queue`: it is the queue that waits.
  T *device(const Queue &queue) const { return lend<T>(detail::state_of(&queue)); }
  const T *device_read(const Queue &queue) const { return lend<const T>(detail::state_of(&queue)); }

private:
  template <class, int, class> friend class Array;
  friend struct detail::ArrayAccess;

  WEFT_HOST_DEVICE WEFT_INLINE Array(const View &view, detail::StorageHandle &&storage)
      : view_(view), storage_(static_cast<detail::StorageHandle &&>(storage)) {}

  void allocate(const Index (&extents)[Rank], bool zeroed) {
    // This admits std::pair, which only its assignment keeps from being trivially copyable.
    static_assert(std::is_trivially_copyable_v<T> || std::is_trivially_copy_constructible_v<T>,
                  "Array elements must be trivially copyable");
    const std::size_t bytes = detail::checked_bytes(extents, Rank, sizeof(T));
    T *data = nullptr;
    if (bytes > 0) {
      storage_ = detail::StorageHandle(detail::Storage::allocate({bytes, alignof(T), zeroed}));
      data = static_cast<T *>(storage_.get()->data());
    }
    view_ = View::dense(data, extents);
  }

  detail::Region region() const { return detail::region_of(view_, storage_.get()); }

  template <class U> std::span<U> host_span() const {
    static_assert(View::contiguous, "a Strided array has gaps, so it has no span; index it");
#if defined(WEFT_TWO_MEMORIES)
    if (storage_.on_host())
      storage_.get()->move_to_host(view_.data, size() * sizeof(T), !std::is_const_v<U>);
#endif
    return {storage_.locate(view_.data, !std::is_const_v<U>), static_cast<std::size_t>(size())};
  }

  template <class U, class... OnQueue> U *lend([[maybe_unused]] OnQueue... queue) const {
#if defined(WEFT_TWO_MEMORIES)
    if (storage_.on_host())
      storage_.get()->lend(!std::is_const_v<U>, queue...);
#endif
    return view_.data;
  }

  View view_{};
  detail::StorageHandle storage_;
};

template <class Source>
explicit Array(const Source &range)
    -> Array<detail::WithoutCv<std::remove_reference_t<decltype(*std::data(range))>>>;

namespace detail {

template <class T> inline constexpr bool is_array = false;
template <class T, int Rank, class Layout>
inline constexpr bool is_array<Array<T, Rank, Layout>> = true;
template <class T> inline constexpr bool is_array<const T> = is_array<T>;

/// The runtime's way into an Array.
struct ArrayAccess {
  /// The elements as a kernel on the device sees them.
  template <class A> WEFT_HOST_DEVICE WEFT_INLINE static const auto &view(const A &array) {
    return array.view_;
  }

  /// The elements as the running code sees them.
  template <class A>
  WEFT_HOST_DEVICE WEFT_INLINE static auto local_view(const A &array, bool write) {
    auto view = array.view_;
    view.data = array.storage_.locate(view.data, write && A::writes);
    return view;
  }

  template <class A> static Storage *storage(const A &array) { return array.storage_.get(); }
  template <class A> static const StorageHandle &handle(const A &array) { return array.storage_; }
  template <class A> static Lender lender(const A &array) { return array.storage_.lender(); }
  template <class A> static Region region(const A &array) { return array.region(); }

  /// A handle that owns nothing. `lender` is the storage, if it is known.
  template <class T, int Rank, class Layout>
  WEFT_HOST_DEVICE WEFT_INLINE static Array<T, Rank, Layout>
  borrow(const View<T, Rank, Layout> &view, Lender lender = {}) {
    return {view, StorageHandle(lender)};
  }
};

} // namespace detail
} // namespace weft

#endif
