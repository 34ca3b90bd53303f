// Every comparison, operand order and step spelling visits exactly the serial loop's counter
// values.
#include <cstdio>
#include <weft/weft.hpp>

void report(const char *label, weft::Array<int> seen) {
  long long visits = 0, check = 0;
  for (weft::Index k = 0; k < seen.size(); ++k) {
    visits += seen[k];
    check += seen[k] * (k + 1) * (k + 3);
    seen[k] = 0;
  }
  std::printf("%s %lld %lld\n", label, visits, check);
}

void run(int up, int down, int n) {
  weft::Array<int> seen(2000);
  [[weft::parallel]]
  for (int i = 1; i < 13; i += 3)
    seen[i] += 1;
  report("exclusive_by_three", seen);
  [[weft::parallel]]
  for (int i = 1; i <= 13; i += 3)
    seen[i] += 1;
  report("inclusive_by_three", seen);
  [[weft::parallel]]
  for (int i = 10; i > 3; i--)
    seen[i] += 1;
  report("down_by_one", seen);
  [[weft::parallel]]
  for (int i = n; i >= -500; i -= up)
    seen[i + 500] += 1;
  report("down_through_zero", seen);
  [[weft::parallel]]
  for (int i = 2; n > i; i = i + up)
    seen[i] += 1;
  report("bound_on_the_left", seen);
  [[weft::parallel]]
  for (int i = n; 5 <= i; i += down)
    seen[i] += 1;
  report("adding_a_negative_step", seen);
  [[weft::parallel]]
  for (int i = 0; i < n; i -= down)
    seen[i] += 1;
  report("subtracting_a_negative_step", seen);
  [[weft::parallel]]
  for (int i = 3; i != 3 + 40 * up; i += up)
    seen[i] += 1;
  report("not_equal_up", seen);
  [[weft::parallel]]
  for (int i = n; 0 != i; i += down + 1)
    seen[i] += 1;
  report("not_equal_down", seen);
  [[weft::parallel]]
  for (int i = n & 15; i < n >> 1; i += up > 3 ? up - 2 : 1)
    seen[i] += 1;
  report("low_precedence_operands", seen);
  [[weft::parallel]]
  for (int i = 4; i <= 4; i += n)
    seen[i] += 1;
  report("step_beyond_the_range", seen);
}

int main() { run(7, -11, 1000); }
