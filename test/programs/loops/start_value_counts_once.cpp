// A sum's or product's earlier value takes part exactly once, also when one kernel is launched
// repeatedly.
#include <cstdio>
#include <weft/weft.hpp>

void addInto(long long &total, int n) {
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < n; ++i)
    total += i % 17;
}

int main() {
  long long balance = 1000000;
  unsigned long long odd = 3;
  double growth = 2;
  int count = -5;
  for (int round = 1; round <= 4; ++round) {
    const long long before = balance;
    [[weft::parallel, weft::sum(balance, count), weft::prod(odd, growth)]]
    for (int i = 0; i < 1000 * round + 1; ++i) {
      if (i % 3 == 0)
        balance -= i;
      else
        balance = balance + before % 7 + round;
      for (int k = 0; k < i % 4; ++k)
        ++count;
      odd *= 2 * unsigned(i) + 1;
      growth *= 1 + 1.0 / (1000 + i);
    }
    std::printf("round_%d %lld %d %llu %.10g\n", round, balance, count, odd, growth);
  }
  addInto(balance, 777);
  addInto(balance, 1);
  std::printf("through_a_reference %lld\n", balance);
}
