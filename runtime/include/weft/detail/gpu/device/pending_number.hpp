// A number that depends on results for which the host has not waited.
#ifndef WEFT_DETAIL_GPU_DEVICE_PENDING_NUMBER_HPP
#define WEFT_DETAIL_GPU_DEVICE_PENDING_NUMBER_HPP

#include <weft/detail/gpu/device/result_slot.hpp>
#include <weft/detail/math/formula.hpp>

namespace weft::detail::gpu {

/// A formula, with a share in the slot of each of its results. An operation that would make it too
/// large first waits for an operand.
class PendingNumber {
public:
  PendingNumber() = default;
  explicit PendingNumber(double constant);
  /// Takes over one share.
  PendingNumber(ResultSlot &result, bool is_float);
  PendingNumber(const PendingNumber &other) { *this = other; }
  PendingNumber &operator=(const PendingNumber &other) {
    if (!empty() || !other.empty())
      assign(other);
    return *this;
  }
  ~PendingNumber() {
    if (!empty())
      release();
  }

  [[nodiscard]] bool empty() const { return formula_.steps == 0; }

  void apply(Arithmetic operation);
  void apply(Arithmetic operation, PendingNumber right);
  /// Rounds to `float`.
  void narrow();

  /// Waits for the results, and leaves this empty.
  double take_value();
  /// With `as_float`, the kernel rounds the value to that.
  [[nodiscard]] DeviceFormula for_device(bool as_float) const;

private:
  template <class Visit> void for_each_result(Visit visit) const;
  [[nodiscard]] int steps() const;
  void release() const;
  void assign(const PendingNumber &other);
  void settle();

  /// A result's leaf is the address of its slot.
  Formula formula_;
  int leaves_ = 0;
  /// Rounding to `float` would change nothing.
  bool is_float_ = false;
};

/// Whether the thread rounds as a formula does.
bool rounds_to_nearest();

} // namespace weft::detail::gpu

#endif
