//===- Deferral.cpp - The choice of the numbers that stay on the device ---===//

#include "Frontend/Defer/Deferral.h"
#include "Frontend/Defer/Edits.h"
#include "Frontend/Device/SharedDefinitions.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace weft::defer {
namespace {

using Flows = llvm::DenseMap<Number, SmallVector<Number, 2>>;

class Chooser {
public:
  Chooser(Unit &U, const FileGraph &Graph) : U(U), Symbols(U, Graph) {}

  void read(const Sites &Found, const FileGraph &Graph,
            const KernelModels &Kernels) {
    CallRules Calls(Graph);
    TermReader Terms(U.AST, Found, Calls);
    for (const FunctionDecl *Each : Found.Functions) {
      const Stmt *Body = Each->getBody();
      if (!Calls.launchers().contains(Each))
        continue;
      if (isa<CompoundStmt>(Body) && Body->getBeginLoc().isFileID() &&
          Body->getEndLoc().isFileID() && !Each->isDefaulted() &&
          (!Each->isConstexpr() || isLambdaCallOperator(Each)) &&
          !U.Sources.isInSystemHeader(Body->getBeginLoc()))
        add(readFunction(U, Each, Kernels, Calls, Terms));
    }
    // Another instantiation of the same text may launch nothing.
    for (const FunctionDecl *Each : Found.Functions)
      if (!Calls.launchers().contains(Each))
        Frozen.insert(resultOf(Each));
  }

  void choose() {
    const Numbers Ideal = onPaths(/*IgnoresObstacles=*/true);
    if (Ideal.empty())
      return;
    Numbers Deferred;
    do
      Deferred = onPaths(/*IgnoresObstacles=*/false);
    while (!edit(Deferred));
    for (const HostFunction &Function : Functions)
      for (const KernelUse &Each : Function.InKernels)
        describe(Each, Deferred, Ideal);
    // A standard function that is replaced needs no other edit.
    std::erase_if(U.Model.Rewrites, [&](const Rewrite &Each) {
      const auto Same = U.Model.Deferred.Edits.find(Each.Where);
      return Same != U.Model.Deferred.Edits.end() &&
             !Same->second.Instead.empty();
    });
  }

private:
  void add(HostFunction Function) {
    Obstacles.merge(Function.Obstacles);
    const Number Own = resultOf(Function.Definition);
    Owners[Own] = Own;
    for (const VarDecl *Each : llvm::make_first_range(Function.Variables)) {
      Owners[numberOf(Each)] = Own;
      Names[numberOf(Each)] = Each->getName();
    }
    Functions.push_back(std::move(Function));
  }

  bool isCandidate(Number Which) const {
    return !Obstacles.contains(Which) && !Frozen.contains(Owners.lookup(Which));
  }

  Numbers reached(std::vector<Number> Open, const Flows &Edges,
                  bool IgnoresObstacles) const {
    Numbers Found;
    while (!Open.empty()) {
      const Number Next = Open.back();
      Open.pop_back();
      if (Owners.contains(Next) && (IgnoresObstacles || isCandidate(Next)) &&
          Found.insert(Next).second)
        llvm::append_range(Open, Edges.lookup(Next));
    }
    return Found;
  }

  Numbers onPaths(bool IgnoresObstacles) {
    std::vector<Number> Totals;
    std::vector<Number> Captures;
    Flows Backward;
    Forward.clear();
    for (const HostFunction &Function : Functions) {
      if (!IgnoresObstacles && Frozen.contains(resultOf(Function.Definition)))
        continue;
      for (const KernelUse &Each : Function.InKernels)
        if (Each.NeedsNoWait)
          (Each.Target ? Totals : Captures).push_back(numberOf(Each.Variable));
      for (const Store &Each : Function.Stores)
        Each.Read.forEachLeaf([&](Number From) {
          Forward[From].push_back(Each.Into);
          Backward[Each.Into].push_back(From);
        });
    }
    Numbers Found = reached(Totals, Forward, IgnoresObstacles);
    llvm::set_intersect(Found, reached(Captures, Backward, IgnoresObstacles));
    return Found;
  }

  /// Returns false, and freezes them, if some functions cannot be edited.
  bool edit(const Numbers &Deferred) {
    const size_t Before = Frozen.size();
    std::map<Number, std::optional<Edits>> ByText;
    std::vector<const FunctionDecl *> Edited;
    for (const HostFunction &Function : Functions) {
      const Number Own = resultOf(Function.Definition);
      if (Frozen.contains(Own))
        continue;
      const std::optional<Edits> Made = editsOf(U, Function, Deferred);
      // One text serves all instantiations.
      if (!Made || ByText.try_emplace(Own, Made).first->second != Made ||
          (!Made->empty() && !Symbols.canBeOwn(Function.Definition)))
        Frozen.insert(Own);
      else if (!Made->empty())
        Edited.push_back(Function.Definition);
    }
    if (Frozen.size() != Before)
      return false;
    for (std::optional<Edits> &Each : llvm::make_second_range(ByText))
      U.Model.Deferred.Edits.merge(*Each);
    for (const FunctionDecl *Each : Edited)
      Symbols.makeOwn(Each);
    return true;
  }

  /// Names the nearest obstacle on the way from \p Total to a capture.
  std::string obstacleAfter(Number Total, const Numbers &Ideal) const {
    llvm::SetVector<Number> Way;
    Way.insert(Total);
    for (size_t I = 0; I < Way.size(); ++I) {
      if (const auto Why = Obstacles.find(Way[I]);
          Why != Obstacles.end() && Names.contains(Way[I]))
        return fmt::format("'{}' {}", Names.lookup(Way[I]).str(), Why->second);
      for (const Number Next : Forward.lookup(Way[I]))
        if (Ideal.contains(Next))
          Way.insert(Next);
    }
    return "a function on its way cannot be changed";
  }

  void describe(const KernelUse &Use, const Numbers &Deferred,
                const Numbers &Ideal) {
    const Number Which = numberOf(Use.Variable);
    const std::string Name = Use.Variable->getNameAsString();
    Deferral &Model = U.Model.Deferred;
    if (Deferred.contains(Which))
      Model.Uses[{Use.Model->Root, Name}] =
          Use.NeedsNoWait ? Deferral::Use::OnDevice : Deferral::Use::Awaited;
    else if (Use.Target && Use.NeedsNoWait && Ideal.contains(Which))
      Model.Remarks[Use.Model->Root].insert(
          fmt::format("{} does not stay on the device, because {}", Name,
                      obstacleAfter(Which, Ideal)));
  }

  Unit &U;
  OwnSymbols Symbols;
  std::vector<HostFunction> Functions;
  /// The result of each candidate's function, which stands for that function.
  llvm::DenseMap<Number, Number> Owners;
  llvm::DenseMap<Number, StringRef> Names;
  std::map<Number, std::string> Obstacles;
  /// The functions whose text stays as it is.
  Numbers Frozen;
  Flows Forward;
};

} // namespace

void deferResults(Unit &U, const Sites &Found, const FileGraph &Graph,
                  const KernelModels &Kernels) {
  if (!U.Model.For.isGpu() || !U.Model.For.Optimizes ||
      llvm::all_of(U.Model.Kernels,
                   [](const Kernel &K) { return K.Root->Reducers.empty(); }))
    return;
  Chooser Numbers(U, Graph);
  Numbers.read(Found, Graph, Kernels);
  Numbers.choose();
}

} // namespace weft::defer
