//===- AbstractHeap.h - Abstract locations, and what they point to --------===//
//
// An abstract location is an object and an access path into it. All elements
// of an array are one location. The facts here are flow-insensitive, and only
// ever grow.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_ANALYSIS_ABSTRACTHEAP_H
#define WEFT_FRONTEND_ANALYSIS_ABSTRACTHEAP_H

#include "Frontend/AST/ClangHeaders.h"
#include "Frontend/Analysis/Taint.h"
#include "Model/Loop.h"
#include <deque>

namespace weft {

struct AbstractLocation;
struct Frame;
using LocationSet = llvm::SmallSetVector<AbstractLocation *, 2>;

/// Where the host keeps a constant of which a GPU has its own copy.
enum class ConstantHome {
  /// C++ leaves open whether any two are one object.
  Literal,
  ReadOnly,
  /// The host may point to it there.
  Writable,
};

struct AbstractObject {
  ObjectKind What = ObjectKind::Local;
  std::string Name;
  const clang::ValueDecl *Decl = nullptr;
  AbstractLocation *Root = nullptr;
  Variable *Model = nullptr;
  /// The call that declares it; null for an object from outside.
  const Frame *In = nullptr;
  /// How many annotated loops, and how many of their axes, enclose it.
  unsigned LoopDepth = 0;
  unsigned Axes = 0;
  bool IsCounter = false;
  bool IsThis = false;
  /// It leads to whatever code that is not analysed may have an address of.
  bool IsUnknown = false;
  ConstantHome Home = ConstantHome::Literal;
  /// Some part of it is reassigned.
  bool IsChanged = false;
  /// Some object or array holds an address of it.
  bool IsPointedAt = false;
  /// A temporary or a result that is pointed at: where it may really be built.
  LocationSet Homes;
  Taint Tainted;
  /// Partial: its reducer, and what reading it taints a value with.
  const Reducer *ReducedBy = nullptr;
  Taint OwnTaint;
};

struct AbstractLocation {
  AbstractObject *Owner = nullptr;
  AbstractLocation *Parent = nullptr;
  Step How = Step::Root;
  const clang::FieldDecl *Field = nullptr;
  /// Its name in a path of uses, for a Field.
  llvm::StringRef Name;
  clang::QualType Type;
  llvm::SmallVector<AbstractLocation *, 2> Children;

  /// What it may point to, and the objects that it may be a copy of.
  LocationSet Targets;
  LocationSet Sources;
  /// It may hold another value than the one that it starts with.
  bool IsReassigned = false;
  /// A store under another name may be the cause of that.
  bool HasAliasedStore = false;
  /// It also stands for all locations beneath it in a recursive type.
  bool IsSummary = false;
  /// It stands for all that can be reached from its parent, whose type does not
  /// say what that is.
  bool IsOpaque = false;
  /// A pointer's target: the kernel may use the memory beside it too.
  bool IsExceeded = false;
  /// The user's own pointer arithmetic does that, and so may leave a view.
  bool IsWalked = false;
  /// A slot or container in a recursive type: the summary that it leads to.
  AbstractLocation *FoldsInto = nullptr;
  /// The `Base<Derived>` that it was, before a cast made Type the `Derived`.
  const clang::CXXRecordDecl *DeclaredBase = nullptr;

  bool isOutside() const { return Owner->What == ObjectKind::Outside; }
  bool isWithin(const AbstractLocation *Other) const;
  /// True if it, or anything on its path, has such a store.
  bool isOverwrittenByAlias() const {
    return HasAliasedStore || (Parent && Parent->isOverwrittenByAlias());
  }
  bool isConstant() const { return Owner->What == ObjectKind::Constant; }
  /// True if its last step is one that its parent's type does not have.
  bool isMisfit() const;
  /// True for the elements of an array of any kind.
  bool isElement() const;
  /// True if its path goes through such elements.
  bool isInArray() const;
  /// How many subscripts its last step takes.
  unsigned rank() const;
  /// The root, or the target of the last indirection on its path.
  AbstractLocation *block();
  const AbstractLocation *block() const;
  /// What an Outside reference refers to, if the kernel follows it; else
  /// itself.
  const AbstractLocation *referent() const;
  /// The outermost location on its path that is entered by one of \p Steps.
  AbstractLocation *enteredBy(std::initializer_list<Step> Steps);
  /// As a user would write it, such as `grid.cells`.
  std::string describe() const;
};

/// What \p Field holds, if it is a member of a closure.
const clang::LambdaCapture *captureIn(const clang::FieldDecl *Field);

/// The `vector` or `span` whose own pointer is in \p Slot; null if none.
AbstractLocation *containerAround(AbstractLocation *Slot);

/// True for the classes that hold the value of a `std::optional`.
bool isOptionalStorage(const clang::RecordDecl *Class);

/// True for the runtime's classes that stand for elements elsewhere: Array,
/// Scratch and their iterators.
bool isHandleClass(clang::QualType Type);

/// Owns the objects and locations of one analysis.
class AbstractHeap {
public:
  AbstractObject &create(ObjectKind What, clang::QualType Type,
                         std::string Name);

  /// \p Whole itself, if other members may overlap this one.
  AbstractLocation *field(AbstractLocation *Whole,
                          const clang::FieldDecl *Field);
  AbstractLocation *element(AbstractLocation *Array) {
    return child(Array, Step::Element);
  }
  /// What the pointer, reference or handle in the Outside \p Slot refers to at
  /// the launch.
  AbstractLocation *initialTarget(AbstractLocation *Slot, Step How);

  /// What the pointer, reference or handle in \p Slot may refer to.
  void dereference(AbstractLocation *Slot, Step How, LocationSet &Found);

  /// Adds all that can be reached through the addresses in \p From. For an
  /// Outside location, that is the location itself. \p Pointees gets those
  /// whose addresses the analysed code has stored on the way.
  void reach(AbstractLocation *From, LocationSet &Found,
             LocationSet *Pointees = nullptr);

  /// Returns whether anything was learnt since the last call.
  bool takeChanged() { return std::exchange(Changed, false); }
  void noteChange(bool IsNew = true) { Changed |= IsNew; }
  void addTarget(AbstractLocation *Slot, AbstractLocation *Target) {
    Changed |= Slot->Targets.insert(Target);
  }
  void addSource(AbstractLocation *Copy, AbstractLocation *Source) {
    Changed |= Copy->Sources.insert(Source);
  }
  void addTaint(AbstractObject &Of, const Taint &Added) {
    Changed |= !Of.Tainted.covers(Added);
    Of.Tainted |= Added;
  }
  void markReassigned(AbstractLocation *Slot) {
    Changed |= !std::exchange(Slot->IsReassigned, true);
    Slot->Owner->IsChanged = true;
  }

  std::deque<AbstractObject> Objects;
  std::deque<AbstractLocation> Locations;

private:
  AbstractLocation *child(AbstractLocation *Parent, Step How,
                          const clang::FieldDecl *Field = nullptr);
  /// The child, or the summary that stands for it in a recursive type.
  AbstractLocation *target(AbstractLocation *Holder, Step How);
  /// \p Slot, and the same slot in every object that it may be a copy of.
  LocationSet originalsOf(AbstractLocation *Slot);

  bool Changed = false;
};

} // namespace weft

#endif
