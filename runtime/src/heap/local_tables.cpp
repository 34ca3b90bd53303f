// The local variables whose extents generated code has declared.
#include "heap/extent.hpp"

#include <weft/detail/generated/local_table.hpp>

#include <map>
#include <mutex>
#include <pthread.h>

namespace weft::detail {
namespace {

struct Local {
  Address begin;
  bool holds_array;
};

constinit std::mutex locals_mutex;

/// By their ends. Never destroyed: kernels run at exit.
std::map<Address, Local> &locals() {
  static auto &all = *[] {
    const auto unlock = [] { locals_mutex.unlock(); };
    pthread_atfork([] { locals_mutex.lock(); }, unlock, unlock);
    return new std::map<Address, Local>;
  }();
  return all;
}

} // namespace

void add_local_table(std::uintptr_t begin, std::uintptr_t end, bool holds_array) {
  std::map<Address, Local> &all = locals();
  const std::lock_guard lock(locals_mutex);
  // A `longjmp` leaves some behind.
  for (auto old = all.upper_bound(begin); old != all.end() && old->second.begin < end;)
    old = all.erase(old);
  if (begin < end)
    all[end] = {begin, holds_array};
}

void remove_local_table(std::uintptr_t begin, std::uintptr_t end) noexcept {
  std::map<Address, Local> &all = locals();
  const std::lock_guard lock(locals_mutex);
  if (begin < end)
    all.erase(end);
}

Interval find_local_table(Interval object) {
  const std::map<Address, Local> &all = locals();
  const std::lock_guard lock(locals_mutex);
  const auto own = all.lower_bound(object.end);
  if (own == all.end() || own->second.begin > object.begin)
    return {};
  // The pointer may be the end of the array before, or lie just before the next.
  const auto may_hold_it = [&](auto other) {
    return other != all.end() &&
           (other->second.holds_array || other->first - other->second.begin == object.size());
  };
  Interval bytes{own->second.begin, own->first};
  if (const auto before = all.find(object.begin); may_hold_it(before))
    bytes.begin = before->second.begin;
  if (const auto next = std::next(own); may_hold_it(next) && next->second.begin == object.end)
    bytes.end = next->first;
  return own->second.begin < object.begin && bytes.end == object.end ? Interval{} : bytes;
}

} // namespace weft::detail
