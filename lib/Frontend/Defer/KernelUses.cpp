//===- KernelUses.cpp - What a kernel can do with a deferred number -------===//

#include "Frontend/Defer/KernelUses.h"
#include "llvm/ADT/STLExtras.h"

namespace weft::defer {

/// Only the order of one queue keeps a result's readers behind its writer.
static bool isOnDefaultQueue(const Kernel &K) { return !K.IsHost && !K.Queue; }

Fitness fitnessOfTarget(const Kernel &K, const Reducer &R) {
  // A gathering launch declares the number's name again.
  if (R.Form == ReducerForm::Scan || K.Plan.GathersAtomics)
    return Fitness::Unfit;
  // After an error path, the host would go further than it does with a wait.
  const LoopTraits &Traits = K.Root->Traits;
  return isOnDefaultQueue(K) && !Traits.MayEnd && !Traits.Prints &&
                 R.Form <= ReducerForm::Exact && R.Op <= ReducerOp::Max &&
                 R.Order == JoinOrder::Any
             ? Fitness::OnDevice
             : Fitness::Awaited;
}

static bool hasWord(llvm::StringRef Text, llvm::StringRef Word) {
  auto IsLetter = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  while (!(Text = Text.drop_until(IsLetter)).empty()) {
    if (Text.take_while(IsLetter) == Word)
      return true;
    Text = Text.drop_while(IsLetter);
  }
  return false;
}

/// The parts of the body that the launch evaluates too, with no edits.
static std::vector<llvm::StringRef> hostTextsOf(const Program &P,
                                                const Kernel &K) {
  std::vector<llvm::StringRef> Texts;
  auto AddSpan = [&](Span Part) {
    if (Part)
      Texts.push_back(P.text(Part));
  };
  auto Add = [&](const HostExpression &Value) {
    llvm::for_each(Value.Values, AddSpan);
    llvm::for_each(llvm::make_second_range(Value.Declarations), AddSpan);
  };
  for (const ScratchArray &Each : K.Scratch)
    Add(Each.Extents);
  for (const TripEstimate &Each : K.Trips) {
    Add(Each.Bounds);
    AddSpan(Each.Array);
  }
  for (const auto *List :
       {&K.Plan.Trips, &K.Plan.Conditions, &K.Plan.Declarations})
    llvm::append_range(Texts, *List);
  if (K.Plan.Jam)
    Texts.emplace_back(K.Plan.Jam->Axis);
  return Texts;
}

Fitness fitnessOfCapture(const Program &P, const Kernel &K,
                         llvm::StringRef Name) {
  const auto Found = llvm::find_if(
      K.Captured.Captures, [&](const Capture &C) { return C.Source == Name; });
  if (Found == K.Captured.Captures.end() || Found->HasIdentity ||
      Found->How != Passing::Value ||
      llvm::any_of(hostTextsOf(P, K),
                   [&](llvm::StringRef Text) { return hasWord(Text, Name); }))
    return Fitness::Unfit;
  return isOnDefaultQueue(K) && !Found->isChanged() ? Fitness::OnDevice
                                                    : Fitness::Awaited;
}

} // namespace weft::defer
