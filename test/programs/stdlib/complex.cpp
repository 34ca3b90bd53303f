// Every operation of weft::Complex gives the same value in a kernel as on the host.
#include "results.hpp"

#include <complex>
#include <vector>

template <class Z> struct Functions {
  void operator()(Z z, Z w, Results &out) const {
    const auto x = w.real();
    Z changed = z;
    changed *= w;
    changed -= x;
    changed /= z;
    const Z values[] = {
        z + w,     x - z,   z * w,   z / w,    x / z,    changed,   conj(z),
        proj(z),   exp(z),  log(z),  log10(z), sqrt(z),  pow(z, 3), pow(z, x),
        pow(z, w), sin(z),  cos(z),  tan(z),   sinh(z),  cosh(z),   tanh(z),
        asin(z),   acos(z), atan(z), asinh(z), acosh(z), atanh(z),  weft::polar(abs(z), arg(w))};
    // The offset keeps rounding errors in a small part from counting as large relative ones.
    for (const Z &value : values)
      out.add(real(value) + 10 * abs(value), imag(value) + 10 * abs(value));
    out.add(norm(z), z == w, z != x);
  }
};

int main() {
  using Double = weft::Complex<double>;
  using Float = weft::Complex<float>;
  report("double", {Double(0.5, -1.25), Double(-3, 0), Double(2, 40)}, Functions<Double>{});
  report("float", {Float(0.5F, -1.25F), Float(-1.5F, 0.25F)}, Functions<Float>{});

  std::vector<std::complex<double>> signal{{1, 2}, {3, -1}};
  weft::Array<std::complex<double>> filter(signal);
  [[weft::parallel]]
  for (int i = 0; i < 2; ++i) {
    signal[i] = Double(signal[i]) * Double(filter[i]);
    filter[i].imag(signal[i].real());
  }
  std::printf("converted %g %g\n", signal[0].imag(), filter[1].imag());
}
