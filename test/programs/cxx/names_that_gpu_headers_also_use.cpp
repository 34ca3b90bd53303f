// User names that CUDA and HIP headers also declare keep the user's meaning.
#include <cstdio>
#include <weft/weft.hpp>

struct float3 {
  double x, y, z;
};
int min(int a, int b) { return a < b ? a : b; }
double rsqrt(double v) { return v / 4; }
constexpr int warpSize = 5;

int main() {
  const int n = 400, blockDim = 7;
  weft::Array<float3> points(n);
  long long check = 0;
  [[weft::parallel, weft::sum(check)]]
  for (int threadIdx = 0; threadIdx < n; ++threadIdx) {
    const int blockIdx = threadIdx / blockDim;
    points[threadIdx] = float3{double(blockIdx), rsqrt(threadIdx), double(warpSize)};
    check += min(blockIdx, 30) * (threadIdx + 1);
  }
  double real = 0;
  for (int i = 0; i < n; ++i)
    real += (points[i].x + points[i].y + points[i].z) * (i + 1);
  std::printf("integer %lld\nreal %.10g\nsize %d\n", check, real, int(sizeof(float3)));
}
