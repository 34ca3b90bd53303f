//===- KernelFacts.cpp - What one instantiation of a kernel does ----------===//

#include "Frontend/Analysis/KernelFacts.h"

using namespace clang;

namespace weft {

AbstractLocation *KernelFacts::outsideLocation(const ValueDecl *D) const {
  if (isa_and_nonnull<FieldDecl>(D)) {
    if (const AbstractLocation *This = outsideLocation(nullptr))
      for (AbstractLocation *Member : This->Children)
        if (Member->Field == D)
          return Member;
    return nullptr;
  }
  const AbstractObject *Known =
      Outside.lookup(D ? cast<ValueDecl>(D->getCanonicalDecl()) : nullptr);
  return Known ? Known->Root : nullptr;
}

bool KernelFacts::isReassigned(const VarDecl *Local) const {
  const AbstractObject *Known = Frames.front().Objects.lookup(Local);
  return !Known || Known->Root->IsReassigned;
}

bool KernelFacts::comparesAddressIn(const AbstractLocation &Block) const {
  return llvm::any_of(Comparisons, [&](const AddressComparison &Each) {
    return llvm::any_of(llvm::concat<const AbstractLocation *const>(
                            Each.Left.Places, Each.Right.Places),
                        [&](const AbstractLocation *Where) {
                          return Where->block() == &Block;
                        });
  });
}

} // namespace weft
