#include "gpu/output.hpp"

#include "base/runners.hpp"
#include "gpu/replay.hpp"
#include "gpu/vendor.hpp"

#include <weft/error.hpp>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>
#include <vector>

namespace weft::detail::output {
namespace {

constinit std::atomic<Farewell *> farewell{nullptr};
constinit std::atomic<Entry *> log{nullptr};
constinit std::mutex log_mutex;

template <class T> T *allocate_zeroed(std::size_t count) {
  void *const memory = driver::allocate_pinned(count * sizeof(T));
  return static_cast<T *>(std::memset(memory, 0, count * sizeof(T)));
}

/// `from` must last until the stream has come that far.
template <class T> void queue_copy(T *to, const T *from, driver::Stream stream) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): it may be a pointer.
  driver::copy(static_cast<void *>(to), static_cast<const void *>(from), sizeof(T), stream);
}

template <class T> void copy_now(T *to, const T *from, driver::Stream stream) {
  queue_copy(to, from, stream);
  driver::synchronize(stream);
}

/// Prints and clears the entries up to the first unused one, a message at a time.
std::string drain(Entry *first, std::size_t capacity) {
  if (first == nullptr)
    return {};
  const std::span used(first, std::ranges::find(first, first + capacity, 0U, &Entry::message));
  std::vector<Entry> entries(used.begin(), used.end());
  std::ranges::fill(used, Entry{});
  std::ranges::stable_sort(entries, {}, &Entry::message);
  return replay(entries);
}

} // namespace

void prepare_farewell(const State *symbol, void *stream) {
  // The binder's lock guards it.
  static auto &prepared = *new std::set<const State *>;
  if (prepared.contains(symbol))
    return;
  // An earlier kernel's failure must not pass for that of the lookup.
  driver::synchronize(stream);
  if (farewell == nullptr)
    farewell = allocate_zeroed<Farewell>(1);
  Farewell *const address = farewell;
  // A variable that no device code uses may have been left out.
  if (void *state = nullptr; WEFT_VENDOR(GetSymbolAddress)(&state, symbol) == vendor::success)
    copy_now(&static_cast<State *>(state)->farewell, &address, stream);
  else
    vendor::forget_failure();
  prepared.insert(symbol);
}

LogTurn::LogTurn() { runners::lock(log_mutex); }
LogTurn::~LogTurn() { log_mutex.unlock(); }

void LogTurn::open(const State *symbol, void *stream) {
  if (log == nullptr)
    log = allocate_zeroed<Entry>(log_capacity);
  state_ = static_cast<State *>(driver::address_of_symbol(symbol));
  stream_ = stream;
  static Entry *const address = log;
  queue_copy(&state_->log, &address, stream);
}

void LogTurn::close(const Site &site) {
  Word used = 0;
  constexpr State closed{};
  queue_copy(&state_->log, &closed.log, stream_);
  copy_now(&used, &state_->log_used, stream_);
  if (used == 0)
    return;
  copy_now(&state_->log_used, &closed.log_used, stream_);
  drain(log, log_capacity);
  if (used > log_capacity)
    fail(site,
         "the kernel printed more than Weft can hold, about a million lines; the rest is lost");
}

void end_if_asked() {
  Farewell *const last = farewell;
  if (last == nullptr || last->how == Ending::none)
    return;
  // An exit handler needs the device, which is lost.
  if (runners::is_ending_thread()) {
    std::fflush(nullptr);
    std::_Exit(last->status);
  }
  runners::become_ending_thread();
  drain(log, log_capacity);
  const std::string what = drain(last->entries, Farewell::capacity);
  end_program(last->how, last->status, what.c_str());
}

} // namespace weft::detail::output
