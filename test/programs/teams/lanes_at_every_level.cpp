// lanes loops under parallel, teams and threads share their thread's variables and cope with ragged
// trip counts.
#include <cstdio>
#include <weft/weft.hpp>

void report(const char *label, weft::Array<int, 2> a) {
  long long check = 0, k = 0;
  for (int v : a.host_read())
    check += v * ++k;
  std::printf("%s %lld\n", label, check);
}

int main() {
  const int rows = 203, width = 70;
  weft::Array<int, 2> a(rows, width);
  long long grand = 0;
  [[weft::parallel, weft::sum(grand)]]
  for (int r = 0; r < rows; ++r) {
    const int length = r % (width + 1);
    a(r, 0) += 1000;
    if (r % 6 == 5)
      continue;
    int total = r, best = -1, at = -1;
    [[weft::lanes, weft::sum(total), weft::maxloc(best, at)]]
    for (int c = 0; c < length; ++c) {
      const int v = (r + c * 5) % 11;
      a(r, c) += v;
      total += v;
      if (v > best) {
        best = v;
        at = c;
      }
    }
    [[weft::lanes]]
    for (int c = width - 1; c >= length; --c)
      a(r, c) += total + at;
    grand += 1ll * (a(r, width - 1) + best) * (r + 1);
  }
  report("under_parallel", a);
  [[weft::teams(8, 8)]]
  for (int r = 0; r < rows; ++r) {
    [[weft::lanes]]
    for (int c = 0; c < width; ++c)
      a(r, c) += c;
    [[weft::threads]]
    for (int block = 0; block < 7; ++block) {
      for (int repeat = 0; repeat < block % 3; ++repeat) {
        const int pivot = a(r, block * 10 + 9) % 7;
        [[weft::lanes]]
        for (int c = 0; c < 10; ++c)
          a(r, block * 10 + c) += pivot * c;
      }
    }
  }
  report("under_teams_and_threads", a);
  std::printf("grand %lld\n", grand);
}
