#include <weft/detail/capture/binder.hpp>

#include "base/runners.hpp"
#include "coherence/block_table.hpp"
#include "launch/binding.hpp"

#include <weft/detail/capture/device_shadow.hpp>
#include <weft/queue.hpp>

#include <algorithm>
#include <cstring>

namespace weft::detail {
namespace {

Binding &binding() { return Binding::instance(); }

/// Names the kernel in any failure to start the device.
QueueState &resolve_for(const Site &site, QueueState *queue) {
  driver::current_launch = &site;
  try {
    return QueueState::resolve(queue);
  } catch (...) {
    driver::current_launch = nullptr;
    throw;
  }
}

} // namespace

void require_host_memory(const Site &site, const char *name, const volatile void *pointer) {
  const CoherenceLock lock;
  if (blocks::find_by_twin(address(const_cast<const void *>(pointer))) != nullptr)
    fail(site, "'%s' points into device memory, but this kernel runs on the host; use host()",
         name);
}

DeviceBinder::DeviceBinder(const Site &site, const LaunchOptions &options)
    : DeviceBinder(site, state_of(static_cast<const Queue *>(options.queue))) {}

DeviceBinder::DeviceBinder(const Site &site, QueueState *queue)
    : site_(site), queue_(resolve_for(site, queue)) {
  runners::watch_for_exit();
  runners::lock(queue_.launch_mutex);
  CoherenceLock::lock();
  // An exit handler may follow a launch that never finished.
  if (runners::is_ending_thread())
    binding().clear();
}

DeviceBinder::~DeviceBinder() {
  if (!is_finished_) {
    queue_.timeline.submit();
    binding().clear();
    CoherenceLock::unlock();
  }
  queue_.launch_mutex.unlock();
  driver::current_launch = nullptr;
}

void DeviceBinder::use_object(const char *name, const void *object, const TypeLayout &layout,
                              Uses uses, bool is_copied, Footprint::Role role) {
  const UsePlan &plan = plan_for(name, layout, uses);
  Walker walker = binding().walker(site_, uses);
  if (!is_copied)
    return walker.add_object(address(object), plan, role);
  binding().add_argument_slots(address(object), plan.used_slots);
  walker.add_argument(address(object), plan, binding().shifts());
}

void DeviceBinder::use_storage(const char *name, DeviceStorage *storage,
                               const Footprint &elements) {
  if (storage != nullptr && ArrayStorage::of(*storage).kind() == ArrayStorage::Kind::owned)
    binding().add_owned(name, *ArrayStorage::of(*storage).block(), elements);
  else
    use_elements(name, elements);
}

void DeviceBinder::use_elements(const char *name, const Footprint &elements) {
  if (!binding().try_add_resident(name, elements))
    binding().walker(site_).add_elements(name, elements);
}

void DeviceBinder::use_pointer(const char *name, const Footprint &target) {
  if (target.role != Footprint::Role::staged || counters_ < 0)
    return binding().walker(site_).add_pointer(name, target);
  Footprint counted = target;
  counted.first = bytes_at(address(target.first) + first_counter_ * target.bytes);
  counted.bytes *= counters_;
  if (target.first != nullptr && !binding().try_add_resident(name, counted))
    binding().walker(site_).add_counted(name, counted);
}

void DeviceBinder::watch(const void *object, std::size_t bytes) {
  binding().watch(Interval::of(object, bytes));
}

bool DeviceBinder::commit(bool if_separate) {
  DeviceShadow::update_all(site_);
  binding().finish_walk(site_);
  if (if_separate && !binding().are_separate(std::nullopt))
    return false;
  binding().commit(site_, queue_);
  return true;
}

void *DeviceBinder::translate(const void *host, Index shift) {
  return bytes_at(blocks::to_device(address(host) + shift) - shift);
}

Index DeviceBinder::shift_of(const void *slot) {
  const auto found = std::ranges::find(binding().shifts(), address(slot), &Shift::slot);
  return found != binding().shifts().end() ? found->bytes : 0;
}

void DeviceBinder::copy_object(void *copy, const void *object, std::size_t bytes) const {
  std::memcpy(copy, object, bytes);
  for (const Slot slot : slots_within(binding().argument_slots(), Interval::of(object, bytes)))
    store_word(address(copy) + (slot.at() - address(object)),
               address(translate(bytes_at(load_word(slot.at())), shift_of(bytes_at(slot.at())))));
}

bool DeviceBinder::staged_are_separate() const {
  return binding().are_separate(Footprint::Role::staged);
}

bool DeviceBinder::indexed_are_read_only() const {
  return binding().are_separate(Footprint::Role::indexed);
}

bool DeviceBinder::all_are_separate() const { return binding().are_separate(std::nullopt); }

bool DeviceBinder::uses_foreign_memory() const { return binding().uses_foreign_memory(); }

void *DeviceBinder::stream() const { return queue_.timeline.stream(); }

void DeviceBinder::copy(void *to, const void *from, std::size_t bytes) const {
  if (to != from)
    driver::copy(to, from, bytes, stream());
}

void *DeviceBinder::try_workspace(std::size_t bytes) {
  return queue_.workspace.try_reserve(bytes, stream());
}

void *DeviceBinder::workspace(std::size_t bytes) {
  return queue_.workspace.reserve(bytes, stream(), site_);
}

void *DeviceBinder::zeroed_workspace(std::size_t bytes) {
  return queue_.zeroed_workspace.reserve(bytes, stream(), site_);
}

void *DeviceBinder::result_slot(std::size_t bytes) {
  return queue_.results.reserve(bytes, stream(), site_);
}

void *DeviceBinder::host_buffer(std::size_t bytes) {
  std::vector<std::byte> &buffer = queue_.received;
  buffer.resize(std::max(buffer.size(), bytes + driver::alignment));
  return buffer.data() + (-address(buffer.data()) % driver::alignment);
}

void *DeviceBinder::spill(const void *parameters, std::size_t bytes) {
  void *memory = queue_.parameters.reserve(bytes, stream(), site_);
  queue_.uploads.upload(memory, parameters, bytes, stream(), {site_});
  return memory;
}

std::uint32_t DeviceBinder::fresh_tag() {
  if (queue_.last_tag == UINT32_MAX - 1) {
    queue_.zeroed_workspace.zero(stream());
    queue_.last_tag = 0;
  }
  return ++queue_.last_tag;
}

bool &DeviceBinder::last_ran_backwards() { return queue_.last_ran_backwards; }

void DeviceBinder::finish(bool wait) {
  Timeline &timeline = queue_.timeline;
  is_finished_ = true;
  timeline.submit();
  driver::last_launch = &site_;
  bool has_waited = false;
  {
    const auto end = [](Binding *ended) {
      ended->clear();
      CoherenceLock::unlock();
    };
    const std::unique_ptr<Binding, decltype(end)> own(&binding());
    wait |= own->uses_host_in_place();
    has_waited = own->finish(site_, queue_);
    if (!has_waited && QueueState::are_several())
      timeline.mark();
  }
  if (has_waited)
    timeline.complete(timeline.submitted());
  else if (wait)
    timeline.wait();
  else
    QueueState::has_unawaited_kernel.store(true, std::memory_order_relaxed);
}

} // namespace weft::detail
