// Queues that share an Array stay ordered, single blocks run once, and host loops may use any C++.
#include <cstdio>
#include <string>
#include <vector>
#include <weft/weft.hpp>

void report(const char *label, weft::Array<const long long> a) {
  long long check = 0;
  for (weft::Index i = 0; i < a.size(); ++i)
    check += a[i] * (i % 1000 + 1);
  std::printf("%s %lld\n", label, check);
}

int main() {
  const int n = 60000;
  [[maybe_unused]] weft::Queue first, second;
  weft::Array<long long> a(n), b(n), factor(1);
  for (int round = 0; round < 3; ++round) {
    [[weft::parallel, weft::on(first), weft::name("slow \"producer\", 100%")]]
    for (int i = 0; i < n; ++i)
      for (int k = 0; k < 40; ++k)
        a[i] = (a[i] * 31 + i + k) % 1009;
    [[weft::single, weft::on(second)]] {
      long long seen = 0;
      for (int k = 1; k <= 5; ++k)
        seen += a[n - k];
      factor[0] += seen % 7 + 1;
    }
    [[weft::parallel, weft::on(second)]]
    for (int i = 0; i < n; ++i)
      b[i] += a[n - 1 - i] * factor[0];
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      a[i] = i % 5 + round;
  }
  first.wait();
  report("consumer", b);
  report("overwritten_after_the_read", a);
  std::printf("single %lld\n", factor[0]);

  std::vector<std::string> text(n);
  long long characters = 0;
  [[weft::parallel, weft::host, weft::sum(characters)]]
  for (int i = 0; i < n; ++i) {
    text[i] = std::to_string(b[i]) + "!";
    a[i] += (long long)text[i].size();
    characters += (long long)text[i].size();
  }
  [[weft::parallel, weft::on(first)]]
  for (int i = 0; i < n; ++i)
    a[i] *= 3;
  weft::wait();
  report("host_loop_between_kernels", a);
  std::printf("characters %lld\n", characters);
}
