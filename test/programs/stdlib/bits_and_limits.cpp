// <bit>, <limits>, <numbers>, gcd and lcm give their usual values in a kernel, at every width.
#include "results.hpp"

#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numbers>
#include <numeric>

constexpr int doublings(unsigned long long x) {
  return int(std::bit_width(x)) + std::countr_zero(x);
}
static_assert(doublings(12) == 6);

template <class T> struct Bits {
  void operator()(T x, T y, Results &out) const {
    out.add(std::popcount(x), std::countl_zero(x), std::countl_one(x), std::countr_zero(x));
    out.add(std::countr_one(x), std::has_single_bit(x), std::bit_width(x), std::bit_floor(x));
    out.add(std::bit_ceil(T(x / 2)), std::rotl(x, 3) % 1009, std::rotr(x, y % 64) % 1009);
    out.add(doublings(x), std::gcd(x, y), std::lcm(int(x % 90), -int(y % 50)));
  }
};

template <class T> void bits(const char *label) {
  constexpr T all = std::numeric_limits<T>::max();
  const T inputs[] = {0, 1, 96, T(all / 2 + 1), T(all - 15), all, T(all / 3)};
  report(label, inputs, Bits<T>{});
}

struct Builtins {
  void operator()(std::uint64_t x, std::uint64_t, Results &out) const {
    out.add(__builtin_popcount(unsigned(x)), __builtin_popcountll(x), __builtin_ffs(int(x)));
    out.add(__builtin_clz(unsigned(x)), __builtin_clzll(x), __builtin_expect(long(x % 7), 0));
  }
};

template <class T, class Word> struct Constants {
  void operator()(T x, T, Results &out) const {
    using Limits = std::numeric_limits<T>;
    out.add(Limits::min() * x, Limits::max() / x, Limits::lowest() / x, Limits::epsilon() * x);
    out.add(Limits::denorm_min() * x, Limits::infinity() * x, Limits::round_error(),
            Limits::digits);
    out.add(Limits::quiet_NaN() == x, Limits::signaling_NaN() != x);
    out.add(std::numbers::pi_v<T> * x, std::numbers::e * x, std::numbers::inv_sqrt3_v<T> * x);
    Word word;
    std::memcpy(&word, &x, sizeof word);
    out.add(word == std::bit_cast<Word>(x), std::bit_cast<T>(word + 1) - x);
    std::memset(&word, int(x), sizeof word);
    out.add(word % 1009);
  }
};

int main() {
  bits<unsigned char>("char");
  bits<unsigned short>("short");
  bits<unsigned>("int");
  bits<unsigned long>("long");
  bits<unsigned long long>("long_long");
  report("builtins", {std::uint64_t{40}, std::uint64_t{0xf0f0'0000'0100}}, Builtins{});
  report("float", {1.0F, 4.0F}, Constants<float, std::uint32_t>{});
  report("double", {1.0, 4.0}, Constants<double, std::uint64_t>{});
}
