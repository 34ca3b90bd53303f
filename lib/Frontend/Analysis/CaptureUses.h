//===- CaptureUses.h - What a kernel does beneath its captures ------------===//
//
// With two memories, this decides which memory a launch follows and moves.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_ANALYSIS_CAPTUREUSES_H
#define WEFT_FRONTEND_ANALYSIS_CAPTUREUSES_H

#include "Frontend/Analysis/KernelFacts.h"

namespace weft {

class CaptureUses {
public:
  explicit CaptureUses(const KernelFacts &Facts);

  /// Null if the kernel does nothing with \p Where itself.
  const Use *of(const AbstractLocation &Where) const;
  bool hasUsesWithin(const AbstractLocation &Where) const {
    return LeadToUses.contains(&Where);
  }
  /// True if the kernel could tell a copy of \p Where from it, by its address.
  bool hasIdentity(const AbstractLocation &Where) const {
    return Identities.contains(&Where);
  }
  /// Has the launch check that \p Where is no constant.
  void excludeConstants(const AbstractLocation &Where);

private:
  Use &useOf(const AbstractLocation *Where);
  void add(const AccessRecord &Made);
  void addIdentity(const AbstractLocation *Own);
  void addComparison(const LocationSet &Side, const LocationSet &Others);

  llvm::DenseMap<const AbstractLocation *, Use> Uses;
  llvm::DenseSet<const AbstractLocation *> LeadToUses;
  llvm::DenseSet<const AbstractLocation *> Identities;
};

/// True for pointer arithmetic that leaves an object of which the kernel has
/// only a reference, as `(&first)[k]` does.
bool leavesReferent(const KernelFacts &Facts, const Event &Each);

} // namespace weft

#endif
