// RUN: %verify
#include <weft/weft.hpp>

int main() {
  weft::Array<int> a(64);
  weft::this_team(); // expected-error {{'this_team()' must be in a 'weft::spmd' block}}
  [[weft::teams]]
  for (int t = 0; t < 4; ++t) {
    int total = 0, count = 0;
    [[weft::threads]]
    for (int c = 0; c < 64; ++c) {
      total += a[c];         // expected-error {{every iteration of the 'weft::threads' loop updates 'total'}}
      if (a[c] > 0) ++count; // expected-warning {{iterations race if more than one updates 'count'}}
    }
    weft::Scratch<int> row(t + 1); // expected-error {{but 't' is computed in the kernel}}
    [[weft::spmd]] {
      const auto team = weft::this_team();
      for (int c = team.rank(); c < 64; c += team.size())
        team.barrier(); // expected-error {{whether this runs depends on the rank}}
    }
  }
}
