// Every function of <cmath> gives its usual value in a kernel, for each type of argument.
#include "results.hpp"

#include <cmath>
#include <cstdlib>
#include <limits>

template <class T> struct OneArgument {
  void operator()(T x, T, Results &out) const {
    out.add(std::fabs(x), std::exp(x), std::exp2(x), std::expm1(x), std::log(x), std::log10(x));
    out.add(std::log2(x), std::log1p(x), std::sqrt(x), std::cbrt(x), std::sin(x), std::cos(x));
    out.add(std::tan(x), std::atan(x), std::sinh(x), std::cosh(x), std::tanh(x), std::asinh(x));
    out.add(std::erf(x), std::erfc(x), std::tgamma(x), std::lgamma(x), std::ceil(x), std::floor(x));
    out.add(std::trunc(x), std::round(x), std::lround(x), std::llround(x), std::nearbyint(x));
    out.add(std::rint(x), std::lrint(x), std::llrint(x), std::ilogb(x), std::logb(x), std::abs(-x));
    out.add(std::acosh(x + 1), std::asin(x / 8), std::acos(x / 8), std::atanh(x / 8));
  }
};

template <class X, class Y> struct SeveralArguments {
  void operator()(X x, X next, Results &out) const {
    const Y y = Y(next) + 1;
    int whole = 0;
    out.add(std::fmod(x, y), std::remainder(x, y), std::fmax(x, y), std::fmin(x, y));
    out.add(std::fdim(x, y), std::pow(x, y), std::hypot(x, y), std::atan2(x, y));
    out.add(std::copysign(x, y), std::nextafter(x, y) - x, std::nexttoward(x, y) - x);
    out.add(std::fma(x, y, x), std::hypot(x, y, x), std::lerp(x, y, y), std::ldexp(x, int(y)));
    out.add(std::scalbn(x, int(y)), std::scalbln(x, long(y)));
    out.add(std::frexp(x, &whole));
    out.add(whole);
    out.add(std::remquo(x, y, &whole));
    out.add(whole);
    decltype(std::floor(x)) integral = 0;
    out.add(std::modf(x, &integral));
    out.add(integral);
  }
};

struct SinglePrecision {
  void operator()(float x, float y, Results &out) const {
    int whole = 0;
    float sine = 0, cosine = 0;
    out.add(fabsf(x), expf(x), exp2f(x), expm1f(x), logf(x), log10f(x), log2f(x), log1pf(x));
    out.add(sqrtf(x), cbrtf(x), sinf(x), cosf(x), tanf(x), atanf(x), sinhf(x), coshf(x), tanhf(x));
    out.add(asinhf(x), erff(x), erfcf(x), tgammaf(x), lgammaf(x), ceilf(x), floorf(x), truncf(x));
    out.add(roundf(x), lroundf(x), llroundf(x), nearbyintf(x), rintf(x), lrintf(x), llrintf(x));
    out.add(ilogbf(x), logbf(x), exp10f(x), fmodf(x, y), remainderf(x, y), fmaxf(x, y));
    out.add(fminf(x, y), fdimf(x, y), powf(x, y), hypotf(x, y), atan2f(x, y), copysignf(x, y));
    out.add(acoshf(x + 1), asinf(x / 8), acosf(x / 8), atanhf(x / 8), nextafterf(x, y) - x);
    out.add(fmaf(x, y, x), ldexpf(x, 3), scalbnf(x, 3), scalblnf(x, 3), frexpf(x, &whole));
    out.add(remquof(x, y, &whole), modff(x, &sine));
    sincosf(x, &sine, &cosine);
    out.add(sine, cosine);
  }
};

struct Extensions {
  void operator()(double x, double y, Results &out) const {
    double sine = 0, cosine = 0;
    sincos(x, &sine, &cosine);
    out.add(sine, cosine, exp10(x), j0(x), j1(x), jn(3, x), y0(x), y1(x), yn(2, x));
    out.add(std::labs(long(x - y)), std::llabs((long long)(x - y)), sqrt(x), hypot(x, y));
    out.add(std::isnan(std::nan("")), std::isnan(std::nanf("")), std::isnan(NAN * x), HUGE_VAL * x);
  }
};

template <class T> struct Classification {
  void operator()(T x, T y, Results &out) const {
    const int kind = std::fpclassify(x);
    out.add(kind == FP_NAN, kind == FP_INFINITE, kind == FP_ZERO, kind == FP_SUBNORMAL);
    out.add(kind == FP_NORMAL, std::isfinite(x), std::isinf(x), std::isnan(x), std::isnormal(x));
    out.add(std::signbit(x), std::isgreater(x, y), std::isgreaterequal(x, y), std::isless(x, y));
    out.add(std::islessequal(x, y), std::islessgreater(x, y), std::isunordered(x, y));
    out.add(std::isless(x, 1U));
  }
};

template <class T> void classify(const char *label) {
  using Limits = std::numeric_limits<T>;
  const T inputs[] = {Limits::quiet_NaN(),  -Limits::infinity(), -T(0),         T(0),
                      Limits::denorm_min(), Limits::min(),       Limits::max(), T(-1)};
  report(label, inputs, Classification<T>{});
}

int main() {
  const float floats[] = {0.375F, 2.5F, 3.75F};
  const double doubles[] = {0.3, 2.5, 6.7};
  const int ints[] = {1, 2, 7};
  report("float", floats, OneArgument<float>{});
  report("double", doubles, OneArgument<double>{});
  report("int", ints, OneArgument<int>{});
  report("float_float", floats, SeveralArguments<float, float>{});
  report("double_double", doubles, SeveralArguments<double, double>{});
  report("float_double", floats, SeveralArguments<float, double>{});
  report("double_int", doubles, SeveralArguments<double, int>{});
  report("int_float", ints, SeveralArguments<int, float>{});
  report("suffixed", floats, SinglePrecision{});
  report("extensions", doubles, Extensions{});
  classify<float>("classify_float");
  classify<double>("classify_double");
  report("classify_int", {0, -3, 5}, Classification<int>{});
}
