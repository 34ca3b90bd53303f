// Functions holding threads or lanes loops return values, return early, nest, and also run serially
// on the host.
#include <cstdio>
#include <weft/weft.hpp>
using Row = weft::Array<int, 1, weft::Strided>;

int digitSum(int v) {
  int total = 0;
  [[weft::lanes, weft::sum(total)]]
  for (int d = 0; d < 8; ++d)
    total += v >> 4 * d & 15;
  return total;
}

template <class Weight> int weigh(Row row, Weight weight) {
  int total = 0;
  [[weft::threads, weft::sum(total)]]
  for (int c = 0; c < int(row.size()); ++c)
    total += digitSum(row[c]) * weight(c);
  return total;
}

bool reverseIfOdd(Row row, int &calls) {
  ++calls;
  if (weigh(row, [](int) { return 1; }) % 2 == 0)
    return false;
  int copy[90];
  [[weft::threads]]
  for (int c = 0; c < 90; ++c)
    copy[c] = row[c];
  [[weft::threads]]
  for (int c = 0; c < 90; ++c)
    row[c] = copy[89 - c] + calls;
  return true;
}

int main() {
  const int teams = 45;
  weft::Array<int, 2> a(teams, 90);
  weft::Array<int> out(teams);
  for (int t = 0; t < teams; ++t)
    for (int c = 0; c < 90; ++c)
      a(t, c) = (t * 977 + c * c * 31) % 60013;
  [[weft::teams]]
  for (int t = 0; t < teams; ++t) {
    Row row = a.slice(t, weft::all);
    int calls = 0;
    const bool twice = reverseIfOdd(row, calls) && reverseIfOdd(row, calls);
    out[t] = weigh(row, [&](int c) { return c + calls; }) -
             weigh(row, [](int c) { return c % 2; }) + twice;
  }
  long long check = 0;
  for (int t = 0; t < teams; ++t)
    check += 1ll * out[t] * (t + 1);
  int calls = 10;
  int reversed = 0;
  for (int t = 0; t < 8; ++t)
    reversed = 2 * reversed + reverseIfOdd(a.slice(t, weft::all), calls);
  std::printf("in_teams %lld\non_the_host %d %d %d\n", check, reversed, calls,
              weigh(a.slice(3, weft::all), [](int c) { return c; }));
}
