// threads and lanes scans start from the declared identity, carry across calls and give every
// thread the total.
#include <cmath>
#include <cstdio>
#include <limits>
#include <weft/weft.hpp>

struct Poisoned {
  double value = std::numeric_limits<double>::quiet_NaN();
};
struct AddPoisoned {
  Poisoned identity() const { return {0.0}; }
  void join(Poisoned &into, const Poisoned &from) const { into.value += from.value; }
};

void run(int size) {
  const int teams = 19, width = 205;
  weft::Array<double, 2> prefix(teams, width);
  weft::Array<int, 2> packed(teams, 2 * width), digits(teams, width);
  const AddPoisoned add;
  [[weft::teams(size, 4)]]
  for (int t = 0; t < teams; ++t) {
    Poisoned run{double(t)};
    [[weft::threads, weft::scan(run, add)]]
    for (int c = 0; c < width; ++c) {
      prefix(t, c) = run.value;
      add.join(run, Poisoned{0.5 * (c % 7)});
    }
    int kept = 0;
    for (int pass = 0; pass < 2; ++pass) {
      [[weft::threads, weft::scan(kept)]]
      for (int c = 0; c < t * 11; ++c)
        if ((c + pass) % 3 == 0)
          packed(t, kept++) = c + 1;
    }
    [[weft::threads]]
    for (int block = 0; block < 5; ++block) {
      int inner = kept;
      [[weft::lanes, weft::scan(inner)]]
      for (int k = 0; k < 41 - block; ++k) {
        inner += k % 4;
        digits(t, block * 41 + k) = inner;
      }
      digits(t, block * 41) += inner + int(run.value);
    }
  }
  double real = 0;
  long long first = 0, second = 0, k = 0;
  for (double v : prefix.host_read())
    real += v * double(++k);
  for (int v : packed.host_read())
    first += v * ++k;
  for (int v : digits.host_read())
    second += v * ++k;
  std::printf("hint_%d %.10g %lld %lld\n", size, std::isnan(real) ? -1.0 : real, first, second);
}

int main() {
  for (int size : {1, 3, 50})
    run(size);
}
