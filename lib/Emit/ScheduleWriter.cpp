//===- ScheduleWriter.cpp - What a schedule adds to a kernel's text -------===//

#include "Emit/ScheduleWriter.h"
#include "llvm/ADT/STLExtras.h"
#include <fmt/args.h>
#include <fmt/ranges.h>

namespace weft {

ScheduleGuard::ScheduleGuard(Context &C, const Kernel &K) : Out(C.Out) {
  const Schedule &Plan = K.Plan;
  if (Plan.Declarations.empty() && Plan.Conditions.empty() && !Plan.Jam)
    return;
  fmt::dynamic_format_arg_store<fmt::format_context> Operands;
  for (const Span Each : Plan.Operands)
    Operands.push_back(Out.inlined(Each));

  IsOpen = true;
  const unsigned Outer =
      std::exchange(Out.Indent, Out.indentationAt(K.Root->Text));
  Out.text("{");
  for (const std::string &Each : Plan.Declarations)
    Out.statement("[[maybe_unused]] {}", fmt::vformat(Each, Operands));
  if (Plan.Jam)
    Out.statement("const auto weft_steps = {};",
                  fmt::vformat(Plan.Jam->Axis, Operands));
  for (auto [Index, Each] : llvm::enumerate(Plan.Conditions))
    Out.statement("{}{}{}", Index == 0 ? "if (" : "    ",
                  fmt::vformat(Each, Operands),
                  Index + 1 < Plan.Conditions.size() ? " &&" : ")");
  Out.statement("");
  Out.Indent = Outer;
}

ScheduleGuard::~ScheduleGuard() {
  if (IsOpen)
    Out.text(" }");
}

static bool makesLightPasses(const Kernel &K) {
  constexpr unsigned MostOperations = 16;
  unsigned Passes = 0;
  const bool IsHeavy = K.Root->body().anyNode([&](const Node &Each) {
    Passes += Each.Annotation ? 1 : 0;
    return Each.Annotation &&
           Each.Annotation->Traits.Cost.value_or(UINT_MAX) > MostOperations;
  });
  return Passes > 1 && !IsHeavy;
}

std::vector<std::string> traitsOf(const Kernel &K) {
  const Schedule &Plan = K.Plan;
  std::vector<std::string> Fields;
  for (auto [IsSet, Name] :
       {std::pair(Plan.NeedsSeparateMemory, "needs_separate_memory"),
        std::pair(Plan.InfersTeams, "infers_teams"),
        std::pair(Plan.InfersTeams && makesLightPasses(K), "rereads_rows"),
        std::pair(Plan.GathersAtomics, "gathers_atomics"),
        std::pair(Plan.Jam && Plan.Jam->IsLight, "step_is_light"),
        std::pair(Plan.Jam && Plan.Jam->SharesLoads, "step_shares_loads")})
    if (IsSet)
      Fields.push_back(fmt::format(".{} = true", Name));
  size_t Tiles = 0;
  for (const TiledLoop &Each : Plan.Rows)
    Tiles = std::max(Tiles, Each.Tiles.size());
  if (Tiles != 0)
    Fields.push_back(fmt::format(".row_tiles = {}", Tiles));
  if (Tiles != 0 && Plan.Rows[0].IsKept)
    Fields.emplace_back(".keeps_rows = true");
  if (!Plan.Jam)
    return Fields;
  for (auto [Bits, Name] : {std::pair(Plan.Jam->Minima, "step_minima"),
                            std::pair(Plan.Jam->Maxima, "step_maxima")})
    if (Bits != 0)
      Fields.push_back(fmt::format(".{} = {:#b}", Name, Bits));
  static constexpr const char *Forms[] = {"strip", "tile", "split",
                                          "split_rows", "window"};
  Fields.push_back(fmt::format(".lock_step = weft_rt::LockStep::{}",
                               Forms[static_cast<int>(Plan.Jam->How)]));
  return Fields;
}

void addLockStepEdits(Context &C, const Schedule &Plan) {
  if (!Plan.Jam)
    return;
  const LockStep &Jam = *Plan.Jam;
  const std::string State = fmt::format("{}", fmt::join(Jam.StateNames, ", "));
  if (Jam.How == LockStep::Form::Window) {
    C.Out.wrap(Jam.Unrolled[0], Layer::Include,
               fmt::format("{{ if (weft_step.resume({})) {{ ", State),
               fmt::format(" }} if (weft_step.suspend({})) return; }}", State));
    for (const Span Each : Jam.Unrolled)
      C.Out.wrap(Each, Layer::Wrap, "WEFT_UNROLL_WINDOW ", "");
    return;
  }
  C.Out.replace(Jam.Header,
                fmt::format("{{ if ([[maybe_unused]] auto {} = "
                            "weft_step.counter; weft_step.resume({})) do ",
                            Jam.Counter, State));
  C.Out.wrap(
      Jam.Body, Layer::Include, "",
      fmt::format(" while (false); if (weft_step.suspend({})) return; }}",
                  State));
}

} // namespace weft
