// Eigen's fixed-size types, whose host build uses SIMD that a GPU does not have.
// includes: Eigen
#include <weft/weft.hpp>

#include <Eigen/Core>
#include <cstdio>

int main() {
  const int n = 1000;
  weft::Array<double> norms(n);
  Eigen::Matrix3d turn;
  turn << 0, 1, 0, -1, 0, 0, 0, 0, 2;
  double total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < n; ++i) {
    const Eigen::Vector3d point(i, 1, 2);
    const Eigen::Vector3d moved = turn * point + 0.5 * point;
    norms[i] = moved.norm();
    total += moved.dot(point);
  }
  std::printf("%.10g %.10g\n", total, norms[7]);
}
