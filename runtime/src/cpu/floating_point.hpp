// Carries the launching thread's floating-point environment to the other threads of a kernel.
#ifndef WEFT_SRC_CPU_FLOATING_POINT_HPP
#define WEFT_SRC_CPU_FLOATING_POINT_HPP

#include <cfenv>
#include <cstring>

namespace weft::detail::cpu {

/// Reading or writing a whole `fenv_t` would take longer than a short kernel.
struct FloatingPoint {
  /// Rounding, traps, and the flushing of subnormal numbers.
  femode_t modes;
  /// The exceptions that have been raised.
  int flags;

  static FloatingPoint of_this_thread() {
    FloatingPoint state{};
    fegetmode(&state.modes);
    state.flags = std::fetestexcept(FE_ALL_EXCEPT);
    return state;
  }
};

/// Gives this thread another's environment for a while. OpenMP's threads also run the program's own
/// regions, so they get theirs back.
class FloatingPointScope {
public:
  explicit FloatingPointScope(const FloatingPoint &wanted)
      : own_(FloatingPoint::of_this_thread()), known_(wanted.flags) {
    if (hidden() != 0)
      std::feclearexcept(hidden());
    if (std::memcmp(&own_.modes, &wanted.modes, sizeof wanted.modes) != 0)
      fesetmode(&wanted.modes);
  }
  FloatingPointScope(const FloatingPointScope &) = delete;
  FloatingPointScope &operator=(const FloatingPointScope &) = delete;

  ~FloatingPointScope() {
    fesetmode(&own_.modes);
    if (hidden() != 0)
      fesetexcept(hidden());
  }

  /// The exceptions that were raised here and not yet on the other thread.
  [[nodiscard]] int new_flags() const { return std::fetestexcept(FE_ALL_EXCEPT) & ~known_; }

private:
  [[nodiscard]] int hidden() const { return own_.flags & ~known_; }

  FloatingPoint own_;
  int known_;
};

} // namespace weft::detail::cpu

#endif
