//===- LocalTables.cpp - The extents of local tables of pointers ----------===//

#include "Frontend/Device/LocalTables.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Parse/Directive.h"
#include "clang/AST/ASTLambda.h"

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

/// Visits each local that a statement can follow, with its declaration.
static void forEachLocal(
    const FunctionDecl *Function,
    llvm::function_ref<void(const VarDecl *, const DeclStmt *)> Visit) {
  forEachStmt(Function->getBody(), [&](const Stmt *S) {
    if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
      for (const Stmt *Each : llvm::reverse(Block->body())) {
        if (hasLabel(Each))
          break;
        if (const auto *Declaration = dyn_cast<DeclStmt>(Each))
          for (const Decl *D : Declaration->decls())
            if (const auto *Local = dyn_cast<VarDecl>(D);
                Local && Local->hasLocalStorage() && Local->getIdentifier())
              Visit(Local, Declaration);
      }
    }
    const std::optional<LoopKind> Kind = loopKindOf(S);
    return !(Kind && isKernel(*Kind)) && !isa<LambdaExpr>(S);
  });
}

static FileGraph::Functions leadingToKernels(const FileGraph &Graph) {
  FileGraph::Functions Found;
  for (const auto &[Function, Node] : Graph.nodes())
    if (Function && Node.HasKernel)
      Found.insert(Function);
  for (size_t I = 0; I < Found.size(); ++I)
    Found.insert_range(Graph.at(Found[I]).Callers);
  Found.remove_if([](const FunctionDecl *Function) {
    return originOf(Function) != Origin::User || !Function->hasBody();
  });
  return Found;
}

/// A `longjmp` would skip the destructor that withdraws the extent.
static bool callsSetjmp(const FunctionDecl *Function) {
  return anyStmt(Function->getBody(), [](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    return Call && identifierOf(Call->getDirectCallee()).ends_with("setjmp");
  });
}

void declareLocalTables(Unit &U, const Sites &Found, const FileGraph &Graph) {
  if (llvm::none_of(U.Model.Kernels, std::mem_fn(&Kernel::SubscriptsTable)))
    return;
  const FileGraph::Functions Launchers = leadingToKernels(Graph);
  if (llvm::any_of(Launchers, callsSetjmp))
    return;

  // Any other header may be one that cannot be edited.
  llvm::DenseSet<FileId> Editable = {U.fileOf(U.Sources.getMainFileID())};
  for (const Kernel &Each : U.Model.Kernels)
    Editable.insert(Each.Root->Text.File);

  // The text serves all instantiations.
  llvm::DenseSet<SourceLocation> References;
  for (const FunctionDecl *Function : Found.Functions)
    if (Function->isTemplateInstantiation())
      forEachLocal(Function, [&](const VarDecl *Local, const DeclStmt *) {
        if (Local->getType()->isReferenceType())
          References.insert(Local->getLocation());
      });

  for (const FunctionDecl *Function : Launchers) {
    if ((Function->isConstexpr() && !isLambdaCallOperator(Function)) ||
        isa<CoroutineBodyStmt>(Function->getBody()))
      continue;
    // One object serves as a table of one.
    llvm::DenseSet<const ValueDecl *> AddressTaken;
    forEachStmt(Function->getBody(), [&](const Stmt *S) {
      if (const auto *Taken = dyn_cast<UnaryOperator>(S);
          Taken && Taken->getOpcode() == UO_AddrOf)
        AddressTaken.insert(namedVariable(Taken->getSubExpr()));
      return true;
    });
    forEachLocal(Function, [&](const VarDecl *Local, const DeclStmt *Whole) {
      const QualType Type = Local->getType();
      const bool IsTable = holdsTable(Type);
      const bool IsObject = AddressTaken.contains(Local) &&
                            Type->isRecordType() && holdsAddress(Type);
      if ((!IsTable && !IsObject) ||
          References.contains(Local->getLocation()) ||
          !Whole->getEndLoc().isFileID())
        return;
      if (const Span End = U.span(Whole->getEndLoc());
          Editable.contains(End.File))
        U.rewrite(RewriteKind::Supply, End,
                  fmt::format(" WEFT_LOCAL_{}({});",
                              IsTable ? "TABLE" : "OBJECT",
                              Local->getName().str()));
    });
  }
}

} // namespace weft
