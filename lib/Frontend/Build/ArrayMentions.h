//===- ArrayMentions.h - How a kernel's text names its arrays -------------===//
//
// The table says what happens to an array's elements. These are the facts of
// syntax and type that decide whether a proxy for the array would compile.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_BUILD_ARRAYMENTIONS_H
#define WEFT_FRONTEND_BUILD_ARRAYMENTIONS_H

#include "Frontend/AST/Queries.h"
#include "Frontend/Parse/Directive.h"

namespace weft {

class MentionClassifier {
public:
  MentionClassifier(Unit &U, const Directive &Kernel)
      : U(U), Tree(Kernel.Body) {}

  /// Adds one instantiation's type and mentions to \p Model. A null type stands
  /// for `*this`.
  void describe(Capture &Model, clang::QualType Type,
                llvm::ArrayRef<const clang::Expr *> Names) const;
  /// The same for an array that the text does not name, through the
  /// expressions that yield its elements.
  void describeWrapped(Capture &Model, clang::QualType Type,
                       llvm::ArrayRef<const clang::Expr *> Elements) const;
  /// The same for the range of a range-for.
  void describeRange(Capture &Model, const AxisSyntax &Axis) const;

  const Parents &tree() const { return Tree; }
  /// None if \p E is in a macro.
  Span plainSpan(const clang::Expr *E) const;
  /// None unless a call around that text can stand for just this element.
  Span spanOfElement(const clang::Expr *Element) const;
  /// True if \p Element is an lvalue whose value would do in its place.
  bool isLoadedNumber(const clang::Expr *Element) const;
  /// True if it is that, or is assigned, and its address goes no further.
  bool isUsedAsNumber(const clang::Expr *Element) const;

private:
  Mention classify(const clang::Expr *Name) const;
  Mention classifyElement(const clang::Expr *Element) const;
  Span prefetchIndexOf(const clang::Expr *Element) const;

  Unit &U;
  Parents Tree;
};

} // namespace weft

#endif
