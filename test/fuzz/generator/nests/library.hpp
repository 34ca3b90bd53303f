// What the programs of the family `nests` may use.
#pragma once

#include "prelude.hpp"

#include <cmath>

/// Cells behind an accessor.
template <class T> struct Cells {
  T *data;

  T &operator()(long index) const { return data[index]; }
};

template <class T> void accumulate_into(T &total, T term) { total += term; }

/// A number that every element type holds exactly, as it does the sum of very many.
template <class T> T small(u32 bits) { return T(bits & 255U); }

template <class T> u32 bits_of(T value) { return u32(u64(value)); }

/// All its bits count, but not the sign of a zero or the kind of a NaN.
inline u32 real_bits(double value) {
  u64 bits = 0;
  if (value < 0 || value > 0)
    __builtin_memcpy(&bits, &value, sizeof bits);
  return mix(u32(bits), u32(bits >> 32)) >> 8;
}

template <class T> void fill_cells(weft::Array<T> cells, u32 key) {
  for (T &cell : cells.host())
    cell = small<T>((key = mix(key, 77)) >> 9);
}
