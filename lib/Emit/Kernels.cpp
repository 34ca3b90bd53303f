//===- Kernels.cpp - Kernels as local structs and launches ----------------===//
//
// The body stays where it was written, in a member of a local struct, so that
// name lookup and access are unchanged. The members' names start with `weft_`,
// so that they hide none of the user's.
//
//===----------------------------------------------------------------------===//

#include "Emit/Kernels.h"
#include "Emit/ElementEdits.h"
#include "Emit/LoopWriter.h"
#include "Emit/ScheduleWriter.h"
#include "Emit/Uses.h"
#include "Support/Escape.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/ranges.h>

namespace weft {
namespace {

std::string slotOf(size_t Scratch) {
  return fmt::format("weft_slot{}", Scratch);
}

std::string copyNameOf(const Capture &Array, size_t Mention) {
  return derivedName(fmt::format("copy{}", Mention), Array.Name);
}

class KernelWriter {
public:
  KernelWriter(Context &C, const Kernel &K, size_t Number)
      : P(C.P), Out(C.Out), K(K), Root(*K.Root),
        Name(C.structName("kernel", Number, Root.Text)),
        Parts(C, Root, "weft::" + nameOf(Root.Kind).str()) {}

  void write() {
    for (const std::string &Remark : K.Remarks)
      Out.line("/* {} */",
               llvm::join(llvm::split(onOneLine(Remark), "*/"), "* /"));
    Out.line("static constexpr weft_rt::Site weft_site{{{}, {}, {}}};",
             quoteForCxx(K.Plan.Is == Schedule::Role::Fallback
                             ? K.Name + " (as written)"
                             : K.Name),
             quoteForCxx(K.FileName), K.Line);
    writeOptions();
    Parts.openAxes();
    writeEnvironmentAliases(Out, K.Captured, [&](const Capture &Each) {
      return P.Deferred.useOf(Root, Each.Name) != Deferral::Use::None;
    });
    openPackScopes(Out, K.Captured, aliases(), "");
    writeStruct();
    if (K.ThrowsOnGpu)
      Out.statement("weft_rt::require_no_handler(weft_site);");
    for (const ScanCheck &Check : K.ScanChecks)
      if (Check.IsEstimate)
        writeEstimatedCheck(Check);
      else
        Out.statement("weft_rt::require_{}(weft_site, {}, {});",
                      Check.OnlyIfSame ? "distinct" : "disjoint",
                      elementsOf(Check, Check.Stored),
                      elementsOf(Check, Check.Read));
    writeScratchPlan();
    writeTripEstimates("threads", Level::Team);
    writeTripEstimates("lanes", Level::Thread);
    for (const std::string &Trips : K.Plan.Trips)
      raiseTrips("threads", Trips);
    writeLaunch();
    closePackScopes(Out, K.Captured);
  }

private:
  std::string elementsOf(const ScanCheck &Check,
                         const ScanCheck::Side &Array) const {
    // A compaction within one array may store an element in every iteration.
    const bool IsInPlace = Check.Stored.Source == Check.Read.Source;
    std::string Range;
    if (Array.Running)
      Range = fmt::format(", weft::Index({}) + {}, {}", hostText(Array.Running),
                          *Array.Offset,
                          IsInPlace ? Parts.space() + ".size()" : "1");
    else if (Array.Offset && !Check.OnlyIfSame)
      Range = fmt::format(", {}, {}", Parts.space(), *Array.Offset);
    return fmt::format("weft_rt::elements_of({}, {}{})",
                       quoteForCxx(Array.Name), Array.Source, Range);
  }

  void writeEstimatedCheck(const ScanCheck &Check) {
    const bool IsOnDevice =
        P.For.hasTwoMemories() && !K.IsHost && K.IsDeviceLegal;
    std::vector<std::string> Tests;
    if (Check.AsksAllocations && IsOnDevice)
      Tests.push_back(fmt::format("weft_rt::may_share_allocation({}, {})",
                                  elementsOf(Check, Check.Stored),
                                  elementsOf(Check, Check.Read)));
    if (!Check.Unless.empty())
      Tests.push_back("!" + Check.Unless);
    auto Within = [](const ScanCheck::Side &Array) {
      return fmt::format("weft_rt::elements_within({}, {})", Array.Source,
                         Array.Subscripts.empty() ? "weft_rt::unbounded"
                                                  : Array.Subscripts);
    };
    Tests.push_back(fmt::format("weft_rt::may_meet({}, {})",
                                Within(Check.Stored), Within(Check.Read)));
    const bool RunsInOrder = Check.MayRunInOrder && !IsOnDevice;
    if (RunsInOrder)
      declareOptions();
    Out.statement("if ({})", fmt::join(Tests, " && "));
    if (RunsInOrder)
      Out.text(" weft_options.scans_in_order = true;");
    else
      Out.print(" weft_rt::refuse_scan(weft_site, {}, {});",
                quoteForCxx(Check.Stored.Name), quoteForCxx(Check.Read.Name));
  }

