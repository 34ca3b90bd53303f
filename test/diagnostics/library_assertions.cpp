// HIP's compiler reads <algorithm> before the runtime can replace libstdc++'s assertions, and no GPU
// can use a debug vector of bits.
// RUN: %weftc --syntax-only --backend=hip %s -- %cflags -D_GLIBCXX_DEBUG -Xclang -verify
#include <algorithm>
#include <vector>

void count(std::vector<int> &values, const std::vector<bool> &flags) {
  [[weft::parallel]] // expected-note {{in this kernel}}
  for (int i = 0; i < 8; ++i)
    values[i] = flags.at(i); // expected-error {{is not available on a GPU}}
}

void limit(std::vector<int> &values) {
  [[weft::parallel]] // expected-note {{in this kernel}}
  for (int i = 0; i < 8; ++i)
    values[i] = std::clamp(values[i], 0, 9); // expected-error {{'std::clamp' is not available on a GPU}}
}
