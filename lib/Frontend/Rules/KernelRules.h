//===- KernelRules.h - The rules that depend on what a kernel does --------===//

#ifndef WEFT_FRONTEND_RULES_KERNELRULES_H
#define WEFT_FRONTEND_RULES_KERNELRULES_H

#include "Frontend/Analysis/CaptureUses.h"

namespace weft {

/// Reports at the user's code, with the calls that lead there from the kernel.
class KernelReporter {
public:
  KernelReporter(Unit &U, Kernel &Model) : U(U), Model(Model) {}

  void report(Diag Id, const Site &At, std::vector<std::string> Arguments = {},
              std::vector<Diagnostic> Notes = {});

  Unit &U;
  Kernel &Model;
};

/// What an iteration may write: counters, bounds, scalars and partial results.
void checkWrites(KernelReporter &Out, const KernelFacts &Facts);

/// Where inner loops, collectives, scratch and group functions may stand.
void checkLevels(KernelReporter &Out, const KernelFacts &Facts);

/// Memory that a GPU cannot reach.
void checkReachability(KernelReporter &Out, const KernelFacts &Facts);

/// Uses of a constant's address that would tell a GPU's copy from the original.
/// Those that are probably harmless are left for the launch to check.
void checkConstants(KernelReporter &Out, const KernelFacts &Facts,
                    CaptureUses &Uses);

/// Addresses that a launch could not translate between two memories.
void checkAddresses(KernelReporter &Out, const KernelFacts &Facts);

/// True for the inside of a library class, such as `std::map`.
bool isLibraryState(const AbstractLocation *Target);

} // namespace weft

#endif