  /// The options are evaluated first: a counter could hide a name in them.
  void writeOptions() {
    if (K.Queue) {
      declareOptions();
      Out.statement("const weft::Queue &weft_queue = {};",
                    Out.inlined(K.Queue));
      Out.text(" weft_options.queue = &weft_queue;");
    }
    for (auto [Field, Value] :
         {std::pair("chunk", Root.Chunk), std::pair("team_size", K.TeamSize),
          std::pair("lanes", K.Lanes)})
      if (Value) {
        declareOptions();
        Out.statement("weft_options.{} = static_cast<weft::Index>({});", Field,
                      Out.inlined(Value));
      }
  }

  void declareOptions() {
    if (!std::exchange(HasOptions, true))
      Out.statement("weft_rt::LaunchOptions weft_options;");
  }

  void raiseTrips(const char *Kind, const std::string &Guess,
                  const HostExpression &Needs = {}) {
    declareOptions();
    const std::string Call = fmt::format(
        "weft_rt::raise_to(weft_options.{}_trips, {});", Kind, Guess);
    if (!Needs.Declarations.empty()) {
      openHostScope(Needs);
      Out.print(" {} }}", Call);
    } else if (Raised.insert(Call).second) {
      Out.statement("{}", Call);
    }
  }

  void writeStruct() {
    std::vector<std::string> Traits = Parts.traits(&K);
    for (auto [Field, Bytes] : {std::pair("team_bytes", K.Memory.Team),
                                std::pair("thread_bytes", K.Memory.Thread)})
      if (Bytes.OnChip + Bytes.Spillable != 0)
        Traits.push_back(fmt::format(".{} = {{{}, {}}}", Field, Bytes.OnChip,
                                     Bytes.Spillable));
    llvm::append_range(Traits, traitsOf(K));
    if (K.Plan.Jam)
      Out.line(
          "using weft_step_type = weft_rt::StepOf<decltype(weft_steps), {}>;",
          fmt::join(K.Plan.Jam->StateTypes, ", "));
    Out.line("struct {} {{", Name);
    Out.Indent += 2;
    Out.statement("WEFT_TRAITS(");
    Out.fill(Traits);
    Out.text(")");
    if (Root.hasScan())
      writeFunction(/*IsTerm=*/true);
    writeFunction(/*IsTerm=*/false);
    Out.Indent -= 2;
    Out.line("}};");
  }

  std::vector<std::string> aliases() const {
    std::vector<std::string> Aliases = Parts.aliases();
    for (const Capture &Each : K.Captured.Captures)
      if (!Each.IsPack)
        Aliases.push_back(proxyOf(Each) ? proxyAliasOf(Each.Name)
                                        : typeAliasOf(Each.Name));
    return Aliases;
  }

  void writeFunction(bool IsTerm) {
    std::vector<std::string> Parameters = Parts.parameters(IsTerm);
    for (const Capture &Each : K.Captured.Captures)
      Parameters.push_back(fmt::format(
          "{}{} {}",
          Root.hasScan() || K.Plan.Jam || !Each.IsUsed || Each.IsPack
              ? "[[maybe_unused]] "
              : "",
          proxyOf(Each) ? proxyAliasOf(Each.Name)
                        : referenceTypeOf(Each) + (Each.IsPack ? "..." : ""),
          Each.Name));
    for (size_t I = 0; I < K.Scratch.size(); ++I)
      Parameters.push_back("[[maybe_unused]] weft_rt::ScratchSlot " +
                           slotOf(I));
    Parameters.insert(Parameters.end(), K.Globals.size(),
                      "weft_rt::GlobalSlot");
    if (!K.Elements.empty())
      Parameters.emplace_back(
          "[[maybe_unused]] const weft_rt::ElementAccess &weft_elements");
    if (K.Plan.Jam)
      Parameters.emplace_back("const weft_step_type &weft_step");

    Out.line("{} static void weft_{}(",
             P.For.isGpu() && !K.IsHost ? "WEFT_DEVICE WEFT_INLINE"
             : K.IsTooLargeToInline     ? "[[gnu::noinline]]"
                                        : "WEFT_INLINE",
             IsTerm ? "term" : "body");
    Out.fill(Parameters);
    Out.text(") {");
    Out.Indent += 2;
    writeEnvironmentPrologue(Out, K.Captured);
    for (const Capture &Each : K.Captured.Captures)
      for (size_t I = 0; I < Each.Copied.size(); ++I)
        Out.line("[[maybe_unused]] weft_rt::ElementCopy<{}> {};",
                 proxyAliasOf(Each.Name), copyNameOf(Each, I));
    writeFetches(Out, K);
    Parts.writeBody(IsTerm);
    Out.Indent -= 2;
    Out.text(" }");
  }

