//===- Loop.h - Annotated loops and kernels -------------------------------===//

#ifndef WEFT_MODEL_LOOP_H
#define WEFT_MODEL_LOOP_H

#include "Model/Capture.h"
#include "Model/Code.h"
#include "Model/Schedule.h"
#include "llvm/ADT/StringRef.h"
#include <set>

namespace weft {

enum class LoopKind { Parallel, Teams, Single, Threads, Lanes, Spmd };

llvm::StringRef nameOf(LoopKind Kind);

inline bool isKernel(LoopKind Kind) { return Kind <= LoopKind::Single; }

/// With the counter on the left.
enum class Compare { Less, LessEqual, Greater, GreaterEqual, NotEqual };

/// The operator, such as "<=".
const char *spellingOf(Compare Test);
/// The runtime's name for it, such as "less_equal".
const char *nameOf(Compare Test);

/// One loop of a nest.
struct Axis {
  /// The counter's name; made up for a range-for.
  std::string Counter;
  /// The counter's declaration; for a range-for, the element's.
  Span Declaration;
  Compare Test = Compare::Less;
  Span Bound;
  /// None for a step of one.
  Span Step;
  bool Subtracts = false;
  /// A range-for's range, and its made-up name.
  Span Range;
  std::string RangeName;

  // Set by lowering.
  /// It counts down by one, but is run from its last value to its first.
  bool RunsUpwards = false;

  bool stepsByOne() const { return RunsUpwards || (!Step && !Subtracts); }
};

enum class ReducerOp {
  Sum,
  Prod,
  Min,
  Max,
  LogicalAnd,
  LogicalOr,
  BitAnd,
  BitOr,
  BitXor,
  Custom,
};

/// The attribute's name, such as "land".
llvm::StringRef nameOf(ReducerOp Op);

/// The runtime's descriptor; see docs/internals/runtime-interface.md.
enum class ReducerForm { Value, Exact, Location, Scan, Bins, Copies };

/// How partial results are joined: in any order, or in loop order with the
/// later one on the right or, if reversed, on the left.
enum class JoinOrder { Any, Forward, Reversed };

/// One object that a reducer names.
struct ReducedObject {
  Span Text;
  Location Loc;
  /// An Array element: the array and the indices.
  Span Array;
  std::vector<Span> Indices;
  /// Its uses in the body that must be replaced by Parameter.
  std::set<Span> Mentions;
  /// The name of its private value in the body.
  std::string Parameter;
  Variable *Partial = nullptr;
  /// Inner loops: what receives the result.
  VariableSet Destinations;
  /// The same object in the reducer of the enclosing loop.
  const ReducedObject *Outer = nullptr;
  /// A GPU kernel's scan: no code can read the total.
  bool IsDiscarded = false;

  // Set by lowering.
  /// The destination is shared, so only the leader stores the result.
  bool IsStoredByLeader = false;
};

struct Reducer {
  ReducerOp Op = ReducerOp::Sum;
  ReducerForm Form = ReducerForm::Value;
  JoinOrder Order = JoinOrder::Any;
  Location Loc;
  /// The value, then its locations.
  std::vector<ReducedObject> Objects;
  /// The user's reducer object, and what its methods reach.
  Span Custom;
  UseMap CustomUses;
  bool SkipsNan = false;
  bool KeepsLastTie = false;
  /// The assignments that take a new extreme.
  std::set<Span> Hits;
  /// A custom scan whose updates are written out, and so read its value.
  bool ReadsItself = false;
  /// The reducer of the enclosing loop that names the same objects.
  const Reducer *Outer = nullptr;

