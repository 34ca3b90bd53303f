// The conditions under which a launch takes the schedule that weftc has chosen.
#ifndef WEFT_DETAIL_GENERATED_SCHEDULE_HPP
#define WEFT_DETAIL_GENERATED_SCHEDULE_HPP

#include <weft/atomic.hpp>
#include <weft/detail/base/lock_step.hpp>
#include <weft/detail/capture/scan_aliases.hpp>
#include <weft/detail/cpu/separation.hpp>

namespace weft::detail {

/// The least and greatest value of an integer, in interval arithmetic. Doubles cannot overflow; one
/// that is too large to be exact makes the interval unknown, and every condition on it false.
struct Bounds {
  double least;
  double greatest;

  // NOLINTNEXTLINE(google-explicit-constructor): constants stand in formulas.
  constexpr Bounds(double value) : Bounds(value, value) {}
  constexpr Bounds(double low, double high) : least(low), greatest(high) {
    constexpr double exact = 0x1p52;
    if (!(-exact < low && high < exact)) {
      least = -exact;
      greatest = exact;
      is_known = false;
    }
  }

  bool is_known = true;

  [[nodiscard]] constexpr double least_magnitude() const {
    return least > 0 ? least : greatest < 0 ? -greatest : 0;
  }
  [[nodiscard]] constexpr double greatest_magnitude() const {
    return greatest > -least ? greatest : -least;
  }
  [[nodiscard]] constexpr Bounds known_if(bool condition) const {
    return condition ? *this : Bounds(0x1p52);
  }
};

template <class... Others> constexpr Bounds hull(Bounds first, const Others &...others) {
  for (const Bounds &other : {first, Bounds(others)...})
    first = {other.least < first.least ? other.least : first.least,
             other.greatest > first.greatest ? other.greatest : first.greatest};
  return first;
}

constexpr Bounds operator+(Bounds a, Bounds b) {
  return Bounds(a.least + b.least, a.greatest + b.greatest).known_if(a.is_known && b.is_known);
}
constexpr Bounds operator-(Bounds a, Bounds b) { return a + Bounds(-b.greatest, -b.least); }
constexpr Bounds operator*(Bounds a, Bounds b) {
  return hull(a.least * b.least, a.least * b.greatest, a.greatest * b.least,
              a.greatest * b.greatest)
      .known_if(a.is_known && b.is_known);
}

constexpr bool lies_within(Bounds value, double least, double greatest) {
  return value.is_known && least <= value.least && value.greatest <= greatest;
}

/// A term of a subscript, as `n * n * k` is of `i + n * j + n * n * k`.
struct Digit {
  Bounds stride;
  Bounds counter;

  [[nodiscard]] constexpr Bounds difference() const { return stride * (counter - counter); }
};

constexpr Digit digit(Bounds stride, Bounds counter) { return {stride, counter}; }

/// `stride` times the steps between two values of `counter` is never `distance`, plus a difference
/// of each of the `others`.
template <class... Others>
constexpr bool never_meet(Bounds stride, Bounds counter, Bounds distance, Others... others) {
  const Bounds farthest = Digit{stride, counter}.difference();
  Digit digits[] = {others..., Digit{0, 0}};
  const auto with_differences = [&](Bounds sum) {
    for (const Digit &each : digits)
      sum = sum + each.difference();
    return sum;
  };
  // As in a mixed radix, a digit that outweighs all else must cancel its own multiple in the
  // distance. They drop out from the greatest down.
  for (std::size_t round = 0; round != sizeof...(others); ++round)
    for (Digit &each : digits) {
      const Digit own = each;
      const double unit = own.stride.least_magnitude();
      if (unit == 0 || own.stride.least != own.stride.greatest)
        continue;
      const double multiple = __builtin_rint((distance.least + distance.greatest) / (2 * unit));
      const Bounds remainder = distance - (Bounds(unit) * multiple);
      each = {0, 0};
      if (const Bounds rest = with_differences(remainder + farthest);
          rest.is_known && rest.greatest_magnitude() < unit)
        distance = remainder;
      else
        each = own;
    }
  distance = with_differences(distance);
  return distance.is_known && farthest.is_known &&
         (distance.greatest_magnitude() < stride.least_magnitude() ||
          distance.least_magnitude() > farthest.greatest_magnitude());
}

/// Of a counter whose last value is at most `span` from its first.
constexpr double most_trips(Bounds span, double step) {
  return ((step > 0 ? span.greatest : span.least) / step) + 1;
}

template <class T> cpu::Extent extent_of_object(const T &object) {
  const auto begin = reinterpret_cast<std::uintptr_t>(__builtin_addressof(object));
  return {begin, begin + sizeof(T)};
}

template <class Container> cpu::Extent extent_of_elements(const Container &container) {
  const ElementRun run = detail::elements_of("", container);
  const auto begin = std::uintptr_t(run.first);
  return {begin, run.count > 0 ? begin + ((run.count - 1) * run.pitch) + run.bytes : begin};
}

template <class T> cpu::Extent extent_of_elements(T *pointer, Bounds subscripts) {
  const Bounds bytes = (subscripts + Bounds(0, 1)) * double(sizeof(T));
  const auto base = reinterpret_cast<std::uintptr_t>(pointer);
  const cpu::Extent extent{base + Index(bytes.least), base + Index(bytes.greatest)};
  return bytes.is_known && extent.begin <= extent.end ? extent : cpu::Extent{0, UINTPTR_MAX};
}

constexpr cpu::Extent written(cpu::Extent extent) { return {extent.begin, extent.end, true}; }

template <class... Extents> bool are_apart(const Extents &...extents) {
  const cpu::Extent all[] = {extents...};
  return cpu::are_separate(all, sizeof...(Extents));
}

/// Zero unless an allocation starts there. It needs two memories.
std::size_t bytes_allocated_at(const void *first);

/// All that a subscript of the pointer can name, or nothing if that is not known.
template <class T> std::span<T> allocation_at(T *first) {
  return {first, bytes_allocated_at(first) / sizeof(T)};
}

/// Updates of a larger container seldom collide, and its copies would not stay in fast memory.
template <class Container> bool is_worth_gathering(const Container &container) {
#if defined(WEFT_GPU)
  constexpr std::uintptr_t largest = 16 << 10;
#else
  constexpr std::uintptr_t largest = 256 << 10;
#endif
  const cpu::Extent extent = detail::extent_of_elements(container);
  return extent.begin < extent.end && extent.end - extent.begin <= largest;
}

/// Stands for a number while a kernel sums into it, and then adds that sum atomically.
template <class T> class Gathered {
public:
  explicit Gathered(T &target) : target_(target) {}
  Gathered(const Gathered &) = delete;
  Gathered &operator=(const Gathered &) = delete;
  ~Gathered() { weft::atomic_add(&target_, sum); }

  /// Minus zero is the identity of floating-point addition.
  T sum = std::is_floating_point_v<T> ? T(-T()) : T();

private:
  T &target_;
};

} // namespace weft::detail

#endif
