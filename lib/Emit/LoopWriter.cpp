//===- LoopWriter.cpp - The text that kernels and inner loops share -------===//

#include "Emit/LoopWriter.h"
#include "Emit/ScanTerm.h"
#include "Emit/Uses.h"
#include "Support/Escape.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/ranges.h>

namespace weft {

/// A `minloc` or `maxloc` that keeps the last of equal values has a flag that
/// records whether the iteration took a new extreme. Returns the flags of \p R
/// and of the enclosing reducers of the same objects.
static std::vector<std::string> hitFlagsOf(const Reducer &R) {
  if (!R.KeepsLastTie)
    return {};
  std::vector<std::string> Flags =
      R.Outer ? hitFlagsOf(*R.Outer) : std::vector<std::string>();
  Flags.push_back(
      fmt::format("weft_hit{}_{}", Flags.size(), R.Objects[0].Parameter));
  return Flags;
}

std::vector<const Reducer *> ownReducersOf(const Loop &Model) {
  std::vector<const Reducer *> Own;
  for (const Reducer &R : Model.Reducers)
    if (!R.Outer || !R.Outer->isPerElement())
      Own.push_back(&R);
  return Own;
}

std::vector<std::string> callOf(llvm::StringRef Function,
                                std::vector<std::string> Arguments) {
  Arguments.resize(std::max<size_t>(Arguments.size(), 1));
  Arguments.front().insert(0, Function.str() + "(");
  Arguments.back() += ")";
  return Arguments;
}

void addBodyEdits(Context &C, const Loop &Model) {
  for (const Reducer &R : Model.Reducers) {
    for (const ReducedObject &Object : R.Objects)
      for (const Span Mention : Object.Mentions)
        C.Out.replace(Mention, Object.Parameter);
    for (const Span Hit : R.Hits)
      C.Out.wrap(Hit, Layer::Hit,
                 fmt::format("({} = true, ", hitFlagsOf(R).back()), ")");
  }
  if (Model.hasScan())
    addScanEdits(C, Model);
}

LoopWriter::LoopWriter(Context &C, const Loop &Model,
                       const std::string &Comment)
    : C(C), Out(C.Out), Model(Model),
      OuterIndent(std::exchange(Out.Indent, Out.indentationAt(Model.Text))) {
  writeDirectives({Model.Text.File, Model.Text.Begin, Model.body().Text.Begin});
  Out.print("{{ /* {} */", Comment);
  Out.Indent += 2;
}

LoopWriter::~LoopWriter() {
  Out.Indent -= 2 * (OpenAxes + 1);
  Out.continueAt(Model.Text.atEnd(), OpenAxes + 1);
  Out.text(std::string(OpenAxes + 1, '}'));
  writeDirectives({Model.Text.File, Model.body().Text.End, Model.Text.End});
  Out.Indent = OuterIndent;
}

/// Keeps the conditionals in text that is not copied, so that they stay
/// balanced.
void LoopWriter::writeDirectives(Span Dropped) {
  llvm::SmallVector<llvm::StringRef> Lines;
  C.P.text(Dropped).split(Lines, '\n');
  bool IsContinued = false;
  std::string Kept;
  for (const llvm::StringRef Line : llvm::drop_begin(Lines)) {
    llvm::StringRef Directive = Line.trim();
    const bool IsKept =
        IsContinued || (Directive.consume_front("#") &&
                        !Directive.ltrim().starts_with("pragma"));
    IsContinued = IsKept && Directive.ends_with("\\");
    if (IsKept)
      Kept += Line.rtrim().str() + "\n";
  }
  if (!Kept.empty())
    Out.directive(llvm::StringRef(Kept).drop_back());
}

void LoopWriter::openAxes() {
  for (const std::string &Name : Model.FunctionNames)
    Out.statement("const auto &{} = {};", standInFor(Name), Name);
  for (auto [Number, R] : llvm::enumerate(Model.Reducers))
    if (R.Custom)
      Out.statement("[[maybe_unused]] auto &&weft_reducer{} = {};", Number,
                    Out.inlined(R.Custom));
  for (const Axis &Each : Model.Axes) {
    const std::string Header = fmt::format(
        "{}; if (const auto weft_axis{} = "
        "weft_rt::axis{}<weft_rt::Compare::{}>({}, ",
        Each.Range
            ? fmt::format("auto &&{} = {}; weft::Index {} = 0", Each.RangeName,
                          Out.inlined(Each.Range), Each.Counter)
            : Out.inlined(Each.Declaration),
        OpenAxes++, Each.Subtracts ? "_down" : "", nameOf(Each.Test),
        Each.Counter);
    Out.continueAt(Each.Declaration, Header.size());
    Out.text(Header);
    if (Each.Range)
      Out.print("static_cast<weft::Index>(std::size({}))", Each.RangeName);
    else
      Out.operand(Each.Bound);
    if (Each.Step) {
      Out.text(", ");
      Out.operand(Each.Step);
    }
    Out.text(Each.Subtracts && !Each.Step ? ", 1)) {" : ")) {");
    Out.Indent += 2;
    Out.line("using weft_counter{} = decltype({});", OpenAxes - 1,
             Each.Counter);
  }
  for (const Reducer *R : ownReducersOf(Model)) {
    for (const ReducedObject &Object : R->Objects)
      Out.line("using {} = decltype(({}));", typeAliasOf(Object.Parameter),
               Out.inlined(Object.Text));
    const std::string &Name = R->Objects[0].Parameter;
    if (R->Form == ReducerForm::Exact)
      Out.line("using {} = weft_rt::Exact<{}>;", proxyAliasOf(Name),
               typeAliasOf(Name));
    else if (R->Form == ReducerForm::Bins)
      Out.line("using {} = weft_rt::Bins<decltype({}), {}>;",
               proxyAliasOf(Name), operation(*R), typeAliasOf(Name));
  }
}

static bool hasProxy(const Reducer &R) {
  return R.Form == ReducerForm::Exact || R.Form == ReducerForm::Bins;
}

std::vector<std::string> LoopWriter::aliases() const {
  std::vector<std::string> Aliases;
  for (const size_t Depth : llvm::seq(Model.Axes.size()))
    Aliases.push_back(fmt::format("weft_counter{}", Depth));
  for (const Reducer *R : ownReducersOf(Model))
    for (const ReducedObject &Object : R->Objects)
      Aliases.push_back(hasProxy(*R) ? proxyAliasOf(Object.Parameter)
                                     : typeAliasOf(Object.Parameter));
  return Aliases;
}

std::vector<std::string> LoopWriter::parameters(bool IsTerm) const {
  std::vector<std::string> Parameters;
  for (auto [Depth, Each] : llvm::enumerate(Model.Axes))
    Parameters.push_back(
        fmt::format("[[maybe_unused]] weft_counter{} {}", Depth, Each.Counter));
  for (const Reducer *R : ownReducersOf(Model)) {
    for (const ReducedObject &Object : R->Objects) {
      const std::string Type = hasProxy(*R)
                                   ? proxyAliasOf(Object.Parameter) + " &"
                                   : typeAliasOf(Object.Parameter) + " ";
      Parameters.push_back((IsTerm ? "[[maybe_unused]] " : "") + Type +
                           Object.Parameter);
    }
    for (const std::string &Flag : hitFlagsOf(*R))
      Parameters.push_back("[[maybe_unused]] bool &" + Flag);
  }
  return Parameters;
}

void LoopWriter::writeBody(bool IsTerm) {
  for (const Axis &Each : Model.Axes)
    if (Each.Range)
      Out.statement(
          "[[maybe_unused]] {} = {}[{}];",
          llvm::StringRef(Out.inlined(Each.Declaration)).rtrim().str(),
          Each.RangeName, Each.Counter);
  if (IsTerm)
    C.Terms.insert(&Model);
  for (const std::string &Name : Model.FunctionNames)
    Out.directive(fmt::format("#define {} {}", Name, standInFor(Name)));
  // A body has a line of its own, unless it is only a block's opening brace.
  Out.continueAt(Model.body().Text,
                 C.P.text(Model.body().Text).take_until(llvm::isSpace) == "{"
                     ? 1
                     : Composer::Width);
  // A `continue` leaves this loop, and so ends the iteration.
  Out.text(Model.HasContinue ? "do " : "");
  Out.source(Model.body().Text);
  C.Terms.erase(&Model);
  if (Model.HasContinue)
    Out.text(" while (false);");
  for (const std::string &Name : Model.FunctionNames)
    Out.directive("#undef " + Name);
  if (!Model.FunctionNames.empty())
    Out.continueAt(Model.body().Text.atEnd(), 1);
}

std::vector<std::string> LoopWriter::traits(const Kernel *K) const {
  const LoopTraits &Traits = Model.Traits;
  std::vector<std::string> Fields;
  auto Flag = [&](const char *Name, bool IsSet) {
    if (IsSet)
      Fields.push_back(fmt::format(".{} = true", Name));
  };
  Flag("simd", Traits.NotSimdBecause.empty() && (!K || K->IsDeviceLegal));
  Flag("simd_needs_separate_arrays", Traits.SimdNeedsSeparateArrays);
  Fields.push_back(fmt::format(".cost = {}", Traits.Cost.value_or(0)));
  // An ordered reducer needs each thread's iterations to be consecutive.
  Flag("dynamic",
       Model.IsDynamic && llvm::all_of(Model.Reducers, [](const Reducer &R) {
         return R.Order == JoinOrder::Any;
       }));
  Flag("host", K && K->IsHost);
  Flag("device_legal", K && K->IsDeviceLegal);
  Flag("prints", Traits.Prints);
  Flag("logs", Traits.Logs);
  Flag("may_end", Traits.MayEnd);
  Flag("recurses", Traits.Recurses);
  Flag("takes_tokens", Traits.TakesTokens);
  Flag("unoptimized", K && C.P.For.isGpu() && !C.P.For.Optimizes);
  Flag("term_has_effects", !Model.Slice.Moved.empty());
  Flag("scan_is_conditional", Traits.ScanIsConditional);
  Flag("outermost_is_adjacent", Traits.OutermostIsAdjacent);
  Flag("crosses_rows", Traits.CrossesRows);
  Flag("has_threads", Traits.HasThreads);
  Flag("has_lanes", Traits.HasLanes);
  Flag("has_spmd", Traits.HasSpmd);
  Flag("has_scratch", Traits.HasScratch && Model.Kind != LoopKind::Teams);
  if (Traits.RegisterRows != 0)
    Fields.push_back(fmt::format(".register_rows = {}", Traits.RegisterRows));
  return Fields;
}

std::string LoopWriter::space() const {
  std::vector<std::string> Axes;
  for (auto [Depth, Each] : llvm::enumerate(Model.Axes))
    Axes.push_back(Each.RunsUpwards
                       ? fmt::format("weft_rt::upwards(weft_axis{})", Depth)
                       : fmt::format("weft_axis{}", Depth));
  return fmt::format("weft_rt::space({})", fmt::join(Axes, ", "));
}

std::string LoopWriter::operation(const Reducer &R) const {
  static constexpr const char *Names[] = {"Sum",    "Prod",       "Min",
                                          "Max",    "LogicalAnd", "LogicalOr",
                                          "BitAnd", "BitOr",      "BitXor"};
  if (R.Order == JoinOrder::Reversed)
    return fmt::format("weft_rt::op::Reversed<weft_rt::op::{}>{{}}",
                       Names[static_cast<int>(R.Op)]);
  if (!R.Custom)
    return fmt::format("weft_rt::op::{}{}{{}}", R.SkipsNan ? "F" : "",
                       Names[static_cast<int>(R.Op)]);
  return fmt::format(
      "weft_rt::op::custom(weft_rt::value({}, weft_reducer{}{}))",
      quoteForCxx(onOneLine(C.P.text(R.Custom))), &R - Model.Reducers.data(),
      R.CustomUses.empty() || !C.P.For.hasTwoMemories()
          ? ""
          : usesArgument(R.CustomUses));
}

std::string LoopWriter::descriptor(const Reducer &R) const {
  if (const std::string &Name = R.Objects[0].Parameter;
      C.P.Deferred.isOnDevice(Model, Name))
    return R.Form == ReducerForm::Exact
               ? fmt::format("weft_rt::deferred_exact({})", Name)
               : fmt::format("weft_rt::deferred_reduction({}, {})",
                             operation(R), Name);
  std::vector<std::string> Arguments;
  if (R.Form != ReducerForm::Exact)
    Arguments.push_back(operation(R));
  for (const ReducedObject &Object : R.Objects) {
    std::string Target = Out.inlined(Object.Array ? Object.Array : Object.Text);
    for (const Span Index : Object.Indices)
      Target += ", " + Out.inlined(Index);
    if (Object.Array)
      Target = fmt::format("weft_rt::element({})", Target);
    else if (Object.IsDiscarded)
      Target = fmt::format("weft_rt::start_only({})", Target);
    Arguments.push_back(Object.IsStoredByLeader ? copyOf(Object) : Target);
  }
  if (R.KeepsLastTie)
    llvm::append_range(Arguments, llvm::drop_end(hitFlagsOf(R)));

  static constexpr const char *Factories[] = {"reduction", "exact", "location",
                                              "scan",      "bins",  "copies"};
  const char *Ties =
      R.KeepsLastTie ? "<weft_rt::Ties::last>" : "<weft_rt::Ties::first>";
  return fmt::format(
      "weft_rt::{}{}{}({})", R.Order == JoinOrder::Any ? "" : "ordered_",
      Factories[static_cast<int>(R.Form)],
      R.Form == ReducerForm::Location ? Ties : "", fmt::join(Arguments, ", "));
}

std::vector<std::string> LoopWriter::reducers() const {
  std::vector<std::string> Descriptors;
  for (const Reducer *R : ownReducersOf(Model))
    Descriptors.push_back(descriptor(*R));
  return callOf("weft_rt::reducers", Descriptors);
}

} // namespace weft
