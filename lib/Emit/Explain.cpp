//===- Explain.cpp - What was decided, for the user -----------------------===//

#include "Emit/Explain.h"
#include "Support/Escape.h"
#include "llvm/ADT/STLExtras.h"
#include <fmt/ranges.h>

namespace weft {
namespace {

class Explainer {
public:
  Explainer(const Program &P, const Kernel &K, llvm::raw_ostream &Stream)
      : P(P), K(K), Root(*K.Root), Stream(Stream) {}

  void run() {
    Stream << fmt::format("{}:{}: {} kernel {}{}\n", K.FileName, K.Line,
                          nameOf(Root.Kind).str(), quoteForCxx(K.Name),
                          K.Plan.Is == Schedule::Role::Fallback ? ", as written"
                                                                : "");
    for (const std::string &Remark : K.Remarks)
      say("{}", Remark);
    explainChecks();
    for (const Capture &C : K.Captured.Captures)
      if (C.IsUsed)
        say("captures {}: {}", P.sourceNameOf(K, C), describe(C));
    for (const size_t Number : llvm::make_first_range(K.Globals))
      say("reaches {}: in memory, from a called function",
          P.Globals[Number].DisplayName);
    explainElements();
    explainAccesses();
    explainLoop(Root, "");
    explainWait();
    forEachReachedNode(Root.body(), [&](const Node &N) { explainNode(N); });
    for (const ScratchArray &Array : K.Scratch)
      say("line {}: scratch {}: {}", Array.Line, Array.Name, spillablePlace());
  }

private:
  template <class... Ts>
  void say(fmt::format_string<Ts...> Format, Ts &&...Values) {
    Stream << "  " << fmt::format(Format, std::forward<Ts>(Values)...) << '\n';
  }

  bool isOnGpu() const { return P.For.isGpu() && !K.IsHost; }

  const char *spillablePlace() const {
    return isOnGpu()
               ? "shared memory if it fits at the launch, else device memory"
               : "the team's memory";
  }

  std::string describe(const Capture &C) const {
    static constexpr const char *Modes[] = {"loads", "stores",
                                            "loads and stores"};
    if (P.Deferred.isOnDevice(Root, C.Name))
      return "computed on the device, from the totals that stay there";
    std::vector<std::string> Facts;
    if (C.How == Passing::Staged)
      Facts.push_back(fmt::format("{} {}",
                                  isOnGpu() ? "staged 16-byte" : "unit-stride",
                                  Modes[static_cast<int>(C.StagedMode)]));
    else if (C.How == Passing::Indexed)
      Facts.push_back(fmt::format("read-only loads{}",
                                  !C.Copied.empty() ? " of whole elements"
                                  : !C.Prefetched.empty()
                                      ? ", asked for early unless adjacent"
                                      : ""));
    else if (C.IsLoadedOnce)
      Facts.emplace_back("in memory; loaded once unless the kernel writes it");
    else
      Facts.emplace_back(C.How == Passing::InMemory ? "in memory" : "by value");
    if (C.How != Passing::Staged && (C.IsLinear || C.IsArrayOfNumbers))
      Facts.push_back("not staged because " + C.NotStagedBecause);
    return fmt::format("{}", fmt::join(Facts, "; "));
  }

  void explainChecks() {
    if (K.Plan.Is != Schedule::Role::Preferred)
      return;
    auto Tests = [&](llvm::StringRef Function) {
      return llvm::any_of(K.Plan.Conditions, [&](llvm::StringRef Condition) {
        return Condition.contains(Function);
      });
    };
    std::vector<const char *> Needs;
    if (K.Plan.NeedsSeparateMemory || Tests("are_apart"))
      Needs.push_back("its arrays do not overlap");
    if (Tests("never_meet") || Tests("lies_within"))
      Needs.push_back("the strides keep iterations apart");
    if (Tests(") == ("))
      Needs.push_back("the ranges are equal");
    if (Tests("!("))
      Needs.push_back("OpenMP has several threads");
    if (K.Plan.Jam || K.Plan.GathersAtomics || !K.Plan.Rows.empty() ||
        Tests("most_trips"))
      Needs.push_back("the sizes suit it");
    say("runs if {}; otherwise the next form does", fmt::join(Needs, " and "));
  }

  void explainElements() {
    std::set<std::string> ReadOnly;
    std::set<std::string> Held;
    for (const ReadOnlyLoad &Each :
         llvm::make_second_range(K.Elements.ReadOnly))
      ReadOnly.insert(Each.Name);
    for (const HeldElement &Each : K.Elements.Held)
      Held.insert(Each.Name);
    if (!ReadOnly.empty())
      say("loads {} through the read-only cache", fmt::join(ReadOnly, ", "));
    if (!Held.empty())
      say("fetches {} ahead, into {}", fmt::join(Held, ", "),
          K.Plan.Jam ? "shared memory" : "registers");
  }

