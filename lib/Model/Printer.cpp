//===- Printer.cpp - The model as text ------------------------------------===//

#include "Model/Printer.h"
#include "Support/Escape.h"
#include <fmt/format.h>

namespace weft {

static void printSet(const char *Label, const VariableSet &Set,
                     llvm::raw_ostream &Stream) {
  const char *Separator = "(";
  if (!Set.empty())
    Stream << ' ' << Label;
  for (const Variable *V : Set)
    Stream << std::exchange(Separator, ", ") << V->Name;
  Stream << (Set.empty() ? "" : ")");
}

static void printNode(const Program &P, const Node &N, unsigned Depth,
                      llvm::raw_ostream &Stream) {
  static constexpr const char *Kinds[] = {
      "block",      "evaluate", "declare",  "if",   "switch", "loop",
      "label",      "break",    "continue", "goto", "return", "annotated",
      "expression", "call",     "and",      "or",   "select", "comma"};
  static constexpr const char *Guards[] = {"",
                                           " leader",
                                           " leader-after-children",
                                           " first-thread",
                                           " group-token",
                                           " object"};
  Stream.indent(2 * Depth) << (N.Annotation ? nameOf(N.Annotation->Kind)
                                            : Kinds[static_cast<int>(N.Kind)]);
  if (N.Text)
    Stream << " @" << P.lineOf(N.Text).Line;
  if (N.Text && N.Children.empty())
    Stream << ' ' << quoteForCxx(onOneLine(P.text(N.Text)));
  printSet("declares", N.Declared, Stream);
  printSet("reads", N.Own.Reads, Stream);
  printSet("writes", N.Own.Writes, Stream);
  Stream << (N.Own.IsObservable ? " observable" : "")
         << Guards[static_cast<int>(N.RunBy)];
  printSet("broadcasts", N.Broadcasts, Stream);
  Stream << (N.BarrierReason.empty() ? "" : " after-barrier") << '\n';
  for (const auto &Child : N.Children)
    printNode(P, *Child, Depth + 1, Stream);
}

static std::string spell(const Condition &When) {
  std::string Text;
  for (const Symbol *Counter : When.Counters)
    Text += fmt::format(" for {} in [{}, {}]", Counter->Name,
                        Counter->First.str(), Counter->Last.str());
  for (const Affine &Test : When.Tests)
    Text += fmt::format(" if {} >= 0", Test.str());
  return When.HasUnknown ? Text + " if ?" : Text;
}

static void printTable(const AccessTable &Table, llvm::raw_ostream &Stream) {
  static constexpr const char *Modes[] = {"read", "write", "escape"};
  Stream << "  accesses\n";
  for (const LoopRun &Run : Table.Loops) {
    Stream.indent(2 * Run.Depth + 2)
        << nameOf(Run.Of->Kind) << spell(Condition{{}, Run.Counters})
        << spell(Run.When) << '\n';
    for (const Access *A : Table.accessesIn(Run))
      if (A->In == &Run)
        Stream.indent(2 * Run.Depth + 4) << fmt::format(
            "{}{}{} {}, {}{} bytes{}\n", A->IsCertain ? "" : "may ",
            A->IsAtomic ? "atomic " : "", Modes[static_cast<int>(A->Mode)],
            A->str(), A->IsWhole ? "" : "part of ", A->Path->Bytes,
            spell(A->When));
  }
}

void print(const Program &P, llvm::raw_ostream &Stream) {
  static constexpr const char *Ways[] = {"value", "in-memory", "unused",
                                         "staged", "indexed"};
  for (const Kernel &K : P.Kernels) {
    Stream << "kernel " << quoteForCxx(K.Name) << '\n';
    for (const Capture &C : K.Captured.Captures) {
      Stream << "  capture " << C.Name << ' ' << Ways[static_cast<int>(C.How)];
      for (const auto &[Path, Each] : C.Uses)
        if (Each.Reads || Each.Writes)
          Stream << fmt::format(" {}:{}{}{}", quoteForCxx(Path),
                                Each.Reads ? "r" : "", Each.Writes ? "w" : "",
                                Each.IsDeep ? "d" : "");
      Stream << '\n';
    }
    printNode(P, *K.Tree, 1, Stream);
    for (const AccessTable &Table : K.Tables)
      printTable(Table, Stream);
  }
  for (const Function &F : P.Functions) {
    Stream << nameOf(F.RunsAt) << " function " << F.Name
           << (F.HasScopedBarrier ? " scoped-barrier\n" : "\n");
    printNode(P, *F.Body, 1, Stream);
  }
}

} // namespace weft
