//===- Names.cpp - Every name in some code, those in types included -------===//

#include "Frontend/AST/Names.h"
#include "Frontend/AST/Queries.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace weft {
namespace {

struct NameFinder : ConstDynamicRecursiveASTVisitor {
  bool TraverseStmt(const Stmt *S) override {
    return S == Skipped || ConstDynamicRecursiveASTVisitor::TraverseStmt(S);
  }
  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    Found.insert(Name);
    Spelt.insert(Name->getDecl()->getDeclName());
    return true;
  }
  bool VisitMemberExpr(const MemberExpr *Member) override {
    if (Member->isImplicitAccess())
      Spelt.insert(Member->getMemberDecl()->getDeclName());
    return true;
  }
  bool VisitTypeLoc(TypeLoc Written) override {
    if (const auto *Alias = dyn_cast<TypedefType>(Written.getType()))
      Spelt.insert(Alias->getDecl()->getDeclName());
    else if (const auto *Tag = dyn_cast<TagType>(Written.getType()))
      Spelt.insert(Tag->getDecl()->getDeclName());
    return true;
  }

  /// The visitor skips the arguments of attributes.
  void search(const Stmt *Code) {
    TraverseStmt(Code);
    forEachStmt(Code, [&](const Stmt *S) {
      if (const auto *Name = dyn_cast<DeclRefExpr>(S))
        VisitDeclRefExpr(Name);
      else if (const auto *Member = dyn_cast<MemberExpr>(S))
        VisitMemberExpr(Member);
      return S != Skipped;
    });
  }

  const Stmt *Skipped = nullptr;
  llvm::SetVector<const DeclRefExpr *> Found;
  llvm::DenseSet<DeclarationName> Spelt;
};

} // namespace

llvm::SetVector<const DeclRefExpr *> namesIn(const Stmt *Code) {
  NameFinder Names;
  Names.search(Code);
  return std::move(Names.Found);
}

llvm::SetVector<const DeclRefExpr *> namesIn(const VarDecl *Variable) {
  NameFinder Names;
  Names.TraverseDecl(Variable);
  Names.search(Variable->getInit());
  return std::move(Names.Found);
}

bool usesName(const Stmt *Code, DeclarationName Name, const Stmt *Except) {
  NameFinder Names;
  Names.Skipped = Except;
  Names.search(Code);
  return Names.Spelt.contains(Name);
}

} // namespace weft
