// The stable sort of libstdc++'s parallel mode, which runs on OpenMP.
#include "../peer.hpp"

#include <parallel/algorithm>

#include <functional>
#include <tuple>

namespace bench {
namespace {

template <class Problem, class Order = std::less<>> void sort(const Problem &p) {
#pragma omp parallel for
  for (Index i = 0; i < p.n; ++i)
    p.out[i] = p.in[i];
  __gnu_parallel::stable_sort(p.out, p.out + p.n, Order());
}

[[maybe_unused]] const std::tuple peers{openmp(sort<Sort<unsigned>>), openmp(sort<Sort<double>>),
                                        openmp(sort<MergeSort, MergeSort::Order>)};

} // namespace
} // namespace bench
