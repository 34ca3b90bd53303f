//===- HostBounds.cpp - What a launch can tell of an integer --------------===//

#include "Model/HostBounds.h"
#include <fmt/format.h>

namespace weft {

static std::string boundsOfType(const Symbol &Name) {
  constexpr __int128 Narrow = 1 << 16;
  if (Name.Range.Min < -Narrow || Name.Range.Max > Narrow)
    return "";
  return fmt::format("weft_rt::Bounds({}, {})",
                     static_cast<int>(Name.Range.Min),
                     static_cast<int>(Name.Range.Max));
}

static std::string boundsOfDefinition(const Symbol &Name, Values Which) {
  if (Name.LoadedAt) {
    const std::string At = boundsOnHost(Name.LoadedAt, Which);
    if (Which == Values::All || Name.Source.empty() || At.empty())
      return "";
    return Which == Values::First
               ? fmt::format("weft_rt::value_at({}, {})", Name.Source, At)
               : fmt::format("weft_rt::values_in(weft_site, {}, {})",
                             Name.Source, At);
  }
  if (!Name.Source.empty() && Name.What == Symbol::Kind::Counter)
    return fmt::format(fmt::runtime(Which == Values::First
                                        ? "weft_rt::exactly({}.first)"
                                        : "weft_rt::counters_of({})"),
                       Name.Source);
  if (!Name.Source.empty())
    return fmt::format("weft_rt::exactly({})", Name.Source);
  if (const std::string Exact = boundsOnHost(Name.Unwrapped, Which);
      !Exact.empty())
    return fmt::format("weft_rt::unless_wrapped({}, {:.1f}, {:.1f})", Exact,
                       static_cast<double>(Name.Range.Min),
                       static_cast<double>(Name.Range.Max));
  if (Name.Step == 0 || !Name.Last)
    return "";
  const std::string First = boundsOnHost(Name.First, Which);
  const std::string Last = First.empty() ? "" : boundsOnHost(Name.Last, Which);
  return Last.empty() ? "" : fmt::format("weft_rt::hull({}, {})", First, Last);
}

std::string boundsOnHost(const Affine &Value, Values Which) {
  // Loops whose bounds name outer counters would double the text at each level.
  constexpr size_t MaxLength = 1000;
  if (!Value)
    return "";
  std::string Sum;
  for (const Affine::Term &Each : Value.terms()) {
    if (!Sum.empty())
      Sum += " + ";
    if (Each.Coefficient != 1)
      Sum += fmt::format("{}.0 * ", Each.Coefficient);
    const char *Operator = "";
    for (const Symbol *Factor : Each.Factors) {
      std::string Text = boundsOfDefinition(*Factor, Which);
      if (Text.empty())
        Text = boundsOfType(*Factor);
      if (Text.empty() || Sum.size() + Text.size() > MaxLength)
        return "";
      Sum += std::exchange(Operator, " * ") + Text;
    }
  }
  if (Sum.empty())
    return fmt::format("weft_rt::Bounds({}.0)", Value.constantTerm());
  return Value.constantTerm() == 0
             ? Sum
             : fmt::format("{} + {}.0", Sum, Value.constantTerm());
}

} // namespace weft
