//===- Staging.cpp - Arrays whose elements travel in registers ------------===//

#include "Lower/Staging.h"
#include "llvm/ADT/STLExtras.h"

namespace weft {

using AccessTest = llvm::function_ref<bool(const Access &)>;

static bool anyAccess(const Binding &Bound, AccessTest Test) {
  return llvm::any_of(llvm::make_pointee_range(Bound.ToElements), Test);
}

/// True if some instantiation has such an access.
static bool may(const Capture &C, AccessTest Test) {
  return llvm::any_of(C.Bindings,
                      [&](const Binding &B) { return anyAccess(B, Test); });
}

/// True if every instantiation has one.
static bool must(const Capture &C, AccessTest Test) {
  return llvm::all_of(C.Bindings,
                      [&](const Binding &B) { return anyAccess(B, Test); });
}

static bool isStore(const Access &A) { return A.writes(); }
static bool isLoad(const Access &A) { return A.reads(); }
static bool isAlwaysStore(const Access &A) {
  return A.writes() && A.isUnconditional();
}

static bool needsRealAddress(const Access &A) {
  return A.Mode == Access::Kind::Escape || A.IsAtomic;
}

/// True if such accesses together reach every byte of an element, in every
/// instantiation that has any.
static bool coverElement(const Capture &C, AccessTest Test) {
  return llvm::all_of(C.Bindings, [&](const Binding &Bound) {
    std::set<const AccessPath *> Members;
    std::uint64_t Bytes = 0;
    for (const Access *A : Bound.ToElements) {
      if (!Test(*A) || !A->IsWhole || A->Subscripts.size() != 1)
        continue;
      if (A->Path->Bytes == Bound.ElementBytes)
        return true;
      if (A->Path->IsScalar && Members.insert(A->Path).second)
        Bytes += A->Path->Bytes;
    }
    return Bytes == Bound.ElementBytes || Bound.ToElements.empty();
  });
}

static bool hasMention(const Capture &C, Mention::Shape What) {
  return llvm::any_of(C.Mentions,
                      [&](const Mention &M) { return M.What == What; });
}

/// Why no element can stay in a register in this kernel; empty if one may.
static std::string registerObstacle(const Kernel &K) {
  const Loop &Root = *K.Root;
  if (K.IsHost || !K.IsDeviceLegal)
    return "the kernel runs on the host";
  if (Root.Kind != LoopKind::Parallel || Root.Traits.HasLanes ||
      Root.Traits.HasScratch)
    return "the kernel is not a flat parallel loop";
  return Root.Traits.Synchronizes ? "the kernel orders memory" : "";
}

/// Why nothing in this kernel can be staged; empty if something may be.
static std::string kernelObstacle(const Kernel &K) {
  const std::string Failure = registerObstacle(K);
  const std::vector<Axis> &Axes = K.Root->Axes;
  return Failure.empty() && (Axes.size() != 1 || !Axes[0].stepsByOne())
             ? "the kernel is not one loop that steps by one"
             : Failure;
}

/// What the subscripts of \p C may add to the counter, as in `offsets[i + 1]`.
/// Stores must be aligned, so that is 0 unless nothing else is stored.
static std::int64_t allowedShift(const Kernel &K, const Capture &C) {
  constexpr std::int64_t Farthest = 1024;
  std::int64_t Shift = 0;
  const bool Stores = may(C, [&](const Access &A) {
    Shift = A.offset().value_or(0);
    return A.writes();
  });
  if (!Stores || !C.KnowsItsSize || std::abs(Shift) > Farthest ||
      llvm::any_of(K.Captured.Captures, [&](const Capture &Other) {
        return &Other != &C && may(Other, isStore);
      }))
    return 0;
  return Shift;
}

static std::string stagingObstacle(const Capture &C, std::int64_t Shift) {
  if (!C.IsLinear || C.IsPack)
    return "it is not a rank-1 array of plain elements";
  if (hasMention(C, Mention::Shape::Other) ||
      hasMention(C, Mention::Shape::Layout) || may(C, needsRealAddress))
    return "it, or the address of an element, is passed on";
  if (may(C, [&](const Access &A) { return A.offset() != Shift; }))
    return "a subscript is not the loop's counter";
  if (!may(C, [](const Access &) { return true; }))
    return "no element is used";
  if (!coverElement(C, [](const Access &) { return true; }))
    return "only a part of each element is used";
  if (may(C, isStore))
    return must(C, isAlwaysStore) ? "" : "it is stored only under a condition";
  return C.KnowsItsSize || must(C, std::mem_fn(&Access::isUnconditional))
             ? ""
             : "it is a pointer that is read only under a condition";
}

static AccessMode stagedModeOf(const Capture &C) {
  if (!may(C, isStore))
    return AccessMode::Read;
  // A load that follows the store sees nothing of the old value.
  const bool LoadsOldValue = llvm::any_of(C.Bindings, [](const Binding &Bound) {
    return anyAccess(Bound, [&](const Access &Load) {
      return Load.reads() && !anyAccess(Bound, [&](const Access &Store) {
               return isAlwaysStore(Store) && Store.IsWhole &&
                      Store.Subscripts.size() == 1 && !Load.IsPunned &&
                      Load.Path->isWithin(*Store.Path) &&
                      Store.LastOrder < Load.Order;
             });
    });
  });
  return !LoadsOldValue && coverElement(C, isAlwaysStore) ? AccessMode::Write
                                                          : AccessMode::Update;
}

static bool isOnlyLoaded(const Capture &C) {
  return !C.IsPack && !C.isWritten() && may(C, isLoad) &&
         !hasMention(C, Mention::Shape::Other);
}

static bool isOnlyLoadedAsNumbers(const Capture &C) {
  return C.IsArrayOfNumbers && isOnlyLoaded(C) && !may(C, needsRealAddress) &&
         llvm::all_of(C.Mentions, [](const Mention &M) {
           return M.What != Mention::Shape::Element || M.IsLoadedAtOnce;
         });
}

/// The mentions for which every instantiation can take a copy of the element.
static std::set<Span> copiedMentionsOf(const Capture &C) {
  // An address that a variable keeps has no anchor, and could outlive the copy.
  if (!C.IsArrayOfRecords || !isOnlyLoaded(C) ||
      may(C, [](const Access &A) { return A.Anchor == Location(); }))
    return {};
  // A subscript into the copy would take it out of its registers.
  std::set<Location> InPlace;
  for (const Binding &Bound : C.Bindings)
    for (const Access *A : Bound.ToElements)
      if (needsRealAddress(*A) || A->IsPunned ||
          !llvm::all_of(llvm::drop_begin(A->Subscripts, A->Path->block().Rank),
                        [](const Affine &Inner) {
                          return Inner.asConstant().has_value();
                        }))
        InPlace.insert(A->Anchor);
  std::set<Span> Mentions;
  for (const Mention &M : C.Mentions)
    if (M.Text)
      Mentions.insert(M.Text);
  for (const Mention &M : C.Mentions)
    if (!M.IsKeptAsRecord || InPlace.contains(M.Anchor))
      Mentions.erase(M.Text);
  return Mentions;
}

static bool mayBeReplaced(const Binding &Bound) {
  return llvm::any_of(
      llvm::concat<const Access *const>(Bound.ToObject, Bound.ToElements),
      [](const Access *A) { return A->Path->IsOverwrittenByAlias; });
}

static void chooseProxy(const Target &For, const Kernel &K, Capture &C) {
  if (llvm::any_of(C.Bindings, mayBeReplaced)) {
    C.NotStagedBecause = "the kernel may replace it under another name";
    return;
  }
  const std::int64_t Shift = allowedShift(K, C);
  C.NotStagedBecause = For.Optimizes ? kernelObstacle(K) : "of -O0";
  if (C.NotStagedBecause.empty())
    C.NotStagedBecause = stagingObstacle(C, Shift);
  if (C.NotStagedBecause.empty()) {
    C.How = Passing::Staged;
    C.StagedMode = stagedModeOf(C);
    C.StagedShift = Shift;
    return;
  }
  // A tile needs the addresses of its elements.
  if (!For.Optimizes || !For.isGpu() || K.IsHost ||
      K.Root->Traits.Synchronizes || !K.Plan.Rows.empty() ||
      (K.Plan.Jam && !K.Elements.empty()))
    return;
  if (isOnlyLoadedAsNumbers(C)) {
    C.How = Passing::Indexed;
    for (const Mention &M : C.Mentions)
      if (M.PrefetchIndex)
        C.Prefetched.insert(M.PrefetchIndex);
  } else if (registerObstacle(K).empty()) {
    C.Copied = copiedMentionsOf(C);
    if (!C.Copied.empty())
      C.How = Passing::Indexed;
  }
}

/// A proxy loads its elements itself.
static void dropLoadsOf(const Capture &C, KernelElements &Elements) {
  std::set<Location> Anchors;
  for (const Binding &Bound : C.Bindings)
    for (const Access *A : Bound.ToElements)
      Anchors.insert(A->Anchor);
  std::erase_if(Elements.ReadOnly, [&](const auto &Each) {
    return Anchors.contains(Each.second.Anchor);
  });
}

void stageArrays(Program &P, DiagnosticSink &) {
  for (Kernel &K : P.Kernels) {
    std::vector<Capture> &Captures = K.Captured.Captures;
    for (Capture &C : Captures)
      if (C.IsUsed)
        chooseProxy(P.For, K, C);
      else
        C.How = Passing::Unused;
    for (const Capture &C : Captures)
      if (C.hasProxy())
        dropLoadsOf(C, K.Elements);
    // The holder now only computes addresses. Were the elements bound through
    // it too, the launch would find them under two names.
    for (const Capture &C : Captures)
      if (C.Wrapped && C.hasProxy()) {
        Capture &Holder = *K.Captured.find(C.Wrapped->Holder);
        eraseUsesWithin(Holder.Uses, extendPath(C.Wrapped->Path, "*"));
        if (C.Wrapped->Path.empty() && Holder.KnowsItsSize &&
            !P.For.hasTwoMemories())
          Holder.How = Passing::InMemory;
      }
    std::erase_if(Captures,
                  [](const Capture &C) { return C.Wrapped && !C.hasProxy(); });
  }
}

} // namespace weft
