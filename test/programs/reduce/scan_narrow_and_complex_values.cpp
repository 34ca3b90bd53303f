// Scans of 1- and 2-byte values wrap as in the serial loop, and a 44-million-term complex scan is
// exact.
#include <cstdint>
#include <cstdio>
#include <weft/weft.hpp>

template <class T> void narrow(const char *label) {
  const int n = 70001;
  weft::Array<T> out(n);
  T run = 5;
  [[weft::parallel, weft::scan(run)]]
  for (int i = 0; i < n; ++i) {
    run += T(i % 11);
    out[i] = run;
  }
  long long check = 0;
  for (int i = 0; i < n; ++i)
    check += 1ll * out[i] * (i + 1);
  std::printf("%s %lld %lld\n", label, (long long)run, check);
}

int main() {
  narrow<std::int8_t>("int8");
  narrow<std::uint8_t>("uint8");
  narrow<std::int16_t>("int16");
  const weft::Complex<double> term(0.5, -1.25);
  weft::Complex<double> run(0, 0);
  weft::Array<weft::Complex<double>> samples(441);
  long long wrong = 0;
  [[weft::parallel, weft::scan(run), weft::sum(wrong)]]
  for (int i = 0; i < 44000001; ++i) {
    if (run.real() != 0.5 * i || run.imag() != -1.25 * i)
      ++wrong;
    if (i % 100000 == 0)
      samples[i / 100000] = run;
    run += term;
  }
  weft::Complex<double> check(0, 0);
  for (int k = 0; k < 441; ++k)
    check += samples[k] * double(k + 1);
  std::printf("complex %lld %.10g %.10g %.10g %.10g\n", wrong, run.real(), run.imag(), check.real(),
              check.imag());
}
