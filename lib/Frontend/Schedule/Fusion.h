//===- Fusion.h - Neighbouring kernels that run as one --------------------===//
//
//   for (i...) p[i] = f(e[i]);          for (i...) {
//   double s = 0;                         p[i] = f(e[i]);
//   for (i...) s += p[i];                 s += p[i];
//                                       }
//
// One attempt analyses a whole run as a single kernel, whose table shows where
// to cut it.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_SCHEDULE_FUSION_H
#define WEFT_FRONTEND_SCHEDULE_FUSION_H

#include "Frontend/Schedule/Runs.h"

namespace weft::schedule {

/// One kernel with the bodies of \p Parts, after the given first attribute.
/// \p OnTeams if the first keeps that schedule.
std::string fusedText(llvm::ArrayRef<const FusionPart *> Parts,
                      llvm::StringRef Marker, bool OnTeams);

/// Some neighbours of a run, which can be fused.
struct FusedGroup {
  size_t Count = 1;
  Variant Form;
  /// Why it does not join the group before it.
  Obstacle Why;

  bool operator==(const FusedGroup &) const = default;
};

/// Makes \p Form hold only if each of \p Parts would run, over one range.
void requireOneRange(llvm::ArrayRef<const FusionPart *> Parts, Variant &Form);

/// For a GPU kernel with long loops, which a reducer gives fewer blocks. Makes
/// \p Form hold only where the launch that it saves matters more.
void requireFewRows(const FusionPart &First, Variant &Form);

/// Cuts the run that \p Trial was made of by fusedText().
std::vector<FusedGroup> partition(const Nest &Trial);

} // namespace weft::schedule

#endif
