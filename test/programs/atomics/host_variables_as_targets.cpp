// Atomic updates to locals, members, vectors and C arrays of the host are visible after the kernel.
#include <cstdio>
#include <vector>
#include <weft/weft.hpp>

void countInto(int &counter) { weft::atomic_inc(&counter); }

class Census {
public:
  void take(int n) {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i) {
      [[weft::atomic]] people_ += i % perHouse_;
    }
  }
  long long people() const { return people_; }

private:
  int perHouse_ = 5;
  long long people_ = 100;
};

int main() {
  const int n = 12345;
  int statement = 10, function = 20, indirect = 30;
  std::vector<int> bins(37, 1);
  double weights[3] = {0.5, 0, 0};
  for (int round = 0; round < 2; ++round) {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i) {
      [[weft::atomic]] statement += 2;
      weft::atomic_max(&function, i + round);
      if (i % 4 == 0)
        countInto(indirect);
      [[weft::atomic]]++ bins[i * i % 37];
      weft::atomic_add(&weights[i % 3], 0.25 * (i % 5));
    }
    [[weft::atomic]] statement *= 3;
    weft::atomic_sub(&indirect, 7);
  }
  Census census;
  census.take(n);
  census.take(99);
  long long check = 0;
  for (int k = 0; k < 37; ++k)
    check += bins[k] * (k + 1);
  std::printf("scalars %d %d %d\nmember %lld\n", statement, function, indirect, census.people());
  std::printf("containers %lld %.10g %.10g\n", check, weights[0], weights[2]);
}
