//===- Nest.h - A kernel's plain loops, and what each does ----------------===//

#ifndef WEFT_FRONTEND_SCHEDULE_NEST_H
#define WEFT_FRONTEND_SCHEDULE_NEST_H

#include "Frontend/Build/HostExpressions.h"
#include "Frontend/Build/KernelInstance.h"
#include "Frontend/Normalize/SourceText.h"

namespace weft::schedule {

/// A loop of fewer iterations is left for the compiler to unroll.
inline constexpr std::uint64_t ShortestLoop = 16;

bool isLoop(const clang::Stmt *S);
/// Without aliases or qualifiers.
std::string plainNameOf(clang::QualType Type, const clang::ASTContext &AST);
/// True if \p S would mean something else in another function.
bool asksForFunctionName(const clang::Stmt *S);

/// The kernel's own text, or a function as one call in that text reaches it.
struct Code {
  const Frame *Call = nullptr;
  Parents Tree;
  /// Null for the kernel's own.
  const clang::CallExpr *Site = nullptr;
};

/// A loop that is not known to be short.
struct InnerLoop {
  const Code *In = nullptr;
  const clang::Stmt *Statement = nullptr;
  /// Null unless it has a counter that only its own step changes.
  const SerialLoop *Counted = nullptr;
  const InnerLoop *Outer = nullptr;
  std::vector<const InnerLoop *> Inner;
  /// Why no transformation may touch it; empty if one may.
  std::string Obstacle;

  const clang::ForStmt *header() const { return Counted->Axis.For; }
  const clang::Stmt *body() const { return header()->getBody(); }
  const Symbol &counter() const { return *Counted->Counter; }
};

/// A line of the kernel, and that of the function that it calls or else 0.
using Line = std::pair<unsigned, unsigned>;

using Accesses = std::vector<const Access *>;

/// One instantiation of a `parallel` kernel that holds no annotated loop.
class Nest {
public:
  Nest(Unit &U, const Kernel &Model, const KernelInstance &Instance,
       const TreeBuilder &Trees);

  /// The table's accesses to outside memory, among the records from \p First to
  /// before \p End.
  Accesses accessesIn(size_t First, size_t End) const;
  Accesses accessesIn(const InnerLoop &Loop) const {
    return accessesIn(Loop.Counted->FirstAccess, Loop.Counted->EndAccess);
  }
  llvm::ArrayRef<AccessRecord> recordsIn(const InnerLoop &Loop) const;
  const AccessRecord &recordOf(const Access &Made) const {
    return Facts.Accesses[Made.Order - 1];
  }
  /// The writes in \p Loop to the kernel's variables that outlive an iteration.
  std::vector<const AccessRecord *> carriedWrites(const InnerLoop &Loop) const;
  /// \p Loop is one in the kernel's own text that is too short to be in Loops.
  const InnerLoop &describeShort(const clang::Stmt *Loop) const;
  /// True if a long loop that is not one of Loops runs outside all of those.
  bool callsLongLoop() const;
  /// True if a thread may keep several iterations, and end them in any order.
  bool mayInterleave() const;

  bool encloses(const clang::Stmt *S, clang::SourceLocation Loc) const {
    return weft::encloses(S, Loc, U.Sources);
  }
  bool precedes(const clang::Stmt *A, const clang::Stmt *B) const;
  Line lineOf(const clang::Stmt *S) const;
  Line lineOf(const InnerLoop &Loop) const;

  /// True if \p S names something that the kernel declares, if only in a type.
  bool namesOwnVariable(const clang::Stmt *S) const;

  /// True if a second copy of \p Code, whose text is \p Text, changes nothing.
  bool canCopy(const clang::Stmt *Code, llvm::StringRef Text) const;
  /// The text of \p E, if the host gets the same value before the launch. \p
  /// MustBeHarmless if the kernel might never have evaluated it.
  std::optional<std::string> hostText(const clang::Expr *E,
                                      bool MustBeHarmless) const;
  /// How code just outside the kernel names the type of \p Local.
  std::string typeOf(const clang::VarDecl *Local) const;
  std::string typeOf(clang::QualType Type) const {
    return plainNameOf(Type, U.AST);
  }

  Unit &U;
  const Kernel &Model;
  const Directive &Root;
  const KernelFacts &Facts;
  const AccessTable &Table;
  const MentionClassifier &Mentions;
  /// The first is the kernel's own.
  std::deque<Code> Codes;
  const Parents &Tree;
  mutable SourceText Source;
  /// Outer ones first.
  std::deque<InnerLoop> Loops;
  std::vector<const InnerLoop *> Outermost;

private:
  void findLoops(const Code &In, const clang::Stmt *S, InnerLoop *Outer,
                 bool IsPinned);
  InnerLoop describe(const Code &In, const clang::Stmt *Loop,
                     bool IsPinned) const;
  std::string obstacleIn(const InnerLoop &Loop) const;
  bool followsPragma(const InnerLoop &Loop) const;
  const Frame *frameOf(const clang::CallExpr *Call) const;

  const TreeBuilder &Trees;
  mutable std::deque<InnerLoop> ShortLoops;
};

} // namespace weft::schedule

#endif