  bool isPerElement() const {
    return Form == ReducerForm::Bins || Form == ReducerForm::Copies;
  }
};

/// The part of a scan's body that computes its terms.
struct ScanSlice {
  /// The nodes that the term needs whole, and those it needs a part of.
  std::set<const Node *> Whole;
  std::set<const Node *> Partly;
  /// Stores that the term depends on. It runs them, and the body does not.
  std::set<const Node *> Moved;
};

/// What a loop's body holds; see `LoopTraits` in the runtime.
struct LoopTraits {
  /// Why the body cannot stand in a SIMD loop; empty if it can.
  std::string NotSimdBecause;
  /// It can only if the launch finds that the arrays do not overlap.
  bool SimdNeedsSeparateArrays = false;
  /// Estimated operations in an iteration; none if there is no bound.
  std::optional<unsigned> Cost = 0;
  bool Prints = false;
  bool Logs = false;
  bool MayEnd = false;
  bool Recurses = false;
  bool TakesTokens = false;
  /// It orders memory, so its accesses must stay where they are.
  bool Synchronizes = false;
  bool HasThreads = false;
  bool HasLanes = false;
  bool HasSpmd = false;
  bool HasScratch = false;
  bool ScanIsConditional = false;
  bool OutermostIsAdjacent = false;
  bool CrossesRows = false;
  unsigned RegisterRows = 0;
};

/// The variable that stands for `__func__`, or its like, in a moved body.
inline std::string standInFor(llvm::StringRef FunctionName) {
  return "weft_" + FunctionName.trim('_').lower();
}

struct Loop {
  LoopKind Kind = LoopKind::Parallel;
  Location Loc;
  /// From the attributes to the end of the body.
  Span Text;
  std::vector<Axis> Axes;
  std::vector<Reducer> Reducers;
  bool IsDynamic = false;
  Span Chunk;
  /// A `continue` in the body ends an iteration.
  bool HasContinue = false;
  /// `__func__` and its like, where the body uses them and no loop around it
  /// does.
  std::set<std::string> FunctionNames;
  /// The greatest trip count that is a constant; 0 if none is.
  std::uint64_t ConstantTrips = 0;
  /// The Annotated node.
  Node *Tree = nullptr;
  LoopTraits Traits;

  // Set by lowering.
  ScanSlice Slice;
  /// The body writes what the header reads, so a barrier separates them.
  bool WaitsAfterHeader = false;

  Node &body() const { return *Tree->Children.back(); }
  bool hasScan() const;
};

/// An expression in a kernel that the host can evaluate before the launch.
struct HostExpression {
  /// The kernel's own constants that it needs: a type and a declarator each.
  std::vector<std::pair<Span, Span>> Declarations;
  std::vector<Span> Values;
};

struct ScratchArray {
  Location Loc;
  unsigned Line = 0;
  std::string Name;
  const Node *Region = nullptr;
  std::uint64_t ElementBytes = 0;
  std::uint64_t Alignment = 1;
  HostExpression Extents;
};

/// A guess at an inner loop's trip count.
struct TripEstimate {
  const Loop *Inner = nullptr;
  /// Triples of first value, bound and step. The estimate is the product of
  /// their trip counts.
  HostExpression Bounds;
  /// If set, the estimate is this array's size divided by the kernel's trip
  /// count, as for the rows of a sparse matrix.
  Span Array;
};

/// Two arrays that a scan needs to be apart, which the launch checks.
struct ScanCheck {
  struct Side {
    std::string Name;
    std::string Source;
    /// Set if the loop reaches the elements at its counter plus this.
    std::optional<std::int64_t> Offset = {};
    /// Set if only the element at the scan's first value plus Offset counts.
    Span Running = {};
    /// IsEstimate: host code for a pointer's subscripts; empty if unknown.
    std::string Subscripts = {};

    auto operator<=>(const Side &) const = default;
  };
  Side Stored;
  Side Read;
  /// They may overlap, but not start at the same element.
  bool OnlyIfSame = false;
  /// The launch knows only bounds for the elements, if that.
  bool IsEstimate = false;
  /// Those are unknown or costly, so it compares the allocations first.
  bool AsksAllocations = false;
  /// One thread can run the loop as it is written.
  bool MayRunInOrder = false;
  /// Host code for a condition under which no check is needed.
  std::string Unless = {};

  auto operator<=>(const ScanCheck &) const = default;
};

struct Kernel {
  Loop *Root = nullptr;
  std::unique_ptr<Node> Tree;
  std::string Name;
  std::string FileName;
  unsigned Line = 0;
  Span Queue;
  Span TeamSize;
  Span Lanes;
  bool IsHost = false;
  bool IsDeviceLegal = true;
  /// It runs on a GPU, where its exception would end the program.
  bool ThrowsOnGpu = false;
  /// With two memories: it may subscript a raw pointer to objects that hold
  /// addresses.
  bool SubscriptsTable = false;
  /// A CPU's loop inlines all that it calls, which takes time exponential in
  /// the depth of a call tree that branches.
  May IsTooLargeToInline;
  Key Identity;
  Environment Captured;
  KernelElements Elements;
  /// By position in Program::Globals.
  std::map<size_t, UseMap> Globals;
  std::vector<ScratchArray> Scratch;
  std::vector<TripEstimate> Trips;
  /// One for each instantiation.
  std::deque<AccessTable> Tables;
  Schedule Plan;
  /// What became of its inner loops, in words.
  std::vector<std::string> Remarks;

  // Set by lowering.
  MemoryNeeds Memory;
  std::set<ScanCheck> ScanChecks;
};

} // namespace weft

#endif
