//===- LocalTables.cpp - The extents of local tables of pointers ----------===//

#include "Frontend/Device/LocalTables.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Analysis/CallGraph.h"
#include "Frontend/Parse/Directive.h"

using namespace clang;

namespace weft {

static bool holdsTable(QualType Type) {
  if (Type->isArrayType() || isFixedArray(Type))
    return holdsAddress(Type);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && originOf(Class) == Origin::User &&
         (llvm::any_of(Class->fields(),
                       [](const FieldDecl *Field) {
                         return holdsTable(Field->getType());
                       }) ||
          llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
            return holdsTable(Base.getType());
          }));
}

/// True if a jump from outside may lead into \p S. It could not pass a
/// declaration with a constructor.
static bool hasLabel(const Stmt *S, bool CountsCases = true) {
  if (isa<LabelStmt>(S) || (CountsCases && isa<SwitchCase>(S)))
    return true;
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return Child && !isa<Expr>(Child) &&
           hasLabel(Child, CountsCases && !isa<SwitchStmt>(S));
  });
}

static bool isKernelLoop(const Stmt *S) {
  const std::optional<LoopKind> Kind = loopKindOf(S);
  return Kind && isKernel(*Kind);
}

/// Visits the blocks of \p Function's own host code.
static void forEachBlock(const FunctionDecl *Function,
                         llvm::function_ref<void(const CompoundStmt *)> Visit) {
  forEachStmt(Function->getBody(), [&](const Stmt *S) {
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      Visit(Block);
    return !isKernelLoop(S) && !isa<LambdaExpr>(S);
  });
}

static SmallVector<const VarDecl *, 2> localsOf(const Stmt *S) {
  SmallVector<const VarDecl *, 2> Locals;
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    for (const Decl *Each : Declaration->decls())
      if (const auto *Local = dyn_cast<VarDecl>(Each);
          Local && Local->hasLocalStorage() && Local->getIdentifier())
        Locals.push_back(Local);
  return Locals;
}

/// These leave a scope without its destructors.
static bool jumpsFreely(const Stmt *S) {
  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    const StringRef Name = identifierOf(Call->getDirectCallee());
    return Name.ends_with("setjmp") || Name.ends_with("longjmp");
  }
  const auto *Assembly = dyn_cast<GCCAsmStmt>(S);
  return isa<IndirectGotoStmt>(S) || (Assembly && Assembly->isAsmGoto());
}

namespace {

class TableDeclarer {
public:
  TableDeclarer(Unit &U, const FileGraph &Graph) : U(U) {
    for (const auto &[Function, Node] : Graph.nodes())
      if (Function && Node.HasKernel)
        Launchers.insert(Function);
    for (size_t I = 0; I < Launchers.size(); ++I)
      Launchers.insert_range(Graph.at(Launchers[I]).Callers);
    // Any other header may be one that cannot be edited.
    Editable.insert(U.fileOf(U.Sources.getMainFileID()));
    for (const Kernel &Each : U.Model.Kernels)
      Editable.insert(Each.Root->Text.File);
  }

  void run(ArrayRef<const FunctionDecl *> All) {
    for (const FunctionDecl *Function : All) {
      if (anyStmt(Function->getBody(), jumpsFreely))
        return;
      forEachBlock(Function, [&](const CompoundStmt *Block) {
        for (const Stmt *Each : Block->body())
          for (const VarDecl *Local : localsOf(Each))
            if (Local->getType()->isReferenceType())
              References.insert(Local->getLocation());
      });
    }
    for (const FunctionDecl *Function : All)
      if (Launchers.contains(Function) &&
          !isa_and_present<CoroutineBodyStmt>(Function->getBody()))
        declareIn(Function);
  }

private:
  bool mayLaunch(const Stmt *Code) const {
    return anyStmt(Code, [&](const Stmt *S) {
      return isKernelLoop(S) ||
             llvm::any_of(functionsUsedBy(S), [&](const FunctionDecl *Callee) {
               return Launchers.contains(Callee->getDefinition());
             });
    });
  }

  void declareIn(const FunctionDecl *Function) {
    llvm::DenseSet<const ValueDecl *> AddressTaken;
    forEachStmt(Function->getBody(), [&](const Stmt *S) {
      if (const auto *Taken = dyn_cast<UnaryOperator>(S);
          Taken && Taken->getOpcode() == UO_AddrOf)
        AddressTaken.insert(namedVariable(Taken->getSubExpr()));
      return true;
    });
    forEachBlock(Function, [&](const CompoundStmt *Block) {
      bool LaunchFollows = false;
      for (const Stmt *Each : llvm::reverse(Block->body())) {
        if (hasLabel(Each))
          break;
        for (const VarDecl *Local : localsOf(Each))
          if (LaunchFollows)
            declare(Local, Each->getEndLoc(), AddressTaken.contains(Local));
        LaunchFollows = LaunchFollows || mayLaunch(Each);
      }
    });
  }

  void declare(const VarDecl *Local, SourceLocation Semicolon,
               bool IsAddressTaken) {
    const QualType Type = Local->getType();
    const bool IsTable = holdsTable(Type);
    const bool IsObject =
        IsAddressTaken && Type->isRecordType() && holdsAddress(Type);
    if ((!IsTable && !IsObject) || References.contains(Local->getLocation()) ||
        !Semicolon.isFileID())
      return;
    if (const Span End = U.span(Semicolon); Editable.contains(End.File))
      U.rewrite(RewriteKind::Supply, End,
                fmt::format(" WEFT_LOCAL_{}({});", IsTable ? "TABLE" : "OBJECT",
                            Local->getName().str()));
  }

  Unit &U;
  /// The functions that have a kernel, or lead to one.
  FileGraph::Functions Launchers;
  llvm::DenseSet<FileId> Editable;
  /// The locals that are references in some instantiation.
  llvm::DenseSet<SourceLocation> References;
};

} // namespace

void declareLocalTables(Unit &U, const Sites &Found, const FileGraph &Graph) {
  if (llvm::any_of(U.Model.Kernels, std::mem_fn(&Kernel::SubscriptsTable)))
    TableDeclarer(U, Graph).run(Found.Functions);
}

} // namespace weft
