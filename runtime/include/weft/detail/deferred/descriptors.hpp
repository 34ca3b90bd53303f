// A deferred number as a kernel's capture, and as its reducer's target.
#ifndef WEFT_DETAIL_DEFERRED_DESCRIPTORS_HPP
#define WEFT_DETAIL_DEFERRED_DESCRIPTORS_HPP

#include <weft/detail/deferred/number.hpp>
#include <weft/detail/gpu/thread/formula_argument.hpp>
#include <weft/detail/gpu/thread/tagged_slot.hpp>
#include <weft/detail/reduce/reducers.hpp>

namespace weft::detail {

template <class T> struct FormulaCapture {
  const Deferred<T> *number;

  void declare(DeviceBinder & /*binder*/) const {}
  [[nodiscard]] gpu::FormulaArg<T> bind(const DeviceBinder & /*binder*/) const {
    return {number->pending().for_device(std::is_same_v<T, float>)};
  }
};

template <class T> FormulaCapture<T> formula(const Deferred<T> &number) { return {&number}; }

template <class Op, class T>
WEFT_HOST_DEVICE WEFT_INLINE auto with_target(const Reduction<Op, Snapshot<T>> &reducer, T &value) {
  return Reduction<Op, Variable<T>>{{{}, reducer.op, {&value}}};
}

template <class T>
WEFT_HOST_DEVICE WEFT_INLINE auto with_target(const ExactReduction<Snapshot<T>> &, T &value) {
  return ExactReduction<Variable<T>>{{}, {&value}};
}

/// What the kernel has. `Reducer` starts from a `Snapshot`, and this finishes it as the host would.
template <class Reducer> struct ReducerIntoSlot : Reducer {
  static constexpr bool writes_target = true;

  gpu::ResultPlaces places;

  WEFT_HOST_DEVICE WEFT_INLINE void finish(const typename Reducer::Partial &total) const {
    typename Reducer::Type value = this->target.get();
    detail::with_target(static_cast<const Reducer &>(*this), value).finish(total);
    places.device->value = value;
#if defined(WEFT_DEVICE_PASS)
    gpu::TaggedSlots<double>(places.host, ++places.device->writes).publish(0, value);
#endif
  }
};

/// A launch that throws after `bind` may or may not have queued its kernel. The slot's count of
/// writes is then in doubt, so its share is never given back.
template <class Reducer> struct DeferredReducer : Reducer {
  using Number = Deferred<typename Reducer::Type>;

  Number *number;
  /// The total is added to the number, whose value the kernel lacks.
  bool is_term = false;
  mutable gpu::ResultSlot *slot = nullptr;
  mutable bool must_wait = false;

  [[nodiscard]] ReducerIntoSlot<Reducer> bind(const DeviceBinder &binder) const {
    slot = &gpu::ResultSlot::take(binder);
    // Nothing else orders the program's own use of such memory after this kernel.
    must_wait = binder.uses_foreign_memory();
    return {*this, slot->places()};
  }

  void launched() const {
    slot->expect_write();
    const Number total{gpu::PendingNumber(*slot, std::is_same_v<typename Reducer::Type, float>)};
    if (must_wait)
      total.get();
    *number = is_term ? *number + total : total;
  }
};

template <class Op, class T> auto deferred_reduction(const Op &op, Deferred<T> &number) {
  const bool is_term = std::is_same_v<Op, op::Sum> && !number.is_known();
  const T start = is_term ? op::Sum::identity<T>() : number.get();
  return DeferredReducer<Reduction<Op, Snapshot<T>>>{{{{}, op, {{start}}}}, &number, is_term};
}

template <class T> auto deferred_exact(Deferred<T> &number) {
  return DeferredReducer<ExactReduction<Snapshot<T>>>{{{}, {{number.get()}}}, &number};
}

} // namespace weft::detail

#endif
