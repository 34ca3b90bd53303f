// What generated code wraps around an access. A template has one text for all its instantiations,
// so each probe passes on unchanged whatever it cannot check.
#ifndef WEFT_CHECK_PROBES_HPP
#define WEFT_CHECK_PROBES_HPP

#include <weft/check/checker.hpp>
#include <weft/weft.hpp>

#include <array>
#include <span>

namespace weft::detail::check {

template <class T> inline constexpr bool is_scratch = false;
template <class T, int Rank> inline constexpr bool is_scratch<Scratch<T, Rank>> = true;

template <class T> inline constexpr bool is_sequence = false;
template <class T, class A>
inline constexpr bool is_sequence<std::vector<T, A>> = !std::is_same_v<T, bool>;
template <class T, std::size_t N> inline constexpr bool is_sequence<std::span<T, N>> = true;
template <class T, std::size_t N> inline constexpr bool is_sequence<std::array<T, N>> = true;

/// True if `T &&` is an lvalue with bytes to watch.
template <class T>
inline constexpr bool is_memory =
    std::is_lvalue_reference_v<T> && std::is_object_v<std::remove_reference_t<T>> &&
    !std::is_empty_v<std::remove_reference_t<T>>;

WEFT_INLINE bool starts_like_poison(Bytes bytes) {
  constexpr unsigned char word[] = {poison, poison, poison, poison};
  return __builtin_memcmp(reinterpret_cast<const void *>(bytes.begin), word,
                          bytes.size < sizeof word ? bytes.size : sizeof word) == 0;
}

template <class T> WEFT_INLINE constexpr T read(T &&object, const Site &site) {
  if constexpr (is_memory<T>)
    if (Checker *const checker = running()) {
      const Bytes bytes = bytes_of(object);
      if (starts_like_poison(bytes)) [[unlikely]]
        checker->check_initialized(bytes, site);
      checker->read(bytes, site);
    }
  return static_cast<T &&>(object);
}

template <class T> WEFT_INLINE constexpr T update(T &&object, const Site &site) {
  if constexpr (is_memory<T>)
    if (Checker *const checker = running()) {
      if (starts_like_poison(bytes_of(object)) && !site.is_atomic) [[unlikely]]
        checker->check_initialized(bytes_of(object), site);
      checker->write(bytes_of(object), site, false);
    }
  return static_cast<T &&>(object);
}

template <class T> WEFT_INLINE T *read_through(T *pointer, const Site &site) {
  return __builtin_addressof(check::read(*pointer, site));
}

template <class T> WEFT_INLINE T *update_through(T *pointer, const Site &site) {
  return __builtin_addressof(check::update(*pointer, site));
}

/// The left side of an assignment. It lives to the end of the statement, and so sees both values.
template <class T> class Store {
  using Value = std::remove_cvref_t<T>;

public:
  WEFT_INLINE constexpr Store(T &&object, const Site &site)
      : object_(static_cast<T &&>(object)), site_(site) {
    if constexpr (is_memory<T>)
      if (running() != nullptr)
        __builtin_memcpy(before_, __builtin_addressof(object_), sizeof(Value));
  }

  WEFT_INLINE constexpr ~Store() {
    if constexpr (is_memory<T>)
      if (Checker *const checker = running())
        checker->write(bytes_of(object_), site_, is_unchanged());
  }

  [[nodiscard]] WEFT_INLINE constexpr T &&target() const { return static_cast<T &&>(object_); }

private:
  [[nodiscard]] WEFT_INLINE bool is_unchanged() const {
    if constexpr (std::is_trivially_copyable_v<Value> && may_have_padding<Value>)
      return same_bits<Value>(*reinterpret_cast<const Value *>(before_), object_);
    else
      return __builtin_memcmp(before_, __builtin_addressof(object_), sizeof(Value)) == 0;
  }

  T &&object_;
  const Site &site_;
  alignas(Value) unsigned char before_[sizeof(Value)];
};

template <class T> Store(T &&, const Site &) -> Store<T>;

/// What earlier iterations did is ordered before the rest of this one.
inline void acquire() {
  if (active != nullptr)
    active->acquired = ++active->now;
}

inline Order ordered(Order order) {
  if (acquires(order))
    acquire();
  return order;
}

/// An address may be that of the end.
enum class Reach { element, end };

template <class Base, Reach Limit> struct Indexed {
  using Type = std::remove_cvref_t<Base>;

  Base &&base;
  const Site &site;

  template <class I> WEFT_INLINE constexpr decltype(auto) operator[](I index) const {
    if (Checker *const checker = running())
      check(*checker, static_cast<Index>(index));
    return noted(base[index], static_cast<Index>(index));
  }

  template <class... I> WEFT_INLINE constexpr decltype(auto) operator()(I... indices) const {
    if (Checker *const checker = running())
      check(*checker, static_cast<Index>(indices)...);
    return noted(base(indices...), static_cast<Index>(indices)...);
  }

private:
  [[nodiscard]] WEFT_INLINE Index extent([[maybe_unused]] int dimension) const {
    if constexpr (is_array<Type> || is_scratch<Type>)
      return base.extent(dimension);
    else
      return static_cast<Index>(std::size(base));
  }

  template <class... I> WEFT_INLINE void check(const Checker &checker, I... indices) const {
    if constexpr (is_array<Type> || is_scratch<Type> || requires { std::size(base); }) {
      int d = 0;
      if (((indices >= 0 && indices < extent(d++) + (Limit == Reach::end)) && ...)) [[likely]]
        return;
      d = 0;
      checker.report_index(site, {sizeof...(I), {indices...}},
                           {sizeof...(I), {(void(indices), extent(d++))...}});
    }
  }

  /// The indices of a row of a nested array are kept before those within it.
  template <class T, class... I> WEFT_INLINE constexpr T &noted(T &element, I... indices) const {
    if (Checker *const checker = running()) {
      int rank = 0;
      if constexpr (std::is_bounded_array_v<Type>)
        if (checker->element.begin == bytes_of(base).begin &&
            checker->element.size == sizeof(Type) && checker->indices.rank < Point::capacity)
          rank = checker->indices.rank;
      ((checker->indices.at[rank++] = indices), ...);
      checker->indices.rank = rank;
      checker->element = bytes_of(element);
      checker->array = &site;
    }
    return element;
  }
};

template <Reach Limit = Reach::element, class Base>
WEFT_INLINE constexpr decltype(auto) indexed(Base &&base, const Site &site) {
  using Type = std::remove_cvref_t<Base>;
  if constexpr (is_array<Type> || is_scratch<Type> || is_sequence<Type> || std::is_array_v<Type> ||
                (std::is_pointer_v<Type> && !std::is_function_v<std::remove_pointer_t<Type>>))
    return Indexed<Base, Limit>{static_cast<Base &&>(base), site};
  else
    return static_cast<Base &&>(base);
}

} // namespace weft::detail::check

#endif
