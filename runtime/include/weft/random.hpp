// Counter-based random numbers: Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
#ifndef WEFT_RANDOM_HPP
#define WEFT_RANDOM_HPP

#include <weft/detail/math/real_math.hpp>

namespace weft {
namespace detail {

WEFT_HOST_DEVICE WEFT_INLINE constexpr std::uint32_t multiply_high(std::uint32_t a,
                                                                   std::uint32_t b) {
#ifdef __CUDA_ARCH__
  // For the wide product below, ptxas also adds up the upper halves, which are zero.
  if (!std::is_constant_evaluated())
    return __umulhi(a, b);
#endif
  return std::uint32_t(std::uint64_t{a} * b >> 32U);
}

/// Lemire's method: multiply a random word by the count, and reject the few products that would
/// favour some results.
template <class Word, class Draw>
WEFT_HOST_DEVICE WEFT_INLINE Word unbiased_below(Word count, Draw &draw) {
  __extension__ using Wide =
      std::conditional_t<sizeof(Word) == 4, std::uint64_t, unsigned __int128>;
  Wide product = Wide{count} * draw();
  while (Word(product) < count && Word(product) < (0U - count) % count)
    product = Wide{count} * draw();
  return Word(product >> (8 * sizeof(Word)));
}

} // namespace detail

/// A uniform random bit generator. The seed is Philox's key, and the stream the upper half of its
/// counter, so each iteration of a kernel can make its own at no cost.
class Random {
public:
  using result_type = std::uint32_t;

  WEFT_HOST_DEVICE constexpr explicit Random(std::uint64_t seed = 0, std::uint64_t stream = 0)
      : seed_(seed), stream_(stream) {}

  WEFT_HOST_DEVICE static constexpr result_type min() { return 0; }
  WEFT_HOST_DEVICE static constexpr result_type max() { return UINT32_MAX; }

  WEFT_HOST_DEVICE WEFT_INLINE constexpr result_type operator()() {
    if (used_ == 0)
      generate();
    const std::uint64_t pair = used_ < 2 ? low_words_ : high_words_;
    const auto word = result_type(used_ % 2 == 0 ? pair : pair >> 32U);
    used_ = (used_ + 1) % 4;
    block_ += used_ == 0 ? 1 : 0;
    return word;
  }

  /// Takes constant time.
  WEFT_HOST_DEVICE constexpr void discard(unsigned long long words) {
    const unsigned rest = used_ + unsigned(words % 4);
    block_ += (words / 4) + (rest / 4);
    used_ = rest % 4;
    if (used_ != 0)
      generate();
  }

  /// In [0, 1). A `float` takes one word, and a `double` two.
  template <class T = double> WEFT_HOST_DEVICE WEFT_INLINE constexpr T uniform() {
    static_assert(std::is_floating_point_v<T>, "give the bounds of a uniform integer");
    if constexpr (std::is_same_v<T, float>)
      return float((*this)() >> 8U) * 0x1p-24F;
    else
      return T(double(two_words() >> 11U) * 0x1p-53);
  }

  /// In [low, high), which must not be empty. The result has the type `T`, or else that of a sum of
  /// the bounds. Integers have no bias.
  template <class T = void, class Low, class High>
  WEFT_HOST_DEVICE WEFT_INLINE auto uniform(Low low, High high) {
    using Result = std::conditional_t<std::is_void_v<T>, std::common_type_t<Low, High>, T>;
    if constexpr (std::is_floating_point_v<Result>)
      return real_between(Result(low), Result(high));
    else
      return Result(std::uint64_t(Result(low)) +
                    below(std::uint64_t(Result(high)) - std::uint64_t(Result(low))));
  }

  /// With mean 0 and deviation 1, by the Box-Muller transform of two uniform values.
  template <class T = double> WEFT_HOST_DEVICE WEFT_INLINE T normal() {
    constexpr T turn = T(6.283185307179586476925286766559);
    const T radius = detail::real_math::sqrt(T(-2) * detail::real_math::log(T(1) - uniform<T>()));
    return radius * detail::real_math::cos(turn * uniform<T>());
  }

  WEFT_HOST_DEVICE friend constexpr bool operator==(const Random &a, const Random &b) {
    return a.seed_ == b.seed_ && a.stream_ == b.stream_ && a.block_ == b.block_ &&
           a.used_ == b.used_;
  }

private:
  WEFT_HOST_DEVICE WEFT_INLINE constexpr void generate() {
    auto c0 = result_type(block_), c1 = result_type(block_ >> 32U);
    auto c2 = result_type(stream_), c3 = result_type(stream_ >> 32U);
    auto k0 = result_type(seed_), k1 = result_type(seed_ >> 32U);
    for (int round = 0; round < 10; ++round) {
      constexpr result_type m0 = 0xD2511F53, m1 = 0xCD9E8D57;
      const result_type first = c0, second = c2;
      c0 = detail::multiply_high(m1, second) ^ c1 ^ k0;
      c1 = m1 * second;
      c2 = detail::multiply_high(m0, first) ^ c3 ^ k1;
      c3 = m0 * first;
      k0 += 0x9E3779B9;
      k1 += 0xBB67AE85;
    }
    low_words_ = c0 | std::uint64_t{c1} << 32U;
    high_words_ = c2 | std::uint64_t{c3} << 32U;
  }

  WEFT_HOST_DEVICE WEFT_INLINE constexpr std::uint64_t two_words() {
    const std::uint64_t high = (*this)();
    return high << 32U | (*this)();
  }

  WEFT_HOST_DEVICE WEFT_INLINE std::uint64_t below(std::uint64_t count) {
    if (count <= UINT32_MAX)
      return detail::unbiased_below(result_type(count), *this);
    const auto wide = [this] { return two_words(); };
    return detail::unbiased_below(count, wide);
  }

  /// The explicit `fma` rounds alike on every back end. Rounding may reach `high`.
  template <class T> WEFT_HOST_DEVICE WEFT_INLINE T real_between(T low, T high) {
    using detail::real_math::fma;
    const T share = uniform<T>();
    const T value = fma(share, high, fma(-share, low, low));
    return value >= high ? detail::real_math::nextafter(high, low) : value < low ? low : value;
  }

  std::uint64_t seed_;
  std::uint64_t stream_;
  /// The lower half of the counter, its four words, and how many of those are gone.
  std::uint64_t block_ = 0;
  std::uint64_t low_words_ = 0;
  std::uint64_t high_words_ = 0;
  unsigned used_ = 0;
};

} // namespace weft

#endif
