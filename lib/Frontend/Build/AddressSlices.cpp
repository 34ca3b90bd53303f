//===- AddressSlices.cpp - The code that computes an element's address ----===//

#include "Frontend/Build/AddressSlices.h"
#include "Frontend/AST/Names.h"
#include "Frontend/Analysis/PointsTo.h"
#include "Frontend/Normalize/SourceText.h"

using namespace clang;

namespace weft {

AddressSlicer::AddressSlicer(Unit &U, const Parents &Tree, const Stmt *Scope,
                             ArrayRef<AccessRecord> Records,
                             std::vector<const Decl *> Counters)
    : U(U), Tree(Tree), Scope(Scope), Records(Records),
      Counters(std::move(Counters)) {
  const Span Text = U.statementSpan(Scope);
  KeepsMacros = Text && canBeCopied(Scope, U.Model.text(Text));
  forEachStmt(Scope, [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *Each : Declaration->decls()) {
        Declared[Each] = Declaration;
        DeclaresOnlyVariables &= isa<VarDecl, StaticAssertDecl>(Each);
      }
    return true;
  });
  for (const AccessRecord &Each : Records)
    if (const AbstractObject &Owner = *Each.To.Where->Owner;
        Each.writes() && Each.At.Loop &&
        !llvm::is_contained(this->Counters, Owner.Decl) &&
        (Owner.What != ObjectKind::Local || !Owner.In->Callee))
      Written.insert(Each.To.Where->block());
}

bool AddressSlicer::collect(const Expr *Code, Declarations &Found) const {
  return !anyStmt(Code, llvm::IsaPred<LambdaExpr, StmtExpr, PredefinedExpr>) &&
         !usesLineNumber(Code, U.Sources) && !hasSideEffects(U, Code) &&
         llvm::all_of(namesIn(Code), [&](const DeclRefExpr *Name) {
           return collect(Name->getDecl(), Found);
         });
}

bool AddressSlicer::collect(const ValueDecl *Named, Declarations &Found) const {
  // Not every compiler lets a lambda capture these.
  if (isa<BindingDecl>(Named) || Named->getType()->isVariablyModifiedType())
    return false;
  for (const Decl *Counter : Counters)
    if (Named->getDeclName() == cast<VarDecl>(Counter)->getDeclName())
      return Named == Counter;
  if (!encloses(Scope, Named->getLocation(), U.Sources))
    return true;
  const DeclStmt *Declaration = Declared.lookup(Named);
  if (!isa_and_nonnull<CompoundStmt>(Tree.of(Declaration)))
    return false;
  if (!Found.insert(Declaration))
    return true;
  return llvm::all_of(
             Declaration->decls(),
             [&](const Decl *Each) {
               const auto *Local = cast<VarDecl>(Each);
               return Local->hasLocalStorage() && Local->hasInit() &&
                      !Local->hasAttrs() && !isa<DecompositionDecl>(Local) &&
                      collect(Local, Found) &&
                      (Local->getType()->isScalarType() ||
                       (Local->getType()->isReferenceType() &&
                        !anyStmt(Local->getInit(),
                                 llvm::IsaPred<MaterializeTemporaryExpr>))) &&
                      collect(Local->getInit(), Found);
             }) &&
         llvm::all_of(namesIn(Declaration), [&](const DeclRefExpr *Name) {
           return collect(Name->getDecl(), Found);
         });
}

bool AddressSlicer::readsChangingMemory(const Stmt *Code,
                                        const Expr *Element) const {
  return llvm::any_of(Records, [&](const AccessRecord &Each) {
    return Each.reads() && Each.To.Element != Element &&
           (Written.contains(Each.To.Where->block()) ||
            Each.To.Where->Type.isVolatileQualified()) &&
           encloses(Code, Each.At.TreeLoc, U.Sources);
  });
}

bool AddressSlicer::precedesItsCounter(const DeclStmt *Declaration) const {
  return llvm::any_of(Counters, [&](const Decl *Counter) {
    return U.Sources.isBeforeInTranslationUnit(Declaration->getBeginLoc(),
                                               Counter->getLocation()) &&
           usesName(Declaration, cast<VarDecl>(Counter)->getDeclName());
  });
}

std::optional<AddressSlice> AddressSlicer::slice(const Expr *Element) const {
  Declarations Found;
  if (!DeclaresOnlyVariables || !KeepsMacros || !collect(Element, Found) ||
      readsChangingMemory(Element, Element))
    return std::nullopt;
  AddressSlice Slice{{}, U.span(Element)};
  // They will share one block.
  llvm::DenseSet<DeclarationName> Names;
  for (const DeclStmt *Each : Found) {
    const Span Text = U.span(Each);
    if (Text.File != Slice.Element.File || Each->getBeginLoc().isMacroID() ||
        U.Model.text(Text).contains('#') ||
        readsChangingMemory(Each, nullptr) || precedesItsCounter(Each) ||
        !llvm::all_of(Each->decls(), [&](const Decl *Local) {
          return Names.insert(cast<VarDecl>(Local)->getDeclName()).second;
        }))
      return std::nullopt;
    Slice.Declarations.push_back(Text);
  }
  llvm::sort(Slice.Declarations);
  return Slice;
}

} // namespace weft
