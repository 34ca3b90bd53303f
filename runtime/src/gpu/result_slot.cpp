#include <weft/detail/gpu/device/result_slot.hpp>

#include "driver/driver.hpp"

#include <weft/detail/gpu/device/launch_plan.hpp>
#include <weft/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <deque>

namespace weft::detail::gpu {
namespace {

constexpr std::size_t words_per_slot = sizeof(double) / sizeof(std::uint32_t);

void add_slots(std::deque<ResultSlot> &slots, const DeviceBinder &binder) {
  constexpr std::size_t count = 256;
  constexpr std::size_t bytes = count * sizeof(ResultPlaces::OnDevice);
  auto *const device = static_cast<ResultPlaces::OnDevice *>(driver::try_allocate(bytes));
  if (device == nullptr)
    fail(binder.site(), "out of device memory: cannot allocate %zu bytes for the launch", bytes);
  driver::set(device, 0, bytes, binder.stream());
  auto *const host = static_cast<std::uint64_t *>(
      driver::allocate_pinned(count * words_per_slot * sizeof(std::uint64_t)));
  std::fill_n(host, count * words_per_slot, 0);
  for (std::size_t i = 0; i < count; ++i)
    slots.emplace_back(ResultPlaces{device + i, host + (i * words_per_slot)});
}

} // namespace

ResultSlot &ResultSlot::take(const DeviceBinder &binder) {
  // The binder's hold on the queue guards the list.
  static auto &slots = *new std::deque<ResultSlot>;
  const auto position = std::size_t(
      std::ranges::find_if(slots,
                           [](const ResultSlot &slot) {
                             return __atomic_load_n(&slot.shares_, __ATOMIC_ACQUIRE) == 0;
                           }) -
      slots.begin());
  if (position == slots.size())
    add_slots(slots, binder);
  ResultSlot &slot = slots[position];
  slot.retain();
  slot.site_ = &binder.site();
  slot.stream_ = binder.stream();
  slot.has_arrived_ = false;
  return slot;
}

double ResultSlot::await() {
  if (!has_arrived_) {
    std::array<std::uint32_t, words_per_slot> words{};
    await_words(*site_, stream_, places_.host, writes_, words.data(), words.size());
    value_ = std::bit_cast<double>(words);
    has_arrived_ = true;
  }
  return value_;
}

} // namespace weft::detail::gpu
