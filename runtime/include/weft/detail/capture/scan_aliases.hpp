// The launch-time check that a scan's terms do not read what its body stores.
#ifndef WEFT_DETAIL_CAPTURE_SCAN_ALIASES_HPP
#define WEFT_DETAIL_CAPTURE_SCAN_ALIASES_HPP

#include <weft/detail/capture/layout.hpp>
#include <weft/error.hpp>

#include <utility>

namespace weft::detail {

/// Objects of `bytes` each, `pitch` bytes apart.
struct ElementRun {
  const char *name;
  std::intptr_t first;
  Index bytes;
  Index pitch;
  Index count;

  [[nodiscard]] bool overlaps(const ElementRun &other) const {
    if (count <= 0 || other.count <= 0 || first >= other.end() || other.first >= end())
      return false;
    // Two columns of a matrix interleave.
    const Index gap = pitch > 0 ? (((other.first - first) % pitch) + pitch) % pitch : 0;
    return pitch != other.pitch || gap < bytes || pitch - gap < other.bytes;
  }

private:
  [[nodiscard]] std::intptr_t end() const { return first + ((count - 1) * pitch) + bytes; }
};

/// All elements of an array of any kind, the first behind a pointer, or any other object itself.
template <class T> ElementRun elements_of(const char *name, const T &array) {
  const auto run = [name]<class E>(E *first, Index stride, Index count) {
    constexpr Index bytes = sizeof(std::conditional_t<Complete<E>, E, char>);
    return ElementRun{name, reinterpret_cast<std::intptr_t>(first), bytes, stride * bytes, count};
  };
  if constexpr (is_array<T>) {
    const auto &view = ArrayAccess::view(array);
    return T::rank == 1 ? run(view.data, view.stride(0), view.size())
                        : run(view.data, 1, view.span());
  } else if constexpr (std::is_pointer_v<Unrestricted<T>>) {
    return run(array, 1, array != nullptr ? 1 : 0);
  } else if constexpr (is_span<T> || is_fixed_array<T> || requires {
                         requires VectorLike<T>;
                         std::data(array);
                       }) {
    return run(std::data(array), 1, static_cast<Index>(detail::usable_size(array)));
  } else {
    return run(__builtin_addressof(array), 1, 1);
  }
}

/// `count` elements from the index `start` on, as far as they exist.
template <class T>
ElementRun elements_of(const char *name, const T &array, Index start, Index count) {
  ElementRun run = detail::elements_of(name, array);
  if (!std::is_pointer_v<Unrestricted<T>> || run.count == 0) {
    count = start + count < run.count ? count : run.count - start;
    count += start < 0 ? std::exchange(start, 0) : 0;
  }
  run.first += start * run.pitch;
  run.count = count;
  return run;
}

/// The elements at a loop's counter plus `shift`.
template <class T, class Space>
  requires(Space::rank == 1)
ElementRun elements_of(const char *name, const T &array, const Space &space, Index shift) {
  const auto &axis = space.innermost();
  return detail::elements_of(name, array, static_cast<Index>(axis.first) + shift, axis.size());
}

/// The host's address for one that may be a twin's.
std::intptr_t host_address_of(std::intptr_t at);

/// An Array has the device's addresses, and a pointer into it may have either.
inline ElementRun on_host(ElementRun run) {
#if defined(WEFT_TWO_MEMORIES)
  run.first = host_address_of(run.first);
#endif
  return run;
}

/// Two memories only. False if the two are known to lie in different objects.
bool may_share_allocation(const ElementRun &one, const ElementRun &other);

inline void require_disjoint(const Site &site, const ElementRun &stored, const ElementRun &read) {
  if (on_host(stored).overlaps(on_host(read)))
    fail(site,
         "'%s' and '%s' are the same elements, so the scan's term would read what the loop has "
         "stored; store into a second array",
         stored.name, read.name);
}

/// The two may overlap, if they do not start together.
inline void require_distinct(const Site &site, const ElementRun &stored, const ElementRun &read) {
  if (on_host(stored).first == on_host(read).first && stored.pitch == read.pitch)
    require_disjoint(site, stored, read);
}

[[noreturn]] inline void refuse_scan(const Site &site, const char *stored, const char *read) {
  fail(site,
       "'%s' and '%s' may be the same elements, so the scan's term might read what the loop has "
       "stored; read the term into a local variable before the store",
       stored, read);
}

} // namespace weft::detail

#endif
