// Kernels work inside generic lambdas, define lambdas, and call lambdas that capture by value or by
// reference.
#include <cstdio>
#include <weft/weft.hpp>

template <class Body> void forEach(int n, Body body) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    body(i);
}

template <class Term> long long sumOf(int n, const Term &term) {
  long long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < n; ++i)
    total += term(i);
  return total;
}

int main() {
  const int n = 1200;
  weft::Array<int> a(n);
  weft::Array<short> b(n);
  auto checksum = [](const auto &values) {
    long long check = 0;
    [[weft::parallel, weft::sum(check)]]
    for (weft::Index i = 0; i < values.size(); ++i)
      check += values[i] * (i + 1);
    return check;
  };
  int scale = 2;
  auto byValue = [=](int i) { a[i] += i % 9 * scale; };
  auto byReference = [&](int i) { a[i] += i % 5 * scale; };
  scale = 7;
  forEach(n, byValue);
  forEach(n, byReference);
  scale = 11;
  forEach(n, byReference);
  std::printf("captures %lld\n", checksum(a));

  forEach(n, [out = b, in = a, shift = scale + 1](auto i) {
    if (i % 4 == 0)
      return;
    out[i] = short(in[i] + shift);
  });
  std::printf("init_captures %lld\n", checksum(b));
  auto square = [&scale](long long v) { return v * v + scale; };
  std::printf("lambda_in_lambda %lld\n", sumOf(n, [&](int i) { return square(a[i]) * i; }));

  [&] {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i) {
      int local = i % 3;
      auto bump = [&](int by) {
        local += by * scale;
        return local;
      };
      auto counter = [next = i]() mutable { return ++next; };
      bump(1);
      counter();
      a[i] = bump(2) + counter();
    }
  }();
  std::printf("defined_in_the_body %lld\n", checksum(a));
}
