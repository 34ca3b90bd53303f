// nvcc spells a specialisation as its first mention did. If that went through a built-in trait of
// GCC 13, the host compiler refuses it in the signature of a template.
//
// REQUIRES: later-gcc, nvcc
// RUN: %weftc --backend=cuda --compiler=%root/build/tools/gcc/bin/g++ %s -o %t.cu -- %cflags
// RUN: %nvcc -ccbin %root/build/tools/gcc/bin/g++ -arch=sm_90 -c %t.cu -o %t.o %{cflags-cuda}
#include <weft/weft.hpp>

#include <vector>

double first(weft::Array<const double> values) { return values[0]; }

auto copy_of(const std::vector<float> &values) { return weft::Array(values); }

template <bool Twice> void scale(weft::Array<double> to, weft::Array<float> from) {
  [[weft::parallel]]
  for (weft::Index i = 0; i < to.size(); ++i)
    to[i] = Twice ? 2 * from[i] : from[i];
}

int main() { scale<true>(weft::Array<double>(4), weft::Array<float>(4)); }
