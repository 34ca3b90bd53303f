// What is evaluated once must not change through an address that the kernel stores.
// RUN: %verify
#include <weft/weft.hpp>

#include <span>

struct Size {
  int n;
  int get() const { return n; }
};

void bound(Size **out, Size **in, Size size) {
  [[weft::parallel]]
  for (int i = 0; i < size.n; ++i) {
    out[i] = &size;
    *in[i] = Size{3}; // expected-error {{bound, step or reduced element}}
  }
}

void view(std::span<int> **out, std::span<int> **in, std::span<int> cells, std::span<int> other) {
  [[weft::parallel]]
  for (std::size_t i = 0; i < cells.size(); ++i) {
    out[i] = &cells;
    *in[i] = other; // expected-error {{bound, step or reduced element}}
  }
}

void reduced(Size **out, Size **in, Size size, weft::Array<int> totals) {
  [[weft::parallel, weft::sum(totals[size.n])]]
  for (int i = 0; i < 1; ++i) {
    out[i] = &size;
    *in[i] = Size{2}; // expected-error {{bound, step or reduced element}}
    totals[size.n] += 1;
  }
}

void scratch(Size **out, Size **in, Size size) {
  [[weft::teams]]
  for (int i = 0; i < 1; ++i) {
    out[i] = &size;
    *in[i] = Size{100};
    const int n = size.get();
    // expected-error@+1 {{a scratch extent must be the same for the whole kernel, but the kernel may change 'size'}}
    weft::Scratch<int, 1> cells(n);
  }
}

struct Tally {
  int width, count;
};

void counted(Tally &tally) {
  [[weft::teams]]
  for (int i = 0; i < 4; ++i) {
    [[weft::atomic]] ++tally.count;
    weft::Scratch<int, 1> row(tally.width);
    // expected-error@+1 {{but the kernel may change 'tally.count'}}
    weft::Scratch<int, 1> cells(tally.count);
  }
}