  void explainAccesses() {
    const Effects All = Root.body().allEffects();
    for (auto [Verb, Set] :
         {std::pair("reads", &All.Reads), std::pair("writes", &All.Writes)}) {
      std::set<std::string> Names;
      for (const Variable *V : *Set)
        if (V->Kind == VariableKind::Memory)
          Names.insert(V->Name);
      if (Names.empty())
        Names.insert("no memory");
      say("{} {}", Verb, fmt::join(Names, ", "));
    }
  }

  void explainLoop(const Loop &Annotated, const std::string &Prefix) {
    static constexpr const char *Forms[] = {
        "a private value for each worker",
        "an exact accumulator",
        "a private value and position for each worker",
        "a scan, with its term computed first",
        "private bins where they fit, else atomics",
        "a private container for each worker"};
    for (const Reducer &R : Annotated.Reducers)
      say("{}reduces {}: {}", Prefix, onOneLine(P.text(R.Objects[0].Text)),
          Forms[static_cast<int>(R.Form)]);
    if (Annotated.Traits.OutermostIsAdjacent)
      say("the outermost loop runs through adjacent elements");
    if (Annotated.Traits.CrossesRows)
      say("an array lies across the rows of the nest");
    for (const Axis &Each : Annotated.Axes)
      if (Each.RunsUpwards)
        say("counts '{}' upwards", Each.Counter);
    if (isOnGpu() || Annotated.Axes.empty())
      return;
    if (Annotated.Traits.NotSimdBecause.empty() && K.IsDeviceLegal)
      say("{}SIMD: yes{}", Prefix,
          Annotated.Traits.SimdNeedsSeparateArrays
              ? ", unless its arrays overlap"
              : "");
    else
      say("{}SIMD: no, because {}", Prefix,
          K.IsDeviceLegal ? Annotated.Traits.NotSimdBecause
                          : "it uses what a GPU could not run");
  }

  void explainWait() {
    if (const auto Own = P.Deferred.Remarks.find(&Root);
        Own != P.Deferred.Remarks.end())
      for (const std::string &Remark : Own->second)
        say("{}", Remark);
    std::vector<std::string> Reasons;
    for (const Reducer &R : Root.Reducers)
      for (const ReducedObject &Object : R.Objects)
        if (P.Deferred.isOnDevice(Root, Object.Parameter))
          say("keeps {} on the device, until the host needs it",
              Object.Parameter);
        else if (!Object.Array && !Object.IsDiscarded)
          Reasons.push_back(fmt::format(
              fmt::runtime(R.isPerElement()
                               ? "{} is reduced, unless it is an Array"
                               : "{} is reduced into the host"),
              onOneLine(P.text(Object.Text))));
    for (const Capture &C : K.Captured.Captures)
      if (C.isChanged())
        Reasons.push_back(P.sourceNameOf(K, C) + " is copied back");
    if (Root.Traits.Prints)
      Reasons.emplace_back("it prints");
    if (!isOnGpu())
      say("waits: yes, it runs on the host's threads");
    else if (Reasons.empty())
      say("waits: no");
    else
      say("waits: yes, {}", fmt::join(Reasons, "; "));
  }

  void explainNode(const Node &N) {
    const std::string Where =
        N.Text ? fmt::format("line {}: ", P.lineOf(N.Text).Line) : "";
    const std::string Group = nameOf(N.Runs).str();
    if (!N.BarrierReason.empty())
      say("{}{} barrier: {}", Where, Group, N.BarrierReason);
    if (N.Annotation && N.Annotation->WaitsAfterHeader)
      say("{}{} barrier after the header: the body writes what it reads", Where,
          Group);
    if (N.EndsWithBarrier)
      say("{}{} barrier after each pass: the loop reads its next element",
          Where, Group);
    if (N.RunBy != Predicate::None)
      say("{}runs once for the {}", Where, Group);
    for (const Function *Callee : N.Callees)
      if (Callee->HasScopedBarrier)
        say("{}{} barriers around {}: it has shared variables, or its call is "
            "part of an expression",
            Where, nameOf(Callee->RunsAt).str(), Callee->Name);
    for (const Variable *V : N.Declared)
      if (V->Place == Storage::Registers)
        say("{}{}: registers, as each thread uses only its own row", Where,
            V->Name);
      else if (V->Place != Storage::Private)
        say("{}{}: {} ({} bytes), as {}", Where, V->Name,
            V->Place == Storage::Shared && isOnGpu() ? "shared memory"
                                                     : spillablePlace(),
            V->Bytes, V->SharedBecause);
    if (N.Annotation)
      explainLoop(*N.Annotation,
                  Where + nameOf(N.Annotation->Kind).str() + " loop: ");
  }

  const Program &P;
  const Kernel &K;
  const Loop &Root;
  llvm::raw_ostream &Stream;
};

} // namespace

void explain(const Program &P, llvm::raw_ostream &Stream) {
  for (const Kernel &K : P.Kernels)
    Explainer(P, K, Stream).run();
}

} // namespace weft
