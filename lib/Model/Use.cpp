//===- Use.cpp - What a kernel does beneath a capture ---------------------===//

#include "Model/Use.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

namespace weft {

void Use::add(const Use &Other) {
  for (bool Use::*Flag :
       {&Use::Reads, &Use::Writes, &Use::IsDeep, &Use::IsMany, &Use::LeavesView,
        &Use::Repeats, &Use::IsDowncast, &Use::ExcludesConstants,
        &Use::IsCompared, &Use::IsOptional, &Use::ChangesCapture})
    this->*Flag |= Other.*Flag;
  if (Subscripts.empty())
    Subscripts = Other.Subscripts;
  if (Entries.empty())
    Entries = Other.Entries;
}

std::string extendPath(llvm::StringRef Path, llvm::StringRef Step) {
  return (Path + (Path.empty() ? "" : ".") + Step).str();
}

bool isPathWithin(llvm::StringRef Path, llvm::StringRef Outer) {
  return Outer.empty() ||
         (Path.consume_front(Outer) && (Path.empty() || Path[0] == '.'));
}

bool anyUse(const UseMap &Uses, bool Use::*Flag) {
  return llvm::any_of(Uses,
                      [&](const auto &Each) { return Each.second.*Flag; });
}

void mergeUses(UseMap &Into, const UseMap &Other) {
  const bool IsFirst = Into.empty();
  for (auto &[Path, Each] : Into)
    Each.IsOptional |= !Other.contains(Path);
  for (const auto &[Path, Each] : Other) {
    const auto [Entry, IsNew] = Into.try_emplace(Path);
    Entry->second.add(Each);
    Entry->second.IsOptional |= IsNew && !IsFirst;
  }
}

void eraseUsesWithin(UseMap &Uses, llvm::StringRef Path) {
  std::erase_if(
      Uses, [&](const auto &Each) { return isPathWithin(Each.first, Path); });
}

} // namespace weft
