// Evaluates a long loop's formulas in a small kernel before it. The loop's threads run only a few
// iterations each, and would otherwise spend much of their lives with no load in flight.
#ifndef WEFT_DETAIL_GPU_DEVICE_FORMULA_AGENT_HPP
#define WEFT_DETAIL_GPU_DEVICE_FORMULA_AGENT_HPP

#include <weft/detail/gpu/device/entry.hpp>
#include <weft/detail/gpu/device/result_slot.hpp>
#include <weft/detail/gpu/thread/formula_argument.hpp>

namespace weft::detail::gpu {

/// A thread for each formula.
template <int Count> struct FormulaAgent {
  static constexpr int max_threads = Count;
  static constexpr int min_blocks = 0;

  DeviceFormula formulas[Count];
  double *values[Count];

  WEFT_GPU_INLINE void run() const { *values[threadIdx.x] = formulas[threadIdx.x].evaluate(); }
};

/// How many times a loop must fill the device to pay for the launch.
constexpr Index waves_to_evaluate_ahead(DeviceFormula::Shape shape) {
  return shape == DeviceFormula::Shape::general ? 2 : 8;
}

/// Leaves each such formula as a single result.
template <int Most, std::size_t... I, class... Args>
void evaluate_ahead(const DeviceBinder &binder, Index iterations,
                    TupleParts<std::index_sequence<I...>, Args...> &arguments) {
  FormulaAgent<Most> agent{};
  ResultSlot *slots[Most];
  unsigned count = 0;
  const auto move_out = [&]<class Arg>([[maybe_unused]] Arg &argument) {
    if constexpr (is_formula<Arg>) {
      DeviceFormula &own = argument.formula;
      if (own.shape == DeviceFormula::Shape::leaf ||
          iterations < device_threads() * gpu::waves_to_evaluate_ahead(own.shape))
        return;
      slots[count] = &ResultSlot::take(binder);
      double *const value = agent.values[count] = &slots[count]->places().device->value;
      agent.formulas[count++] = own;
      own = {{.steps = unsigned(Arithmetic::result),
              .leaves = {reinterpret_cast<std::uintptr_t>(value)}},
             DeviceFormula::Shape::leaf};
    }
  };
  (move_out(detail::part<I>(arguments)), ...);
  // No other launch can take them until the loop is queued.
  for (unsigned i = 0; i < count; ++i)
    slots[i]->release();
  if (count == 0)
    return;
  const Entry &own = gpu::entry<FormulaAgent<Most>, Key<FormulaAgent<Most>>>();
  device::launch(own.address(), {}, {count, 1, 1}, 0, &agent, sizeof agent, binder.stream(),
                 {.early = own.attributes().can_start_early});
}

template <class Arguments> inline constexpr int formulas_in = 0;
template <class... Args>
inline constexpr int formulas_in<Tuple<Args...>> = (0 + ... + int{is_formula<Args>});

/// The threads of a reduction live long.
template <class Job>
void evaluate_ahead([[maybe_unused]] const DeviceBinder &binder, [[maybe_unused]] Job &job) {
  if constexpr (constexpr int count = formulas_in<typename Job::Arguments>;
                count > 0 && !Job::reduces) {
    if constexpr (fits_in_parameters(sizeof(FormulaAgent<count>)))
      gpu::evaluate_ahead<count>(binder, job.space.size(), job.arguments);
  }
}

} // namespace weft::detail::gpu

#endif