  /// A part of the body for the host to evaluate. Of the edits in it, only the
  /// file-wide renames of clashing names apply.
  std::string hostText(Span Part) const {
    std::string Text;
    for (auto Each =
             P.Rewrites.lower_bound({RewriteKind::Rename, Part.atBegin()});
         Each != P.Rewrites.end() && Each->Kind == RewriteKind::Rename &&
         Each->Where < Part.atEnd();
         ++Each)
      if (Each->Text.starts_with("weft_user_") && Part.contains(Each->Where)) {
        Text += P.text({Part.File, Part.Begin, Each->Where.Begin});
        Text += Each->Text;
        Part.Begin = Each->Where.End;
      }
    return Text + P.text(Part).str();
  }

  /// Declares, for the host, the kernel's own constants that \p Value needs.
  void openHostScope(const HostExpression &Value) {
    Out.statement("{{");
    for (auto [Type, Declarator] : Value.Declarations)
      Out.print(" {} {};", hostText(Type), hostText(Declarator));
  }

  void writeScratchPlan() {
    if (K.Scratch.empty())
      return;
    declareOptions();
    Out.statement(
        "weft_rt::ScratchPlan weft_scratch(weft_site, {}::weft_traits());",
        Name);
    Out.text(" weft_options.scratch = &weft_scratch;");
    for (auto [Index, Array] : llvm::enumerate(K.Scratch)) {
      Out.statement("weft_rt::ScratchSlot {};", slotOf(Index));
      openHostScope(Array.Extents);
      Out.print(" {} = weft_scratch.add({}, {}, {}, {}", slotOf(Index),
                spell(Array.Region->Annotation->Kind == LoopKind::Teams
                          ? Level::Team
                          : Level::Thread),
                Array.Line, Array.ElementBytes, Array.Alignment);
      for (const Span Extent : Array.Extents.Values)
        Out.print(", {}", hostText(Extent));
      Out.text("); }");
    }
  }

  std::string estimateOf(const TripEstimate &Estimate) const {
    if (Estimate.Array)
      return fmt::format(
          "static_cast<weft::Index>(std::size({})) / {}.size() + 1",
          hostText(Estimate.Array), Parts.space());
    std::vector<std::string> Factors;
    const std::vector<Span> &Values = Estimate.Bounds.Values;
    for (size_t I = 0; I < Values.size(); I += 3)
      Factors.push_back(
          fmt::format("weft_rt::rough_trips({}, {}, {})", hostText(Values[I]),
                      hostText(Values[I + 1]),
                      Values[I + 2] ? hostText(Values[I + 2]) : "1"));
    return fmt::format("{}", fmt::join(Factors, " * "));
  }

  /// Passes the length of the longest inner loop, if all lengths can be
  /// guessed.
  void writeTripEstimates(const char *Kind, Level Spread) {
    std::uint64_t Constant = 0;
    std::vector<const TripEstimate *> Estimates;
    bool HasAny = false;
    bool HasUnknown = false;
    forEachReachedNode(Root.body(), [&](const Node &N) {
      const Loop *Inner = N.Annotation;
      if (!Inner || N.Runs != Spread)
        return;
      const auto Estimate = llvm::find_if(
          K.Trips, [&](const TripEstimate &E) { return E.Inner == Inner; });
      HasAny = true;
      Constant = std::max(Constant, Inner->ConstantTrips);
      if (Estimate != K.Trips.end())
        Estimates.push_back(&*Estimate);
      else
        HasUnknown |= Inner->ConstantTrips == 0;
    });
    // A short constant trip count is a poor estimate if another loop's is
    // unknown.
    constexpr std::uint64_t Long = 64;
    if (!HasAny || (HasUnknown && Estimates.empty() && Constant < Long))
      return;
    declareOptions();
    if (Constant != 0)
      Out.statement("weft_options.{}_trips = {};", Kind,
                    std::min<std::uint64_t>(Constant, INT32_MAX));
    for (const TripEstimate *Estimate : Estimates)
      raiseTrips(Kind, estimateOf(*Estimate), Estimate->Bounds);
  }

