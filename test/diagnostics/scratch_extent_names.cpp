// The launch computes a scratch extent, so its names must mean the same outside the kernel.
// RUN: %verify
#include <weft/weft.hpp>

#include <algorithm>
#include <chrono>

void refused(int n) {
  [[weft::teams]]
  for (int team = 0; team < 2; ++team) {
    using Wide = long;
    weft::Scratch<char> bytes(n * sizeof(Wide)); // expected-error {{the kernel declares 'Wide'}}
  }
}

enum Mode { narrow = 1 };
namespace operators {
constexpr int operator*(Mode, int n) { return 8 * n; }
} // namespace operators
#define JOIN(a, b) a##b
#define STEP 1

void changed_meaning(int n, char x) {
  [[weft::teams]]
  for (int team = 0; team < 2; ++team) {
    using namespace operators;
    weft::Scratch<int> cells(narrow * n); // expected-error {{the kernel declares 'operator*'}}
  }
  [[weft::teams]]
  for (int team = 0; team < 2; ++team) {
    int x = team;
    const decltype(x) count = n;
    weft::Scratch<int> cells(count); // expected-error {{'count' is computed in the kernel}}
  }
  [[weft::teams]]
  for (int team = 0; team < 2; ++team) {
#undef STEP
#define STEP 8
    weft::Scratch<int> cells(n * JOIN(ST, EP)); // expected-error {{its macro may name what the kernel declares}}
  }
}

namespace settings {
constexpr int tile = 4;
} // namespace settings

void global_only_later(int n) {
  [[weft::teams]]
  for (int team = 0; team < 2; ++team) {
    using namespace settings;
    weft::Scratch<int> cells(n * tile); // expected-error {{the kernel declares 'tile'}}
  }
}
using settings::tile;

void same_meaning(int n) {
  [[weft::teams]]
  for (int team = 0; team < 2; ++team) {
    using namespace std;
    using namespace std::chrono;
    weft::Scratch<int> cells(size_t(n) * sizeof(int));
    using std::size_t;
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
