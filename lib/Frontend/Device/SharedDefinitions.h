//===- SharedDefinitions.h - Functions that several files define ----------===//

#ifndef WEFT_FRONTEND_DEVICE_SHAREDDEFINITIONS_H
#define WEFT_FRONTEND_DEVICE_SHAREDDEFINITIONS_H

#include "Frontend/AST/Unit.h"
#include "Frontend/Analysis/FileGraph.h"

namespace weft {

/// Each file that uses a header's inline function or template defines it, and
/// the linker keeps one copy, which may be untranslated, or translated for
/// other kernels. Makes this file run its own copy wherever that matters.
void isolateSharedDefinitions(Unit &U, const FileGraph &Graph);

/// For edits that hold only together with those of this file's other functions.
/// Another file may define the same inline function or template, even if this
/// one's is in no header.
class OwnSymbols {
public:
  OwnSymbols(Unit &U, const FileGraph &Graph);

  bool canBeOwn(const clang::FunctionDecl *Function) const;
  void makeOwn(const clang::FunctionDecl *Function) const;

private:
  Unit &U;
  const FileGraph &Graph;
  /// A new symbol for one of these would make a second static variable.
  llvm::DenseSet<const clang::FunctionDecl *> NameStatics;
};

} // namespace weft

#endif
