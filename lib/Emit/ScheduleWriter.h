//===- ScheduleWriter.h - What a schedule adds to a kernel's text ---------===//

#ifndef WEFT_EMIT_SCHEDULEWRITER_H
#define WEFT_EMIT_SCHEDULEWRITER_H

#include "Emit/Context.h"

namespace weft {

/// Puts the kernel that is written meanwhile under its schedule's conditions.
class ScheduleGuard {
public:
  ScheduleGuard(Context &C, const Kernel &K);
  ~ScheduleGuard();
  ScheduleGuard(const ScheduleGuard &) = delete;
  ScheduleGuard &operator=(const ScheduleGuard &) = delete;

private:
  Composer &Out;
  bool IsOpen = false;
};

/// The last fields of `LoopTraits`.
std::vector<std::string> traitsOf(const Kernel &K);

/// Turns the jammed loop, if there is one, into one step of it.
void addLockStepEdits(Context &C, const Schedule &Plan);

} // namespace weft

#endif
