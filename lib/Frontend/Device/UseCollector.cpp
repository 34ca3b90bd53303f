//===- UseCollector.cpp - The uses that a launch declares -----------------===//

#include "Frontend/Device/UseCollector.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Analysis/UsePaths.h"

using namespace clang;

namespace weft {
namespace {

using Depth = UserTypes::Depth;
using State = UsePath::State;

class UseCollector {
public:
  UseCollector(const CaptureUses &Known, const AbstractLocation &Capture,
               UseMap &Uses, UserTypes *Types)
      : Known(Known), Capture(Capture), Uses(Uses), Types(Types) {}

  /// Returns whether the runtime must know the way to \p From.
  bool collect(const AbstractLocation &From, const UsePath &Path) {
    bool IsNeeded = false;
    if (const Use *Own = Known.of(From))
      IsNeeded = addOwn(From, Path, *Own);
    if (From.FoldsInto && Path.How != State::Closed) {
      addRepeat(From, Path);
      IsNeeded = true;
    }
    if (Types && From.DeclaredBase)
      Types->nameDerived(From.DeclaredBase);
    for (const AbstractLocation *Part : From.Children)
      if (Known.hasUsesWithin(*Part) && !Part->Type->isFunctionType())
        IsNeeded |= collectPart(*Part, Path);
    return IsNeeded;
  }

private:
  bool collectPart(const AbstractLocation &Part, const UsePath &Outer) {
    const UsePath Path = Outer.to(Part);
    if (Path.How == State::Hidden)
      return false;
    if (Part.How <= Step::Element) {
      const bool IsNeeded = collect(Part, Path);
      if (IsNeeded && Path.How != State::Closed)
        reflect(Part.Parent->Type, Depth::Own);
      return IsNeeded;
    }
    if (Path.How == State::Closed) {
      addAllBehind(Part, Outer);
    } else {
      Uses[Path.Text].IsMany |=
          Part.IsExceeded || !isPointer(*Part.Parent, Outer);
      const QualType Holder =
          (Outer.Obstacle ? Outer.Obstacle : Part.Parent)->Type;
      Uses[Path.Text].LeavesView |=
          Part.IsWalked && (isStdClass(Holder, "span") ||
                            isStdClass(Holder, "basic_string_view"));
      collect(Part, Path);
    }
    return true;
  }

  static bool isPointer(const AbstractLocation &Slot, const UsePath &Path) {
    return Slot.Type->isPointerType() && Path.How != State::InHandle;
  }

  bool addOwn(const AbstractLocation &From, const UsePath &Path, Use Own) {
    const bool IsExact = Path.How == State::Exact;
    // Only its own pointer leads out of a library's handle.
    Own.IsDeep &= Path.How != State::Closed;
    Own.IsDowncast &= IsExact;
    Own.ChangesCapture = Own.Writes && From.block() == Capture.block();
    Uses[Path.Text].add(Own);
    const bool MovesAddresses = (Own.Reads || Own.Writes) &&
                                Path.How != State::Closed &&
                                holdsAddress(From.Type);
    if (MovesAddresses)
      reflect(From.Type, Own.IsDeep ? Depth::Reachable : Depth::Members);
    return MovesAddresses || Own.Writes || Own.IsDowncast ||
           Own.ExcludesConstants;
  }

  void addRepeat(const AbstractLocation &Slot, const UsePath &Path) {
    const AbstractLocation &Summary = *Slot.FoldsInto;
    const Use *Own = Known.of(Summary);
    Use &Added = Uses[extendPath(Path.Text, "*")];
    Added.IsMany |=
        Summary.IsExceeded || (Own && Own->IsMany) || !isPointer(Slot, Path);
    if (Summary.isWithin(&Capture))
      Added.Repeats = true;
    else
      Added.Reads = Added.Writes = Added.IsDeep = true;
  }

  bool isWritten(const AbstractLocation &Where) const {
    return (Known.of(Where) && Known.of(Where)->Writes) ||
           llvm::any_of(Where.Children, [&](const AbstractLocation *Part) {
             return isWritten(*Part);
           });
  }

  /// \p Anything stands for all that its parent, at \p Path, leads to.
  void addAllBehind(const AbstractLocation &Anything, const UsePath &Path) {
    const QualType Holder = Anything.Parent->Type;
    const bool Writes = isWritten(Anything);
    reflect(Holder, Depth::Reachable);
    Uses[Path.Text].add({.Reads = true, .IsDeep = true});
    forEachSlot(Holder, Path.Text, [&](const std::string &Slot, QualType Type) {
      const bool IsDeep = holdsAddress(Type);
      Uses[Slot].add({.Reads = true,
                      .Writes = Writes && (IsDeep || !Type.isConstQualified() ||
                                           hasMutableMember(Type)),
                      .IsDeep = IsDeep,
                      .IsMany = true});
    });
  }

  void reflect(QualType Type, Depth How) {
    if (Types)
      Types->makeReflectable(Type, How);
  }

  const CaptureUses &Known;
  const AbstractLocation &Capture;
  UseMap &Uses;
  UserTypes *Types;
};

} // namespace

void collectUses(const CaptureUses &Known, const AbstractLocation *Capture,
                 UseMap &Uses, UserTypes *Types) {
  UseMap Own = {{"", {}}};
  if (Capture)
    UseCollector(Known, *Capture->referent(), Own, Types)
        .collect(*Capture->referent(), {});
  mergeUses(Uses, Own);
}

} // namespace weft
