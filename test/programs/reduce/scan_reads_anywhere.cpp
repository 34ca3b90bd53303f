// Exclusive, inclusive, mid-body and in-place reads of a scan match the serial loop at awkward
// lengths.
#include <cstdio>
#include <weft/weft.hpp>

unsigned long long checksum(weft::Array<const long long> a) {
  unsigned long long check = 0;
  for (weft::Index i = 0; i < a.size(); ++i)
    check += (unsigned long long)a[i] * (i + 1);
  return check;
}

int main() {
  for (int n : {0, 1, 33, 1025, 300007}) {
    weft::Array<long long> x(n), before(n), middle(n), after(n);
    for (int i = 0; i < n; ++i)
      x[i] = i * 7 % 23 - 5;
    long long run = 100;
    [[weft::parallel, weft::scan(run)]]
    for (int i = 0; i < n; ++i) {
      before[i] = run;
      run += x[i];
      middle[i] = run;
      for (int k = 0; k < i % 3; ++k)
        run += k + 1;
      after[i] = run;
    }
    long long inclusive = 0, exclusive = -3;
    [[weft::parallel, weft::scan(inclusive)]]
    for (int i = 0; i < n; ++i) {
      inclusive += x[i];
      x[i] = inclusive;
    }
    [[weft::parallel, weft::scan(exclusive)]]
    for (int i = n - 1; i >= 0; --i) {
      const long long own = x[i] % 10;
      x[i] = exclusive;
      exclusive += own;
    }
    std::printf("length_%d %lld %lld %lld %llu %llu %llu %llu\n", n, run, inclusive, exclusive,
                checksum(before), checksum(middle), checksum(after), checksum(x));
  }
}
