// Dynamic loops run each iteration once for chunks of 1, odd sizes and sizes beyond the range.
#include <algorithm>
#include <cstdio>
#include <weft/weft.hpp>

void collatz(int chunk) {
  const int n = 6007;
  weft::Array<int> steps(n);
  long long total = 9;
  int longest = 0;
  [[weft::parallel, weft::dynamic(chunk), weft::sum(total), weft::max(longest)]]
  for (int i = n - 1; i >= 1; i -= 2) {
    int count = 0;
    for (long long v = i; v != 1; ++count)
      v = v % 2 ? 3 * v + 1 : v / 2;
    steps[i] += count;
    total += count;
    longest = std::max(longest, count);
  }
  long long check = 0;
  for (int i = 0; i < n; ++i)
    check += 1ll * steps[i] * i;
  std::printf("chunk_%d %lld %d %lld\n", chunk, total, longest, check);
}

int main() {
  for (int chunk : {1, 7, 3003, 2147483647})
    collatz(chunk);
  weft::Array<int, 2> work(31, 29);
  [[weft::parallel, weft::collapse(2), weft::dynamic]]
  for (int r = 0; r < 31; ++r)
    for (int c = 0; c < 29; ++c)
      for (int k = 0; k < (r == 30 ? 5000 : c); ++k)
        work(r, c) += k % 3 + 1;
  long long check = 0, k = 0;
  for (int v : work.host_read())
    check += v * ++k;
  std::printf("collapsed %lld\n", check);
}