  std::string descriptorOf(const Capture &Each) const {
    static constexpr const char *Modes[] = {"read", "write", "update"};
    const Deferral::Use Deferred = P.Deferred.useOf(Root, Each.Name);
    if (Deferred == Deferral::Use::OnDevice)
      return fmt::format("weft_rt::formula({})", Each.Source);
    const std::string Named = fmt::format(
        "{}, {}{}", quoteForCxx(P.sourceNameOf(K, Each)), Each.Source,
        Deferred == Deferral::Use::None ? "" : ".get()");
    switch (Each.How) {
    case Passing::Unused:
      return fmt::format("weft_rt::unused({})", Each.Source);
    case Passing::Staged:
      return fmt::format(
          "weft_rt::staged<weft_rt::Access::{}{}>({})",
          Modes[static_cast<int>(Each.StagedMode)],
          Each.StagedShift != 0 ? fmt::format(", {}", Each.StagedShift) : "",
          Named);
    case Passing::Indexed:
      return fmt::format("weft_rt::indexed({})", Named);
    case Passing::Value:
    case Passing::InMemory:
      return fmt::format("weft_rt::{}({}{})",
                         Each.IsLoadedOnce            ? "loaded_once"
                         : Each.How != Passing::Value ? "in_memory"
                         : Each.IsWatched             ? "watched"
                                                      : "value",
                         Named,
                         P.For.hasTwoMemories() && !K.IsHost &&
                                 (Each.HoldsAddress || Each.IsAggregate ||
                                  Each.How == Passing::InMemory)
                             ? usesArgument(Each.Uses)
                             : "");
    }
    llvm_unreachable("unknown way of passing");
  }

  void writeLaunch() {
    std::vector<std::string> Captures;
    Captures.reserve(K.Captured.Captures.size() + K.Scratch.size());
    for (const Capture &Each : K.Captured.Captures)
      Captures.push_back(descriptorOf(Each) + (Each.IsPack ? "..." : ""));
    for (auto [Index, Array] : llvm::enumerate(K.Scratch))
      Captures.push_back(fmt::format("weft_rt::value({}, {})",
                                     quoteForCxx(Array.Name), slotOf(Index)));
    for (const auto &[Number, Uses] : K.Globals)
      Captures.push_back(
          fmt::format("weft_rt::global({}, weft_find_global{}(){})",
                      quoteForCxx(P.Globals[Number].DisplayName), Number,
                      usesArgument(Uses)));
    if (!K.Elements.empty())
      Captures.push_back(elementsDescriptorOf(K));
    if (K.Plan.Jam)
      Captures.emplace_back("weft_rt::steps<weft_step_type>(weft_steps)");

    std::vector<std::string> Arguments = {"weft_site",
                                          HasOptions ? "weft_options" : "{}"};
    if (Root.Kind != LoopKind::Single) {
      Arguments.push_back(Parts.space());
      llvm::append_range(Arguments, Parts.reducers());
    }
    Out.statement("WEFT_ONE_LINE({}weft_rt::launch_{}<{}, {}>(",
                  K.Plan.Is == Schedule::Role::Preferred ? "weft_done = " : "",
                  nameOf(Root.Kind).str(), Name, spell(K.Identity));
    Out.line("    ");
    Out.fill(Arguments);
    Out.text(",");
    Out.line("    ");
    Out.fill(callOf("weft_rt::captures", Captures));
    Out.text("));");
  }

  const Program &P;
  Composer &Out;
  const Kernel &K;
  const Loop &Root;
  const std::string Name;
  LoopWriter Parts;
  bool HasOptions = false;
  std::set<std::string> Raised;
};

} // namespace

void addKernelEdits(Context &C) {
  for (auto [Index, Each] : llvm::enumerate(C.P.Kernels)) {
    C.Out.edit(Each.Root->Text, Layer::Loop,
               [&C, &K = Each, Number = Index + 1] {
                 const ScheduleGuard Guard(C, K);
                 KernelWriter(C, K, Number).write();
               });
    addLockStepEdits(C, Each.Plan);
    addElementEdits(C.Out, Each);
    for (auto [Slot, Array] : llvm::enumerate(Each.Scratch))
      C.Out.wrap(Array.Extents.Values[0], Layer::Guard, slotOf(Slot) + ", ",
                 "");
    for (const Capture &Array : Each.Captured.Captures) {
      for (auto [Number, Mention] : llvm::enumerate(Array.Copied))
        C.Out.wrap(Mention, Layer::Load,
                   copyNameOf(Array, Number) +
                       (Array.Wrapped ? ".of(" + Array.Name + ").of(" : ".of("),
                   ")");
      std::set<Span> Wrapped = Array.Copied;
      for (const Mention &Element : Array.Mentions)
        if (Array.Wrapped && Wrapped.insert(Element.Text).second)
          C.Out.wrap(Element.Text, Layer::Load, Array.Name + ".of(", ")");
      for (const Span Subscript : Array.Prefetched)
        C.Out.wrap(Subscript, Layer::Load, "weft_rt::prefetching(", ")");
    }
  }
}

} // namespace weft
