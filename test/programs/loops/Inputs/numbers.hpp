// Small whole numbers, with which any order of sums gives one result.
#pragma once

#include <cmath>
#include <cstdio>
#include <vector>

template <class T> std::vector<T> numbers(int count, unsigned seed) {
  std::vector<T> values(count);
  for (T &value : values)
    value = T((seed = (seed * 1664525) + 1013904223) >> 26);
  return values;
}

template <class T> void report(const char *name, const std::vector<T> &values) {
  unsigned long hash = 0;
  for (const T value : values)
    hash = (hash * 31) + (std::isnan(value) ? 77 : (unsigned long)(long)value);
  std::printf("%s %lu\n", name, hash);
}
