//===- Queries.h - Small questions about the AST --------------------------===//

#ifndef WEFT_FRONTEND_AST_QUERIES_H
#define WEFT_FRONTEND_AST_QUERIES_H

#include "Frontend/AST/ClangHeaders.h"

namespace weft {

/// Whose code a declaration is. Only the user's, third-party headers included,
/// is ever edited.
enum class Origin { User, Standard, Runtime };

Origin originOf(const clang::Decl *D);
/// True if a search for the user's code need not enter \p D.
bool isLibrary(const clang::Decl *D);

/// The declaration's identifier; empty for operators, constructors and the
/// like.
llvm::StringRef identifierOf(const clang::NamedDecl *D);

/// Its qualified name, without template arguments or inline namespaces.
std::string displayName(const clang::NamedDecl *D);

bool isRuntimeClass(clang::QualType Type, llvm::StringRef Name);
bool isStdClass(clang::QualType Type, llvm::StringRef Name);
bool isArrayHandle(clang::QualType Type);
/// A `std::vector` or `std::span`.
bool isSequenceHandle(clang::QualType Type);
/// A C array or `std::array`.
bool isFixedArray(clang::QualType Type);
/// The element type of any of those, or of a pointer or weft::Scratch.
clang::QualType elementTypeOf(clang::QualType Type);
/// An Array's or Scratch's rank; 1 for anything else.
unsigned rankOf(clang::QualType Type);
/// True for an Array whose first index is the adjacent one.
bool isColumnMajor(clang::QualType Type, bool IsForGpu);
/// True for an Array whose elements lie densely, in the order of their indices.
bool isRowMajor(clang::QualType Type);
/// True if \p Type is \p Class, or derives from it.
bool holdsClass(clang::QualType Type, const clang::CXXRecordDecl *Class);
/// True if \p Type has \p Field just once.
bool hasField(clang::QualType Type, const clang::FieldDecl *Field);
/// True if copying an object of \p Type only copies its bytes and its handles.
bool isShallowCopy(clang::QualType Type);
/// The same for one copy or move, by construction or assignment.
bool isShallowCopy(const clang::CXXMethodDecl *Copy);
bool hasMutableMember(clang::QualType Type);
/// True if something that is not const can be reached through it.
bool reachesMutableMemory(clang::QualType Type);
/// True if its bytes may hold a pointer, reference or handle.
bool holdsAddress(clang::QualType Type);
/// True if it, or an object within it, has a virtual base class.
bool holdsVirtualBase(clang::QualType Type);
bool castsToVirtualBase(const clang::Stmt *S);

/// The function as written: the template that \p Function is an instance of.
const clang::FunctionDecl *patternOf(const clang::FunctionDecl *Function);

/// The enclosing function, if \p D is local to one.
const clang::FunctionDecl *enclosingFunction(const clang::Decl *D);

/// Drops parentheses, implicit conversions, temporaries and implicit copies.
const clang::Expr *strip(const clang::Expr *E);

/// The constructor call that initialises \p D, also in `auto d = T(...)`.
const clang::CXXConstructExpr *constructionOf(const clang::VarDecl *D);

/// The variable or binding that \p E just names.
const clang::ValueDecl *namedVariable(const clang::Expr *E);

/// Strips member accesses and fixed-array subscripts: `s` for `s.table[i].x`.
const clang::Expr *wholeOf(const clang::Expr *E);

/// True if the two are spelt alike and name the same declarations.
bool isSameExpression(const clang::Expr *A, const clang::Expr *B,
                      const clang::ASTContext &AST);

std::optional<std::int64_t> constantValue(const clang::Expr *E,
                                          const clang::ASTContext &AST);

/// True if every compiler knows the variable's value when it compiles.
bool isCompileTimeConstant(const clang::ValueDecl *D);

/// A built-in or overloaded operator.
struct Operation {
  clang::OverloadedOperatorKind Kind = clang::OO_None;
  const clang::Expr *Left = nullptr;
  /// Null for a unary operator.
  const clang::Expr *Right = nullptr;

