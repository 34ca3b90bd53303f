// The launch's test for subscripts in a mixed radix, against enumeration.
#include <weft/detail/generated/schedule.hpp>

#include <gtest/gtest.h>

#include <random>

namespace weft::detail {
namespace {

struct Term {
  int stride;
  int last;

  [[nodiscard]] Digit digit() const { return {double(stride), hull(0, last)}; }
};

bool meet(Term own, int distance, Term first, Term second) {
  for (int steps = -own.last; steps <= own.last; ++steps)
    for (int a = -first.last; a <= first.last; ++a)
      for (int b = -second.last; b <= second.last; ++b)
        if (steps != 0 && own.stride * steps == distance + (first.stride * a) + (second.stride * b))
          return true;
  return false;
}

bool is_proved(Term own, int distance, Term first, Term second) {
  return never_meet(own.stride, hull(0, own.last), distance, first.digit(), second.digit());
}

TEST(NeverMeet, SeparatesEachDigitOfAnIndex) {
  const Term fast{1, 9};
  const Term middle{10, 9};
  const Term slow{100, 9};
  EXPECT_TRUE(is_proved(fast, 0, middle, slow));
  EXPECT_TRUE(is_proved(middle, 0, slow, fast));
  EXPECT_TRUE(is_proved(slow, 0, fast, middle));
  EXPECT_TRUE(is_proved(fast, -100, middle, slow));
  EXPECT_FALSE(is_proved({1, 10}, 0, middle, slow));
}

TEST(NeverMeet, ProvesOnlyWhatIsTrue) {
  std::mt19937 random(1);
  const auto within = [&](int limit) { return int(random() % (2 * limit + 1)) - limit; };
  const auto term = [&](int limit) { return Term{within(limit), 2 + within(2)}; };
  int proofs = 0;
  for (int trial = 0; trial < 50000; ++trial) {
    const Term own = term(trial % 2 == 0 ? 3 : 20);
    const Term first = term(20);
    const Term second = term(120);
    const int distance = within(trial % 3 * 60);
    if (is_proved(own, distance, first, second)) {
      ++proofs;
      ASSERT_FALSE(meet(own, distance, first, second)) << "trial " << trial;
    }
  }
  EXPECT_GT(proofs, 5000);
}

} // namespace
} // namespace weft::detail
