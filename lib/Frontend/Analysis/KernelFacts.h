//===- KernelFacts.h - What one instantiation of a kernel does ------------===//
//
// The result of the points-to analysis, in terms of Clang's AST. The language's
// rules read it, and the model's table of accesses is made from it.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_ANALYSIS_KERNELFACTS_H
#define WEFT_FRONTEND_ANALYSIS_KERNELFACTS_H

#include "Frontend/Analysis/AbstractValue.h"
#include "Frontend/Analysis/LoopInstance.h"

namespace weft {

/// One call, at one call site of one caller.
struct Frame {
  /// Null for the kernel's own body.
  const clang::FunctionDecl *Callee = nullptr;
  const Frame *Caller = nullptr;
  clang::SourceLocation CallLoc;
  /// Its code has nodes in the model.
  bool HasTree = false;
  /// It stands for several calls, so no value in it is exact.
  bool IsMerged = false;

  // The state of its evaluation.
  bool IsActive = false;
  unsigned Depth = 0;
  /// How many serial loops with counters enclose its call.
  size_t SerialDepth = 0;
  /// Merged: what decides that any of its calls happens.
  Taint Control;
  AbstractValue This;
  /// This is an aggregate whose default member initialiser is running.
  bool IsInitializing = false;
  std::optional<AbstractValue> Returned;
  Taint ReturnTaint;
  /// The innermost node that is being run, and the call that it is in.
  Node *Current = nullptr;
  clang::SourceLocation CurrentCall;
  llvm::DenseMap<const void *, AbstractObject *> Objects;
  llvm::DenseMap<std::pair<const void *, const void *>, Frame *> Calls;
};

struct LoopScope;

/// Where something happens.
struct Site {
  clang::SourceLocation Loc;
  /// Loc, or the call that leads to it from code that has nodes.
  clang::SourceLocation TreeLoc;
  const Frame *Call = nullptr;
  /// Null in code that the host runs.
  const LoopScope *Loop = nullptr;
  llvm::SmallVector<Node *, 1> Nodes;
};

/// An annotated loop, as one caller reaches it.
struct LoopScope {
  const LoopInstance *Instance = nullptr;
  LoopRun *Run = nullptr;
  Site At;
  /// Who runs its body.
  Level Runs = Level::Team;
  /// The depth of the enclosing `spmd` block; 0 outside one.
  unsigned SpmdDepth = 0;
  /// The number of its own axes and those around it.
  unsigned Axes = 0;
  /// Estimated operations in an iteration.
  double Cost = 0;

  /// What one of its reducers names.
  struct Reduced {
    const clang::Expr *Syntax;
    ReducedObject *Model;
    /// Null unless that is one whole location.
    AbstractLocation *Where;
    /// An inner loop's: all that may receive the result.
    LocationSet Destinations = {};
  };
  std::vector<Reduced> Reducers;

  const LoopScope *outer() const { return At.Loop; }
  unsigned depth() const { return Run->Depth; }
};

struct AccessRecord {
  Access::Kind Mode = Access::Kind::Read;
  Address To;
  Site At;
  Condition When;
  unsigned Order = 0;
  unsigned LastOrder = 0;
  unsigned LastOrderInLoop = 0;
  bool IsWhole = false;
  /// It is what code that is not analysed could do.
  bool IsAssumed = false;
  /// The loop that counts on what it reads to stay the same.
  const LoopScope *Header = nullptr;
  /// The `[[weft::atomic]]` statement around it.
  const clang::Stmt *Atomic = nullptr;
  /// The assignment that it is a part of; none when a loop stores its result.
  const clang::Expr *Assignment = nullptr;
  bool IsReduction = false;
  /// It is a part of a statement that only adds to a number, in any order.
  bool IsAccumulation = false;
  /// A write: what decides its value, and the integer that it stores.
  Taint Inputs;
  Affine Stored;

  bool reads() const { return Mode == Access::Kind::Read; }
  bool writes() const { return Mode == Access::Kind::Write; }
};

/// Anything else that a rule or a pass must know of.
struct Event {
  enum class Kind {
    // These are observable.
    Atomic,
    Fence,
    Token,
    Print,
    /// Output other than by `printf`.
    Log,
    LibraryEffect,
    OpaqueCall,
    /// Inline assembly that names all the memory that it touches.
    Assembly,
    /// Other assembly, or an expression that the analysis does not know.
    OpaqueCode,
    /// Or a deallocation or a throw.
    Allocation,
    Collective,

    /// The end of the program, or the output on the way to it. Of all the
    /// threads that get there only one acts, so no leader need be chosen.
    Ending,
    /// An atomic with a memory order.
    Ordering,
    /// Any other call on the team.
    TeamCall,
    IndirectCall,
    Recursion,
    /// The same, of a function that holds annotated loops.
    GroupRecursion,
    LocalArray,
    /// Subject is declared, and is larger than a GPU thread's stack should be.
    HugeLocal,
    /// Subject is `thread_local`, and the name does not stand for a capture.
    ThreadLocal,
    /// One argument of a call writes Subject, and another uses it.
    ArgumentOrder,
    Scratch,
    /// A weft::Scratch that is no local variable.
    UnnamedScratch,
    InnerLoop,
    NestedKernel,
    /// A function with inner loops is entered, but no Call node stands for it.
    UnplannedCall,
    /// A constructor or destructor with side effects runs on every member.
    ReplicatedEffect,
    /// Subject is cast to Type, which may be larger.
    Downcast,
    VirtualUpcast,
    /// The same in the kernel's own text, on `this`.
    VirtualUpcastOfThis,
    /// Arithmetic on a pointer to Type leaves Subject, which is no element.
    LeavesObject,
    /// The address of Subject is stored where other code may find it.
    AddressStored,
    /// Subject, which is Outside, gets a Type that holds such an address.
    SlotFilled,
    /// A pointer is made from bytes that may have come from the host.
    AddressFromNumber,
  };
  Kind What = Kind::Atomic;
  Site At;
  const clang::FunctionDecl *Callee = nullptr;
  AbstractLocation *Subject = nullptr;
  clang::QualType Type;
  /// What decides that it happens and, for output, what is printed.
  Taint Inputs;