  explicit operator bool() const { return Kind != clang::OO_None; }
  /// It assigns to its left operand, in any way.
  bool modifies() const {
    return isIncrement() || clang::CXXOperatorCallExpr::isAssignmentOp(Kind);
  }
  bool isIncrement() const {
    return Kind == clang::OO_PlusPlus || Kind == clang::OO_MinusMinus;
  }
  bool isCompoundAssignment() const {
    return Kind != clang::OO_Equal &&
           clang::CXXOperatorCallExpr::isAssignmentOp(Kind);
  }
};

Operation operationOf(const clang::Stmt *S);

/// `base[i]` or `base(i, j...)` on a pointer or any kind of array.
struct Subscript {
  const clang::Expr *Base = nullptr;
  llvm::SmallVector<const clang::Expr *, 3> Indices;

  explicit operator bool() const { return Base; }
};

Subscript subscriptOf(const clang::Stmt *S);

/// The `*begin` from which a range-for initialises its variable. Null in a
/// template.
const clang::Expr *currentElementOf(const clang::CXXForRangeStmt *For);

/// The name of the standard function that \p S calls; empty if it is no such
/// call.
llvm::StringRef standardCallee(const clang::Stmt *S);

/// A call's object, if it has one, and its other arguments.
struct CallParts {
  const clang::Expr *Object = nullptr;
  llvm::ArrayRef<const clang::Expr *> Arguments;
};

CallParts partsOf(const clang::CallExpr *Call);

/// The parameter of a visible callee that receives \p Argument.
const clang::ParmVarDecl *parameterFor(const clang::Stmt *Call,
                                       const clang::Stmt *Argument);

/// Visits \p Root and all that is written beneath it, attribute arguments and
/// the instantiations of generic lambdas included. \p Visit returns whether to
/// go beneath a statement.
void forEachStmt(const clang::Stmt *Root,
                 llvm::function_ref<bool(const clang::Stmt *)> Visit);

/// True if \p Test holds for one of the statements that forEachStmt visits.
bool anyStmt(const clang::Stmt *Root,
             llvm::function_ref<bool(const clang::Stmt *)> Test);

/// What decides whether, or how often, the rest of \p S runs; null if nothing.
const clang::Expr *conditionOf(const clang::Stmt *S);

/// The statements directly beneath \p S, in the sense of forEachStmt.
llvm::SmallVector<const clang::Stmt *> childrenOf(const clang::Stmt *S);

/// True if \p E names \p D.
bool mentions(const clang::Stmt *E, const clang::ValueDecl *D);

bool encloses(const clang::Stmt *S, clang::SourceLocation Loc,
              const clang::SourceManager &Sources);
/// True if \p S would mean something else on another line.
bool usesLineNumber(const clang::Stmt *S, const clang::SourceManager &Sources);

/// Finds how an expression is used.
class Parents {
public:
  explicit Parents(const clang::Stmt *Root);

  const clang::Stmt *of(const clang::Stmt *S) const { return Map.lookup(S); }

  /// The outermost expression that is still just \p E: it adds parentheses and
  /// conversions that neither load nor change the value.
  const clang::Expr *withWrappers(const clang::Expr *E) const;
  /// What uses withWrappers(E).
  const clang::Stmt *user(const clang::Expr *E) const {
    return of(withWrappers(E));
  }
  /// The first ancestor that strip() would not drop.
  const clang::Stmt *strippedUser(const clang::Expr *E) const;
  bool isDiscarded(const clang::Expr *E) const;
  /// True if \p E is loaded, or goes on only as something const.
  bool isOnlyRead(const clang::Expr *E) const;
  /// The reference variable that is bound to \p E.
  const clang::VarDecl *boundReference(const clang::Expr *E) const;

private:
  llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> Map;
};

} // namespace weft

#endif
