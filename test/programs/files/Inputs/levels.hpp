// Has a kernel, and so is copied into the output.
#ifndef LEVELS_HPP
#define LEVELS_HPP

#include "inner_level.hpp"

#if __INCLUDE_LEVEL__ > 0
constexpr int is_included = 1;
#else
constexpr int is_included = 0;
#endif

inline void fill_with_level(int *levels, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    levels[i] = __INCLUDE_LEVEL__;
}

#endif
