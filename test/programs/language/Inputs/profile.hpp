// Shared by two files of one program: a callable function, and a kernel that both translate.
#pragma once
#include <weft/weft.hpp>

struct Profile {
  weft::Array<int> heights;
  int base = 0;
};

[[weft::callable]] int raise_point(const Profile &profile, int i);

template <class T> T total_of(weft::Array<T> values) {
  T total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const T value : values)
    total += value;
  return total;
}

int total_elsewhere(const Profile &profile);