  bool isObservable() const { return What <= Kind::Collective; }
  bool prints() const { return What == Kind::Print || What == Kind::Log; }
  /// It orders, or may reach, any memory from outside the kernel.
  bool ordersMemory() const {
    return llvm::is_contained({Kind::Fence, Kind::Token, Kind::OpaqueCall,
                               Kind::OpaqueCode, Kind::Ordering},
                              What);
  }
};

/// A counted `for` with no attribute, in the kernel's own text or in a function
/// that this calls.
struct SerialLoop {
  AxisSyntax Axis;
  const Symbol *Counter = nullptr;
  /// The records from its first test to its last step.
  size_t FirstAccess = 0;
  size_t EndAccess = 0;
  size_t FirstEvent = 0;
  size_t EndEvent = 0;
  /// Estimated operations in an iteration.
  double Cost = 0;
};

/// A store of a value that holds addresses, into memory from outside.
struct AddressStore {
  AbstractLocation *Slot;
  clang::QualType Type;
  /// What a pointer points to, or the objects that any other value copies.
  LocationSet Values;
};

struct ComparedAddress {
  LocationSet Places;
  /// It may also be in a literal or a constant, which have no place.
  bool MayBeConstant = false;
  /// The last that any of those has.
  ConstantHome Home = ConstantHome::Literal;

  bool operator==(const ComparedAddress &Other) const {
    return MayBeConstant == Other.MayBeConstant &&
           std::ranges::is_permutation(Places, Other.Places);
  }
};

/// Two addresses that are compared or subtracted. Right has no place for a
/// conversion to an integer.
struct AddressComparison {
  ComparedAddress Left;
  ComparedAddress Right;
  Site At;
  /// It orders or subtracts them, so both lie in one array.
  bool IsWithinArray = false;
};

struct KernelFacts {
  AbstractHeap Heap;
  std::deque<Frame> Frames;
  /// Variables of the surrounding code; null stands for `*this`.
  llvm::DenseMap<const clang::ValueDecl *, AbstractObject *> Outside;
  /// The user's objects of the kernel's reducers, by number.
  llvm::DenseMap<size_t, AbstractLocation *> CustomReducers;
  /// The partial value behind each bit of Taint::Partials.
  llvm::SmallSetVector<const AbstractObject *, 4> TaintSources;
  /// What the runtime evaluates for the reducers of all loops.
  llvm::SetVector<const clang::Expr *> RuntimeCalls;
  /// Global constants that the kernel copies, and those that it reaches through
  /// a called function or another constant.
  llvm::DenseSet<const clang::ValueDecl *> CapturedConstants;
  llvm::DenseSet<const clang::ValueDecl *> ReachedConstants;
  /// The locations that each expression which names a field may stand for.
  llvm::DenseMap<const clang::FieldDecl *,
                 llvm::MapVector<const clang::Expr *, LocationSet>>
      Fields;
  /// What the kernel's own text declares, other than variables.
  llvm::SetVector<const clang::NamedDecl *> OtherDeclarations;
  /// The locals that each node names, even if it does not access them.
  llvm::SetVector<std::pair<Node *, Variable *>> Names;

  /// Holds the symbols and the loop runs.
  AccessTable Table;
  /// The first is the kernel's own.
  std::deque<LoopScope> Loops;
  /// In program order. Reads of a called function's own variables are left out,
  /// unless those change.
  std::vector<AccessRecord> Accesses;
  std::vector<Event> Events;
  std::vector<AddressComparison> Comparisons;
  std::vector<AddressStore> AddressStores;
  /// What those stores may make a slot with another name lead to. Nothing
  /// proves that the kernel ever reaches it that way.
  LocationSet AliasedTargets;
  llvm::DenseMap<std::pair<const Frame *, const clang::Stmt *>, SerialLoop>
      SerialLoops;
  /// The expressions in the kernel's own text that yield each parameter.
  llvm::DenseMap<const Symbol *, llvm::SmallVector<const clang::Expr *, 2>>
      Spellings;
  /// Where, outside the kernel, each loaded integer comes from.
  llvm::DenseMap<const Symbol *, Address> Loads;
  /// The size of the call tree, with every call expanded.
  double Calls = 0;

  /// A variable of the surrounding code, a member of `*this`, or `*this` itself
  /// for null. Null if the kernel never reaches it.
  AbstractLocation *outsideLocation(const clang::ValueDecl *D) const;
  /// True if a variable of the kernel's own body may change after its start.
  bool isReassigned(const clang::VarDecl *Local) const;
  bool comparesAddressIn(const AbstractLocation &Block) const;
  /// True if \p Loop, or code within it, orders memory.
  bool synchronizes(const LoopScope &Loop) const {
    return Synchronizing.contains(&Loop);
  }
  llvm::DenseSet<const LoopScope *> Synchronizing;
};

} // namespace weft

#endif
