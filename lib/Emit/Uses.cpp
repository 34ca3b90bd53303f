//===- Uses.cpp - The uses in a descriptor --------------------------------===//

#include "Emit/Uses.h"
#include "Support/Escape.h"
#include "llvm/ADT/STLExtras.h"
#include <fmt/ranges.h>

namespace weft {

/// The runtime moves whole objects, so it need not know which members are read.
static UseMap withReadsOfWholes(const UseMap &Uses) {
  UseMap Merged;
  for (auto [Path, Each] : Uses) {
    if (Each.Writes || Each.IsDeep || Each.IsDowncast ||
        Each.ExcludesConstants) {
      Merged[Path].add(Each);
      continue;
    }
    Each.Reads &= !Uses.contains(extendPath(Path, "*"));
    const std::string Whole = Path.substr(0, Path.rfind('*') + 1);
    if (Whole == Path)
      Merged[Path].add(Each);
    else
      Merged[Whole].Reads |= Each.Reads;
  }
  return Merged;
}

static std::vector<const char *> bitsOf(llvm::StringRef Path, const Use &Each) {
  std::vector<const char *> Bits;
  for (auto [IsSet, Name] :
       {std::pair(Each.Reads, "read"), std::pair(Each.Writes, "write"),
        std::pair(Each.IsDeep, "deep"), std::pair(Each.Repeats, "repeats"),
        std::pair(Path.ends_with("*") && !Each.IsMany, "single"),
        std::pair(Each.LeavesView, "beyond"),
        std::pair(Each.IsDowncast, "derived"),
        std::pair(Each.ExcludesConstants, "no_constant"),
        std::pair(Each.IsCompared, "compared")})
    if (IsSet)
      Bits.push_back(Name);
  return Bits;
}

static std::string subscriptArguments(const Use &Each) {
  std::string Subscripts =
      Each.Subscripts.empty()
          ? ""
          : fmt::format(", weft_rt::subscripts({})", Each.Subscripts);
  if (Each.Entries.empty())
    return Subscripts;
  return fmt::format("{}, weft_rt::entries({})",
                     Subscripts.empty() ? ", {}" : Subscripts, Each.Entries);
}

std::string usesArgument(const UseMap &Uses) {
  const UseMap Merged = withReadsOfWholes(Uses);
  std::vector<std::string> Entries;
  for (auto Each = Merged.begin(); Each != Merged.end(); ++Each) {
    const auto &[Path, Does] = *Each;
    std::vector<const char *> Bits = bitsOf(Path, Does);
    const auto Next = std::next(Each);
    if (Bits.empty() && Does.Entries.empty() &&
        (Path.empty() ||
         (Next != Merged.end() && isPathWithin(Next->first, Path))))
      continue;
    if (Does.IsOptional && Path.find('*') != std::string::npos)
      Bits.push_back("if_present");
    if (Bits.empty())
      Bits.push_back("reach");
    Entries.push_back(fmt::format(
        "{{{}, weft_rt::use::{}{}}}", quoteForCxx(Path),
        fmt::join(Bits, " | weft_rt::use::"), subscriptArguments(Does)));
  }
  if (Entries.empty())
    Entries.emplace_back("{\"\", weft_rt::use::read}");
  return fmt::format(", weft_rt::Uses{{{}}}", fmt::join(Entries, ", "));
}

} // namespace weft
