// The launch computes a scratch extent, so its names must mean the same outside the kernel.
// RUN: %verify
#include <weft/weft.hpp>

#include <algorithm>

void refused(int n) {
  [[weft::teams]]
  for (int team = 0; team < 2; ++team) {
    using Wide = long;
    weft::Scratch<char> bytes(n * sizeof(Wide)); // expected-error {{the kernel declares 'Wide'}}
  }
}

// These variables hide the functions of the same names.
struct Grid {
  int count;

  void allowed(int size) {
    [[weft::teams]]
    for (int team = 0; team < 2; ++team) {
      using namespace std;
      const int fill = size + 1;
      weft::Scratch<int> cells(size + count + fill);
    }
  }
};
