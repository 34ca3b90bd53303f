// The macros that describe how files include each other, in headers that the output has copies of.
#include "Inputs/levels.hpp"

#include <cmath>
#include <cstdio>
#include <cstring>

#define SHOW(value) std::printf("%s = %g\n", #value, static_cast<double>(value))

using namespace std;

int main() {
  int levels[4];
  fill_with_level(levels, 4);
  std::printf("%d %d %d %d\n", __INCLUDE_LEVEL__, levels[3], is_included, inner_level);
  std::puts(std::strrchr(__BASE_FILE__, '/') + 1);
  SHOW(max(1, 2));
  SHOW(sizeof(exp10(1.0F)));
}
