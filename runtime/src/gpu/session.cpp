// Chooses the device, reports its failures, and lets its work end before the program does.
#include "base/environment.hpp"
#include "base/ranks.hpp"
#include "gpu/exit_order.hpp"
#include "gpu/graphs.hpp"
#include "gpu/output.hpp"
#include "gpu/vendor.hpp"

#include <weft/error.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <pthread.h>

namespace weft::detail {
namespace {

std::atomic<bool> device_started{false};
/// A kernel's failure is the answer to every later call too. Any other is over once it is reported.
std::atomic<vendor::Status> last_reported{vendor::success};
bool forked = false;

struct Census {
  vendor::Status status;
  int devices;
  /// Weft was the first to use the driver, which now outlives the program's static objects.
  bool ends_last;
};

const Census &census() {
  static const Census result = [] {
    const vendor::RuntimeCall call;
    pthread_atfork(nullptr, nullptr, [] { forked = true; });
    Census found{};
    found.status = WEFT_VENDOR(GetDeviceCount)(&found.devices);
    if (found.status != vendor::success) {
      vendor::forget_failure();
      found.devices = 0;
    }
    found.ends_last = call.held_any();
    return found;
  }();
  return result;
}

/// Names the kernel that is being launched, if there is one.
template <class... Arguments>
[[noreturn]] void fail_in_launch(const char *format, Arguments... arguments) {
  if (driver::current_launch != nullptr)
    fail(*driver::current_launch, format, arguments...);
  fail(format, arguments...);
}

[[noreturn]] void report_no_device() {
  constexpr const char *format = "no " WEFT_VENDOR_NAME " device is available (%s)";
  const char *reason = census().status == vendor::success
                           ? "none was found"
                           : WEFT_VENDOR(GetErrorString)(census().status);
  fail_in_launch(format, reason);
}

/// A kernel that failed must not pass for success merely because nothing waited for it.
void finish_pending_work() {
  if (forked)
    return;
  graphs::stop();
  vendor::Status status = WEFT_VENDOR(SetDevice)(vendor::device_number());
  if (status == vendor::success)
    status = WEFT_VENDOR(DeviceSynchronize)();
  try {
    // Held launches that could not be queued leave no trace on the device.
    if (status == vendor::success)
      graphs::flush();
    else if (status != last_reported && !vendor::has_shut_down(status))
      vendor::check(status, "DeviceSynchronize");
  } catch (const Error &error) {
    std::fprintf(stderr, "%s\n", error.what());
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
  }
}

int choose_device() {
  const int devices = census().devices;
  if (const int named = number_from_environment("WEFT_DEVICE", 0, devices - 1); named >= 0)
    return named;
  int current = 0;
  WEFT_CALL(GetDevice, &current);
  const LocalRanks ranks = local_ranks();
  return current == 0 && ranks.rank > 0 ? ranks.rank % devices : current;
}

int start_device() {
  std::optional<vendor::RuntimeCall> call;
  if (census().ends_last)
    call.emplace();
  const int chosen = choose_device();
  WEFT_CALL(SetDevice, chosen);
  WEFT_CALL(Free, nullptr);
  return chosen;
}

} // namespace

void vendor::report_other_device(const void *address, int device) {
  fail_in_launch("%p is in the memory of GPU %d, which GPU %d cannot reach; set WEFT_DEVICE=%d, or "
                 "enable peer access",
                 address, device, device_number(), device);
}

bool vendor::is_forked_child() { return forked; }

void vendor::report(Status status, const char *call) {
  forget_failure();
  last_reported.store(status);
  output::end_if_asked();
  const char *reason = WEFT_VENDOR(GetErrorString)(status);
  if (driver::current_launch != nullptr)
    fail(*driver::current_launch, "%s (" WEFT_VENDOR_NAME " %s), in this kernel or an earlier one",
         reason, call);
  if (driver::last_launch != nullptr)
    fail(*driver::last_launch, "%s (" WEFT_VENDOR_NAME " %s), at or after this, the last kernel",
         reason, call);
  fail("%s (" WEFT_VENDOR_NAME " %s)", reason, call);
}

void vendor::forget_report() { last_reported.store(success); }

int vendor::device_number() {
  static const int number = [] {
    const int chosen = start_device();
    // The vendor's runtime has started, so its exit handlers run after ours.
    std::atexit(finish_pending_work);
    if (census().ends_last)
      at_last_exit(finish_pending_work);
    device_started = true;
    return chosen;
  }();
  return number;
}

bool driver::available() { return census().devices > 0; }

void driver::require() {
  if (!available())
    report_no_device();
  if (forked)
    fail_in_launch("%s does not work in the child of a fork, once the parent has used it",
                   WEFT_VENDOR_NAME);
  const int wanted = vendor::device_number();
  thread_local bool has_context = false;
  // The program may have chosen another device for its own calls since the last time.
  int current = wanted;
  if (has_context && WEFT_VENDOR(GetDevice)(&current) != vendor::success)
    vendor::forget_failure();
  if (!has_context || current != wanted)
    WEFT_CALL(SetDevice, wanted);
  has_context = true;
}

bool driver::started() { return device_started; }

} // namespace weft::detail
