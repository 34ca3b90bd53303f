// Token pools among the user's own threads. test/programs/atomics covers them in kernels.
#include <weft/token.hpp>

#include <gtest/gtest.h>

#include <numeric>
#include <set>
#include <thread>
#include <vector>

namespace {

using weft::Token;
using weft::TokenPool;

/// More threads than the pool has tokens make plain updates under them.
void expect_exclusive(const TokenPool &pool, int threads) {
  constexpr int rounds = 5000;
  std::vector<long> counts(pool.size());
  {
    std::vector<std::jthread> running;
    running.reserve(threads);
    for (int thread = 0; thread < threads; ++thread) {
      running.emplace_back([&] {
        for (int round = 0; round < rounds; ++round) {
          const Token token(pool);
          const long before = counts.at(token.value());
          if (round % 64 == 0)
            std::this_thread::yield();
          counts.at(token.value()) = before + 1;
        }
      });
    }
  }
  EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), 0L), threads * rounds);
}

TEST(Tokens, HoldersExcludeEachOtherInPoolsOfAnySize) {
  expect_exclusive(TokenPool(1), 4);
  expect_exclusive(TokenPool(3), 6);
  expect_exclusive(TokenPool(1000), 6);
  expect_exclusive(TokenPool::global(), 6);
}

TEST(Tokens, OneThreadCanHoldThemAll) {
  const TokenPool pool(100);
  for (int pass = 0; pass < 2; ++pass) {
    std::set<int> ids;
    for (int k = 0; k < pool.size(); ++k)
      ids.insert(pool.acquire());
    EXPECT_EQ(ids.size(), 100U);
    EXPECT_EQ(*ids.begin(), 0);
    EXPECT_EQ(*ids.rbegin(), 99);
    for (const int id : ids)
      pool.release(id);
  }
}

TEST(Tokens, AnIdleThreadKeepsNoTokenFromOthers) {
  const TokenPool pool;
  pool.release(pool.acquire());
  std::set<int> ids;
  std::jthread([&] {
    for (int k = 0; k < pool.size(); ++k)
      ids.insert(pool.acquire());
  }).join();
  EXPECT_EQ(static_cast<int>(ids.size()), pool.size());
  pool.release(0);
  EXPECT_EQ(pool.acquire(), 0);
}

TEST(Tokens, ATokenOutlivesItsHandle) {
  const Token token{TokenPool(1)};
  EXPECT_EQ(token.value(), 0);
}

TEST(Tokens, BadSizesThrow) {
  EXPECT_THROW(TokenPool(0), weft::Error);
  EXPECT_THROW(TokenPool(-4), weft::Error);
  EXPECT_THROW(TokenPool(1LL << 32), weft::Error);
}

TEST(TokensDeathTest, ReleasingAFreeTokenIsCaught) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const TokenPool pool(1000);
  const int id = pool.acquire();
  pool.release(id);
  EXPECT_DEATH(pool.release(id), "not held");
  EXPECT_DEATH(pool.release(999), "not held");
  EXPECT_DEATH(pool.release(1000), "not in the pool");
}

} // namespace
