#include <weft/detail/cpu/event_count.hpp>

#include "base/runners.hpp"
#include "cpu/starter.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <climits>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

namespace weft::detail::cpu {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A wait spins, then yields, then sleeps. It stays awake long enough to bridge the serial code
/// between two kernels, since waking costs tens of microseconds.
constexpr auto spin_time = 50us;
constexpr auto awake_time = 3ms;
constexpr int polls_per_clock_reading = 64;

alignas(cache_line_pair) std::atomic<bool> is_oversubscribed{false};

/// Detects other programs' busy threads on this process's cores. A yield loses a whole time slice
/// to such a thread, where a sleeper would get the core back at once, so all waiting threads then
/// sleep for a period.
class alignas(cache_line_pair) Crowding {
public:
  [[nodiscard]] bool at(Clock::time_point now) const { return now < until_.load(); }

  /// The period is short after one slow yield, and grows while they recur.
  void note_yield(Clock::time_point start, Clock::time_point end) {
    if (end - start < slow_yield || at(start))
      return;
    const bool recurs = start - until_.load() < longest_while / 16;
    const Clock::duration length =
        recurs ? std::min(4 * length_.load(), longest_while) : shortest_while;
    length_ = length;
    until_ = end + length;
  }

private:
  static constexpr Clock::duration slow_yield = 1ms;
  static constexpr Clock::duration shortest_while = 4ms;
  static constexpr Clock::duration longest_while = 1s;

  std::atomic<Clock::time_point> until_{};
  std::atomic<Clock::duration> length_{shortest_while};
};

constinit Crowding crowding;

void relax() {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

bool poll(const EventCount &signal, std::uint64_t value) {
  for (int polls = 0; polls < polls_per_clock_reading; ++polls) {
    relax();
    if (signal.peek() >= value)
      return true;
  }
  return false;
}

/// Spins are short while the cores are crowded. But sleeping threads delay each other for longer
/// than that, so now and then all spin long enough to learn whether the crowding has ended.
Clock::duration spin_limit(Clock::time_point now) {
  constexpr auto period = 2ms, trial = period / 8;
  return crowding.at(now) && now.time_since_epoch() % period >= trial ? spin_time / 10 : spin_time;
}

bool spin_until(const EventCount &signal, std::uint64_t value) {
  if (poll(signal, value))
    return true;
  const Clock::time_point start = Clock::now();
  const Clock::duration limit = spin_limit(start);
  while (Clock::now() - start < limit)
    if (poll(signal, value))
      return true;
  return false;
}

bool yield_until(const EventCount &signal, std::uint64_t value) {
  const Clock::time_point start = Clock::now();
  for (Clock::time_point now = start; !crowding.at(now) && now - start < awake_time;) {
    const Clock::time_point before = now;
    sched_yield();
    now = Clock::now();
    crowding.note_yield(before, now);
    if (signal.peek() >= value)
      return true;
  }
  return false;
}

void futex(std::uint32_t &word, int operation, std::uint32_t argument) {
  syscall(SYS_futex, &word, operation, argument, nullptr, nullptr, 0);
}

} // namespace

void set_oversubscribed(bool oversubscribed) {
  if (is_oversubscribed.load(std::memory_order_relaxed) != oversubscribed)
    is_oversubscribed.store(oversubscribed, std::memory_order_relaxed);
}

// Sequential consistency makes either the raiser see the sleeper, or the sleeper see the value.
void EventCount::raise_to(std::uint64_t value) {
  __atomic_store_n(&value_, value, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&sleepers_, __ATOMIC_SEQ_CST) == 0)
    return;
  __atomic_fetch_add(&wakeups_, 1, __ATOMIC_SEQ_CST);
  futex(wakeups_, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void EventCount::sleep_until(std::uint64_t value) {
  const runners::Asleep asleep;
  __atomic_fetch_add(&sleepers_, 1, __ATOMIC_SEQ_CST);
  while (true) {
    const std::uint32_t wakeups = __atomic_load_n(&wakeups_, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&value_, __ATOMIC_SEQ_CST) >= value)
      break;
    futex(wakeups_, FUTEX_WAIT_PRIVATE, wakeups);
  }
  __atomic_fetch_sub(&sleepers_, 1, __ATOMIC_RELAXED);
}

std::uint64_t EventCount::wait_slowly(std::uint64_t value) {
  if (!is_oversubscribed.load(std::memory_order_relaxed) && spin_until(*this, value))
    return peek();
  // Its team has stopped for good.
  if (runners::is_ending_thread())
    return value;
  if (!yield_until(*this, value))
    sleep_until(value);
  return peek();
}

void Backoff::pause() {
  constexpr int spins = 200;
  constexpr int yields = 200;
  if (rounds_ >= spins + yields) {
    std::this_thread::sleep_for(50us);
    return;
  }
  if (++rounds_ <= spins && !is_oversubscribed.load(std::memory_order_relaxed))
    relax();
  else
    sched_yield();
}

} // namespace weft::detail::cpu
