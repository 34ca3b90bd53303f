//===- Program.cpp - All that weftc knows about a source file -------------===//

#include "Model/Program.h"
#include "Support/Escape.h"
#include "Support/LineEnds.h"
#include "llvm/ADT/STLExtras.h"

namespace weft {

LineMark Program::lineOf(Span S) const {
  const SourceFile &File = file(S.File);
  auto [Entry, IsNew] = LineEnds.try_emplace(S.File);
  std::vector<unsigned> &Ends = Entry->second;
  if (IsNew)
    for (auto [Offset, C] : llvm::enumerate(withLineFeeds(File.Text)))
      if (C == '\n')
        Ends.push_back(Offset);

  LineMark Mark = *std::prev(llvm::partition_point(
      File.Marks, [&](const LineMark &M) { return M.Offset <= S.Begin; }));
  Mark.Line +=
      llvm::lower_bound(Ends, S.Begin) - llvm::lower_bound(Ends, Mark.Offset);
  Mark.Offset = S.Begin;
  return Mark;
}

std::string Program::sourceNameOf(const Kernel &K, const Capture &C) const {
  for (const Axis &Each : K.Root->Axes)
    if (Each.RangeName == C.Name)
      return onOneLine(text(Each.Range));
  if (C.Wrapped)
    return C.Wrapped->Name;
  llvm::StringRef Name = C.Source;
  Name.consume_front("weft_user_") || Name.consume_front("*") ||
      Name.consume_front("this->");
  return Name.str();
}

void Program::forEachNode(llvm::function_ref<void(Node &)> Visit) {
  for (Kernel &K : Kernels)
    K.Tree->forEachNode(Visit);
  for (Function &F : Functions)
    F.Body->forEachNode(Visit);
}

void forEachReachedNode(Node &Root, llvm::function_ref<void(Node &)> Visit) {
  llvm::SmallSetVector<Node *, 4> Trees;
  Trees.insert(&Root);
  for (unsigned I = 0; I < Trees.size(); ++I)
    Trees[I]->forEachNode([&](Node &N) {
      Visit(N);
      for (Function *Callee : N.Callees)
        Trees.insert(Callee->Body.get());
    });
}

} // namespace weft
