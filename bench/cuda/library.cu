// CUB's sorts and cuRAND's Philox.
#include "device.cuh"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <curand_kernel.h>

namespace bench {
namespace {

template <class Key> Call radix_sort(const Sort<Key> &p) {
  const auto spare = zeroed_on_device<Key>(p.n);
  const Call sort = with_storage([=](void *storage, std::size_t &bytes) {
    return cub::DeviceRadixSort::SortKeys(storage, bytes, spare.get(), p.out, unsigned(p.n));
  });
  return [=] {
    check(cudaMemcpyAsync(spare.get(), p.in, p.n * sizeof(Key), cudaMemcpyDeviceToDevice));
    sort();
  };
}

Call merge_sort(const MergeSort &p) {
  const Call sort = with_storage([=](void *storage, std::size_t &bytes) {
    return cub::DeviceMergeSort::StableSortKeys(storage, bytes, p.out, unsigned(p.n),
                                                MergeSort::Order());
  });
  return [=] {
    check(cudaMemcpyAsync(p.out, p.in, p.n * sizeof *p.in, cudaMemcpyDeviceToDevice));
    sort();
  };
}

__global__ void fill(float4 *out) {
  const Index i = (Index{blockIdx.x} * blockDim.x) + threadIdx.x;
  curandStatePhilox4_32_10_t state;
  curand_init(RandomFill::seed, i, 0, &state);
  const uint4 words = curand4(&state);
  const auto unit = [](unsigned word) { return float(word >> 8U) * 0x1p-24F; };
  out[i] = {unit(words.x), unit(words.y), unit(words.z), unit(words.w)};
}

const Peer<Sort<unsigned>> narrow_peer("CUB", radix_sort<unsigned>);
const Peer<Sort<double>> wide_peer("CUB", radix_sort<double>);
const Peer<MergeSort> merge_peer("CUB", merge_sort);
const Peer<RandomFill> fill_peer("hand-written", [](const RandomFill &p) {
  return [=] { fill<<<unsigned(p.n / 4 / 256), 256>>>(reinterpret_cast<float4 *>(p.out)); };
});

} // namespace
} // namespace bench
