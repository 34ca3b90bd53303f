// Tokens stay unique between host code, host loops, kernels, queues and teams.
#include <weft/weft.hpp>

#include <cstdio>

long long total(weft::Array<const long long> counts) {
  long long sum = 0;
  for (const long long count : counts)
    sum += count;
  return sum;
}

void one_token_for_a_million() {
  const weft::TokenPool pool(1);
  weft::Array<long long> count(1);
  [[weft::parallel]]
  for (int i = 0; i < 1000000; ++i) {
    const weft::Token token(pool);
    count[token.value()] += i;
  }
  std::printf("million %lld\n", count[0]);
}

void held_across_kernels() {
  const weft::TokenPool pool(3);
  weft::Array<int> kept(1);
  const int mine = pool.acquire();
  [[weft::single]] { kept[0] = pool.acquire(); }
  int clashes = 0;
  [[weft::parallel, weft::sum(clashes)]]
  for (int i = 0; i < 1000; ++i) {
    const weft::Token token(pool);
    clashes += token.value() == mine || token.value() == kept[0];
  }
  [[weft::parallel, weft::host, weft::sum(clashes)]]
  for (int i = 0; i < 1000; ++i) {
    const weft::Token token(pool);
    clashes += token.value() == mine || token.value() == kept[0];
  }
  pool.release(kept[0]);
  [[weft::single]] { pool.release(mine); }
  const weft::Token a(pool), b(pool), c(pool);
  std::printf("across %d %d\n", clashes, (1 << a.value()) + (1 << b.value()) + (1 << c.value()));
}

void count_with_global(weft::Array<long long> counts) {
  const weft::Token token(weft::TokenPool::global());
  ++counts[token.value()];
}

void global_on_two_queues() {
  const weft::Token mine(weft::TokenPool::global());
  const int size = weft::TokenPool::global().size();
  weft::Array<long long> first(size), second(size);
  const weft::Queue queue;
  // With one token, which the host holds, a kernel could only wait.
  const int n = size > 1 ? 30000 : 0;
  [[weft::parallel, weft::on(queue)]]
  for (int i = 0; i < n; ++i)
    count_with_global(first);
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    count_with_global(second);
  std::printf("global %lld %lld\n", total(first) + total(second) - 2 * n,
              first[mine.value()] + second[mine.value()]);
}

void one_token_for_a_team(int size) {
  const weft::TokenPool pool(size);
  const int width = 100;
  weft::Array<long long> rows(size * width);
  [[weft::teams]]
  for (int team = 0; team < 400; ++team) {
    const weft::Token token(pool);
    [[weft::threads]]
    for (int k = 0; k < width; ++k)
      rows[token.value() * width + (k + team) % width] += k + team;
  }
  std::printf("teams_%d %lld\n", size, total(rows));
}

void one_token_for_a_thread_and_its_lanes() {
  const weft::TokenPool pool(5);
  const int width = 12;
  weft::Array<long long> rows(5 * width);
  [[weft::parallel]]
  for (int i = 0; i < 2000; ++i) {
    const weft::Token token(pool);
    [[weft::lanes]]
    for (int k = 0; k < width; ++k)
      rows[token.value() * width + (k + i) % width] += k + i;
  }
  std::printf("lanes %lld\n", total(rows));
}

int main() {
  one_token_for_a_million();
  held_across_kernels();
  global_on_two_queues();
  one_token_for_a_team(1);
  one_token_for_a_team(7);
  one_token_for_a_thread_and_its_lanes();
}
