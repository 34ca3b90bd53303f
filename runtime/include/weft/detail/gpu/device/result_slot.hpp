// Where a kernel leaves a total that the host does not wait for.
#ifndef WEFT_DETAIL_GPU_DEVICE_RESULT_SLOT_HPP
#define WEFT_DETAIL_GPU_DEVICE_RESULT_SLOT_HPP

#include <weft/detail/capture/binder.hpp>

namespace weft::detail::gpu {

/// What a kernel has of a slot. It is the same at every use, so the slot counts its own writes.
struct ResultPlaces {
  struct OnDevice {
    double value;
    unsigned writes;
  };
  OnDevice *device;
  /// `TaggedSlots` in pinned memory, whose tag is the number of writes.
  std::uint64_t *host;
};

/// Only the default queue uses slots. Its kernels run in order, so a slot that the host has let go
/// may be written again while its readers are still queued.
class ResultSlot {
public:
  explicit ResultSlot(ResultPlaces places) : places_(places) {}

  /// The first free slot, with one share. A loop thus comes back to the same few.
  static ResultSlot &take(const DeviceBinder &binder);
  /// The kernel that writes it has been queued.
  void expect_write() { ++writes_; }

  void retain() { __atomic_add_fetch(&shares_, 1, __ATOMIC_RELAXED); }
  void release() { __atomic_sub_fetch(&shares_, 1, __ATOMIC_RELEASE); }

  [[nodiscard]] ResultPlaces places() const { return places_; }
  /// Waits for the value. Throws if a kernel has failed.
  double await();

private:
  ResultPlaces places_;
  const Site *site_ = nullptr;
  void *stream_ = nullptr;
  unsigned writes_ = 0;
  int shares_ = 0;
  bool has_arrived_ = false;
  double value_ = 0;
};

} // namespace weft::detail::gpu

#endif
