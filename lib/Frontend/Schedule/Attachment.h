//===- Attachment.h - A schedule, in the kernel that it has led to --------===//

#ifndef WEFT_FRONTEND_SCHEDULE_ATTACHMENT_H
#define WEFT_FRONTEND_SCHEDULE_ATTACHMENT_H

#include "Frontend/Build/KernelInstance.h"

namespace weft::schedule {

/// Gives \p Model the schedule from an earlier attempt, with the places of its
/// parts in the edited text.
void attach(Unit &U, Kernel &Model, const KernelInstance &Instance,
            const TreeBuilder &Trees, const Schedule &Plan);

} // namespace weft::schedule

#endif
