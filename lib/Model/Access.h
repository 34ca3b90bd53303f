//===- Access.h - The table of a kernel's accesses to memory --------------===//
//
// One table for each instantiation. It sees through calls, wrappers and local
// copies, so each of these is the one entry `write a[i + 1]`:
//
//   a[1 + i] = 0;    field(i + 1) = 0;    int *p = &a[i]; p[1] = 0;
//
// Memory that is private to one iteration of the innermost annotated loop is
// left out. Every optimisation and race check asks this table.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_MODEL_ACCESS_H
#define WEFT_MODEL_ACCESS_H

#include "Model/Affine.h"
#include "Support/Span.h"
#include "llvm/ADT/ArrayRef.h"
#include <deque>
#include <set>

namespace weft {

struct Loop;
struct Node;

enum class ObjectKind {
  /// A variable or temporary of the kernel, or of a function that it calls.
  Local,
  /// Something that exists before the launch.
  Outside,
  /// A reducer's or scan's private value.
  Partial,
  Scratch,
  Function,
  /// Any literal or compile-time constant.
  Constant,
};

/// How an access path goes on from its parent.
enum class Step {
  Root,
  Field,
  /// Into a C array.
  Element,
  // Indirections.
  Reference,
  /// To the elements of a `std::vector` or `std::span`.
  Container,
  Pointer,
  /// To the elements of a weft::Array.
  Handle,
};

/// What else may be a name for a block of memory.
enum class Aliasing {
  /// Nothing: its address is never taken, or it is `restrict`.
  None,
  /// A pointer or reference, but no other variable.
  Variable,
  /// Those, or the elements of the same `std::vector` under another name.
  Vector,
  Any,
};

/// An object, and the members and indirections that lead from it to some
/// memory.
struct AccessPath {
  const AccessPath *Parent = nullptr;
  Step How = Step::Root;
  ObjectKind Kind = ObjectKind::Outside;
  /// As a user would write it, for messages only.
  std::string Name;
  /// An array in a kernel with a scan: how the code around the launch names it.
  /// Empty if it cannot.
  std::string Source;
  /// How many annotated loops enclose the object's declaration.
  unsigned LoopDepth = 0;
  /// How many subscripts this step takes.
  unsigned Rank = 0;
  /// Which of them runs through adjacent elements.
  unsigned Adjacent = 0;
  std::uint64_t Bytes = 0;
  bool IsScalar = false;
  Aliasing Aliases = Aliasing::Any;
  /// The kernel may change a handle or pointer on it under another name.
  bool IsOverwrittenByAlias = false;
  /// Numbers for its type, and then for the types of all its subobjects. None
  /// if it may overlap an object of any type.
  std::vector<unsigned> Types;

  /// The root, or the target of the last indirection on the path.
  const AccessPath &block() const;
  bool isWithin(const AccessPath &Whole) const;
};

/// When something happens, in an iteration of the innermost annotated loop.
struct Condition {
  /// Each of these is at least 0.
  std::vector<Affine> Tests;
  /// The counters of the serial loops around it.
  std::vector<const Symbol *> Counters;
  /// It also depends on something that these do not express.
  bool HasUnknown = false;

  bool operator==(const Condition &) const = default;
  bool isAlways() const {
    return !HasUnknown && Tests.empty() && Counters.empty();
  }
  void add(const Condition &Other);
};

/// An annotated loop, as one caller reaches it.
struct LoopRun {
  Loop *Of = nullptr;
  const LoopRun *Outer = nullptr;
  /// 1 for the kernel's own loop.
  unsigned Depth = 1;
  Condition When;
  /// One for each axis.
  std::vector<const Symbol *> Counters;

  /// Its accesses, those of its inner loops included, in AccessTable::Accesses.
  size_t First = 0;
  size_t Count = 0;
};

struct Access {
  enum class Kind {
    Read,
    Write,
    /// Its address is compared, stored or given to code that is not analysed.
    Escape,
  };
  Kind Mode = Kind::Read;
  const AccessPath *Path = nullptr;
  /// Those of the steps from the block on, in order; empty unless IsExact.
  std::vector<Affine> Subscripts;
  Condition When;
  const LoopRun *In = nullptr;
  /// The nodes that make it: the kernel's, and those of group functions.
  llvm::SmallVector<Node *, 1> Nodes;
  /// In the code of the last of those nodes.
  Location Loc;
  /// The expression in the kernel's own text that yields the element, if there
  /// is just one.
  Location Anchor;

  /// Its place in program order, and the latest place at which it may recur: in
  /// an iteration of the kernel, and in one of its own loop.
  unsigned Order = 0;
  unsigned LastOrder = 0;
  unsigned LastOrderInLoop = 0;
  /// The path names one object, not whatever some pointers in an array lead to.
  bool IsExact = false;
  /// Under its condition it surely happens, to this memory.
  bool IsCertain = false;
  /// It covers all of the object that the path names.
  bool IsWhole = false;
  /// It is made as another type than the path's.
  bool IsPunned = false;
  /// Its last subscript may run on into other rows.
  bool CrossesRows = false;
  bool IsAtomic = false;
  /// It is a part of `x |= e` or `x &= e`, which does no more if repeated.
  bool IsIdempotent = false;
  /// The integer that a write stores.
  Affine Stored;
  /// The counters of annotated loops from which a stored value is computed.
  std::vector<const Symbol *> Inputs;

  bool reads() const { return Mode == Kind::Read; }
  bool writes() const { return Mode == Kind::Write; }
  bool isUnconditional() const {
    return IsCertain && When.isAlways() && In->Depth == 1;
  }
  /// True if it may come after \p Other in an iteration of \p Around.
  bool mayFollow(const Access &Other, const LoopRun &Around) const {
    return Other.Order < (In == &Around ? LastOrderInLoop : LastOrder);
  }
  /// Its first subscript less the counter of the kernel's one loop, if that is
  /// a constant.
  std::optional<std::int64_t> offset() const;
  /// True if its subscripts are the counters of its loop, in order.
  bool isAtCounters() const;
  /// The one that runs through adjacent elements; null if it is not known.
  const Affine *adjacentSubscript() const;
  bool isMadeIn(const std::set<const Node *> &Code) const;
  std::string str() const;
};

/// Deques, because the parts point at each other.
struct AccessTable {
  std::deque<Symbol> Symbols;
  std::deque<AccessPath> Paths;
  /// The first is the kernel's own.
  std::deque<LoopRun> Loops;
  /// In program order.
  std::vector<Access> Accesses;
  std::vector<const Access *> accessesIn(const LoopRun &Loop) const;
};

} // namespace weft

#endif
