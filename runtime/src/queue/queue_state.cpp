#include "queue/queue_state.hpp"

#include <weft/queue.hpp>

#include <algorithm>
#include <deque>

namespace weft::detail {
namespace {

struct UserQueues {
  std::mutex mutex;
  std::deque<QueueState> states;
};

UserQueues &user_queues() {
  static UserQueues &queues = *new UserQueues;
  return queues;
}

std::atomic<int> open_queues{0};

/// With no device, every queue is the default one, and its first launch reports the lack.
QueueState *open(driver::Stream stream, bool borrowed) {
  if (!driver::available())
    return nullptr;
  // The default queue marks its launches only while there are others to wait for them.
  QueueState::resolve(nullptr).timeline.mark();

  UserQueues &queues = user_queues();
  const std::lock_guard lock(queues.mutex);
  const auto spare = std::ranges::find_if(queues.states, [&](QueueState &state) {
    return state.handles == 0 && state.timeline.borrowed() == borrowed && state.timeline.is_idle();
  });
  QueueState &state =
      spare != queues.states.end()
          ? *spare
          : queues.states.emplace_back(borrowed ? stream : driver::create_stream(), borrowed);
  if (borrowed)
    state.timeline.borrow(stream);
  state.handles = 1;
  ++open_queues;
  return &state;
}

} // namespace

QueueState &QueueState::resolve(QueueState *queue) {
  driver::require();
  static QueueState &default_queue = *new QueueState(driver::create_stream(), false);
  return queue != nullptr ? *queue : default_queue;
}

bool QueueState::are_several() { return open_queues.load(std::memory_order_relaxed) > 0; }

QueueState *open_queue() { return open(nullptr, false); }
QueueState *open_queue(void *stream) { return open(stream, true); }

void retain_queue(QueueState *queue) noexcept {
  if (queue == nullptr)
    return;
  const std::lock_guard lock(user_queues().mutex);
  ++queue->handles;
}

void release_queue(QueueState *queue) noexcept {
  if (queue == nullptr)
    return;
  const std::lock_guard lock(user_queues().mutex);
  if (--queue->handles == 0)
    --open_queues;
}

void *stream_of(QueueState *queue) {
  const Timeline &timeline = QueueState::resolve(queue).timeline;
  driver::share_with_program();
  return timeline.stream();
}

void wait_for_queue(QueueState *queue) {
  if (driver::available())
    QueueState::resolve(queue).timeline.wait();
}

void wait_for_device() {
  if (!driver::available())
    return;
  // Only the default queue needs to be told: the others have an event after every launch.
  Timeline &timeline = QueueState::resolve(nullptr).timeline;
  const Ticket ticket = timeline.submitted();
  driver::synchronize_device();
  timeline.complete(ticket);
}

} // namespace weft::detail
