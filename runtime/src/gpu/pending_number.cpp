#include <weft/detail/gpu/device/pending_number.hpp>

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>
#include <utility>

namespace weft::detail::gpu {
namespace {

ResultSlot &slot_of(std::uint64_t leaf) { return *reinterpret_cast<ResultSlot *>(leaf); }

std::uint64_t as_step(Arithmetic operation, int position) {
  return std::uint64_t{unsigned(operation)} << (position * Formula::step_bits);
}

bool is_float(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() && float(value) == value;
}

/// Finds a leaf or a quotient of two, under any negations.
DeviceFormula with_shape(const Formula &general, int steps, bool as_float) {
  using Shape = DeviceFormula::Shape;
  Formula plain = general;
  plain.steps = plain.narrowed = 0;
  int leaves = 0;
  bool negates = false;
  bool divides = false;
  for (int step = 0; step < steps; ++step) {
    const Arithmetic operation = general.operation(step);
    if (operation <= Arithmetic::result && leaves < 2)
      plain.steps |= as_step(operation, leaves++);
    else if (operation == Arithmetic::negate)
      negates = !negates;
    else if (operation == Arithmetic::divide)
      divides = true;
    else
      return {general, Shape::general};
    if (general.narrows(step) && !(as_float && (divides || step + 1 == steps)))
      return {general, Shape::general};
  }
  if (!divides && negates) {
    plain.steps |= as_step(Arithmetic::constant, 1);
    plain.leaves[1] = std::bit_cast<std::uint64_t>(1.0);
  }
  return {plain, negates ? Shape::negated_quotient : divides ? Shape::quotient : Shape::leaf};
}

} // namespace

PendingNumber::PendingNumber(double constant) : leaves_(1), is_float_(is_float(constant)) {
  formula_.steps = as_step(Arithmetic::constant, 0);
  formula_.leaves[0] = std::bit_cast<std::uint64_t>(constant);
}

PendingNumber::PendingNumber(ResultSlot &result, bool is_float) : leaves_(1), is_float_(is_float) {
  formula_.steps = as_step(Arithmetic::result, 0);
  formula_.leaves[0] = reinterpret_cast<std::uintptr_t>(&result);
}

/// `visit` gets the position of each result among the leaves, and its slot.
template <class Visit> void PendingNumber::for_each_result(Visit visit) const {
  int leaf = 0;
  for (int step = 0; step < steps(); ++step) {
    const Arithmetic operation = formula_.operation(step);
    if (operation == Arithmetic::result)
      visit(leaf, slot_of(formula_.leaves[leaf]));
    leaf += operation <= Arithmetic::result ? 1 : 0;
  }
}

int PendingNumber::steps() const {
  return (int(std::bit_width(formula_.steps)) + Formula::step_bits - 1) / Formula::step_bits;
}

void PendingNumber::release() const {
  for_each_result([](int, ResultSlot &slot) { slot.release(); });
}

void PendingNumber::assign(const PendingNumber &other) {
  other.for_each_result([](int, ResultSlot &slot) { slot.retain(); });
  release();
  formula_ = other.formula_;
  leaves_ = other.leaves_;
  is_float_ = other.is_float_;
}

void PendingNumber::settle() { assign(PendingNumber(take_value())); }

void PendingNumber::apply(Arithmetic operation) {
  if (steps() == Formula::max_steps)
    settle();
  formula_.steps |= as_step(operation, steps());
  is_float_ &= operation != Arithmetic::sqrt;
}

void PendingNumber::apply(Arithmetic operation, PendingNumber right) {
  while (steps() + right.steps() >= Formula::max_steps ||
         leaves_ + right.leaves_ > Formula::max_leaves)
    (right.steps() > steps() ? right : *this).settle();
  right.for_each_result([](int, ResultSlot &slot) { slot.retain(); });
  const int own = steps();
  formula_.steps |= right.formula_.steps << (own * Formula::step_bits);
  formula_.steps |= as_step(operation, own + right.steps());
  formula_.narrowed |= right.formula_.narrowed << own;
  std::copy_n(right.formula_.leaves, right.leaves_, formula_.leaves + leaves_);
  leaves_ += right.leaves_;
  is_float_ = false;
}

void PendingNumber::narrow() {
  if (!std::exchange(is_float_, true))
    formula_.narrowed |= std::uint64_t{1} << (steps() - 1);
}

double PendingNumber::take_value() {
  for_each_result([](int, ResultSlot &slot) { slot.await(); });
  // The operations were asked for under the default rounding.
  const int rounding = std::fegetround();
  if (rounding != FE_TONEAREST)
    std::fesetround(FE_TONEAREST);
  const volatile double value =
      formula_.evaluate([](std::uint64_t leaf) { return slot_of(leaf).await(); });
  if (rounding != FE_TONEAREST)
    std::fesetround(rounding);
  assign({});
  return value;
}

DeviceFormula PendingNumber::for_device(bool as_float) const {
  Formula formula = formula_;
  for_each_result([&](int leaf, ResultSlot &slot) {
    formula.leaves[leaf] = reinterpret_cast<std::uintptr_t>(&slot.places().device->value);
  });
  return with_shape(formula, steps(), as_float);
}

bool rounds_to_nearest() { return std::fegetround() == FE_TONEAREST; }

} // namespace weft::detail::gpu
