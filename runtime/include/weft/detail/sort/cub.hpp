// CUB's radix sort. weftc ends a CUDA file that sorts with this header, so no other file parses it.
#ifndef WEFT_DETAIL_SORT_CUB_HPP
#define WEFT_DETAIL_SORT_CUB_HPP

#include <weft/detail/arch/device.hpp>
#include <weft/detail/sort/radix.hpp>

// These would bring in headers whose global names, such as `half`, the file may have taken.
#undef CCCL_DISABLE_FP16_SUPPORT
#undef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_FP16_SUPPORT
#define CCCL_DISABLE_NVTX
#include <cub/device/device_radix_sort.cuh>

namespace weft::detail {

/// It is stable, and takes the two zeros for equal.
struct Cub {
  template <bool Descending, class Key>
  static void sort(const DeviceBinder &binder, void *scratch, std::size_t &bytes, Index count,
                   DoubleBuffer<Key> &keys) {
    ::cub::DoubleBuffer<Key> own(keys.current, keys.alternate);
    const cudaStream_t stream = stream_of(binder);
    constexpr int bits = 8 * sizeof(Key);
    if constexpr (Descending)
      check(binder, Sorts::SortKeysDescending(scratch, bytes, own, Count(count), 0, bits, stream));
    else
      check(binder, Sorts::SortKeys(scratch, bytes, own, Count(count), 0, bits, stream));
    follow(own, keys);
  }

  /// Values of one size share their kernels.
  template <bool Descending, class Key, class Value>
  static void sort(const DeviceBinder &binder, void *scratch, std::size_t &bytes, Index count,
                   DoubleBuffer<Key> &keys, DoubleBuffer<Value> &values) {
    using Bits = Unsigned<Value>;
    ::cub::DoubleBuffer<Key> own(keys.current, keys.alternate);
    ::cub::DoubleBuffer<Bits> moved(reinterpret_cast<Bits *>(values.current),
                                    reinterpret_cast<Bits *>(values.alternate));
    const cudaStream_t stream = stream_of(binder);
    constexpr int bits = 8 * sizeof(Key);
    if constexpr (Descending)
      check(binder,
            Sorts::SortPairsDescending(scratch, bytes, own, moved, Count(count), 0, bits, stream));
    else
      check(binder, Sorts::SortPairs(scratch, bytes, own, moved, Count(count), 0, bits, stream));
    follow(own, keys);
    follow(moved, values);
  }

private:
  using Sorts = ::cub::DeviceRadixSort;
  using Count = std::uint32_t;

  static cudaStream_t stream_of(const DeviceBinder &binder) {
    device::flush();
    return static_cast<cudaStream_t>(binder.stream());
  }

  template <class Bits, class T>
  static void follow(const ::cub::DoubleBuffer<Bits> &sorted, DoubleBuffer<T> &buffer) {
    if (sorted.selector != 0)
      std::swap(buffer.current, buffer.alternate);
  }

  static void check(const DeviceBinder &binder, cudaError_t status) {
    if (status != cudaSuccess)
      fail(binder.site(), "%s", cudaGetErrorString(status));
  }
};

} // namespace weft::detail

namespace weft_library {

template <class Keys, class Values, class Less>
  requires weft::detail::RadixSortable<Keys, Values, Less>
bool weft_sort_by_radix(InKernels /*where*/, const weft::Queue &queue, Keys keys, Values values,
                        Less less) {
  // CUB would take an earlier call's error for its own.
  static_cast<void>(cudaGetLastError());
  return keys.size() <= INT32_MAX &&
         weft::detail::radix_sort<weft::detail::Cub>(queue, keys, values, less);
}

} // namespace weft_library

#endif
