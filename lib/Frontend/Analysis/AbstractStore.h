//===- AbstractStore.h - Loads and stores on abstract memory --------------===//
//
// Two layers answer a load. A slot that keeps its first value gives that value
// exactly, subscripts included. Any other gives its points-to set.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_ANALYSIS_ABSTRACTSTORE_H
#define WEFT_FRONTEND_ANALYSIS_ABSTRACTSTORE_H

#include "Frontend/Analysis/Integers.h"
#include "Frontend/Analysis/Recorder.h"

namespace weft {

class AbstractStore {
public:
  AbstractStore(const clang::ASTContext &AST, KernelFacts &Facts, Recorder &Log,
                Integers &Numbers)
      : AST(AST), Facts(Facts), Heap(Facts.Heap), Log(Log), Numbers(Numbers) {}

  void clear() {
    Contents.clear();
    Updates.clear();
  }

  /// The running call's object for \p Key.
  AbstractObject &local(const void *Key, clang::QualType Type,
                        const clang::ValueDecl *D = nullptr);
  AbstractLocation *outside(const clang::ValueDecl *D, clang::QualType Type);
  /// Whatever code that is not analysed may have an address of.
  Address unknownMemory();
  /// A literal or a constant, which may hold the address of another.
  Address constant(bool HoldsAddress,
                   ConstantHome Home = ConstantHome::Literal);
  /// Any value of \p Type.
  AbstractValue unknownValue(clang::QualType Type);

  // Address arithmetic.
  AbstractValue member(AbstractValue Wholes, const clang::FieldDecl *Field);
  AbstractValue firstElement(AbstractValue Arrays);
  /// \p StaysInRow: the operand is an array, not a pointer into one.
  AbstractValue offset(AbstractValue Pointers, const Affine &By,
                       clang::QualType Pointee, clang::SourceLocation Loc,
                       bool StaysInRow = false);
  /// What the pointers, references or handles in \p Slots refer to.
  AbstractValue dereference(const AbstractValue &Slots, Step How);
  /// The Outside address of which \p Slot surely holds the value.
  std::optional<Address> originOf(const AbstractValue &Slot);

  AbstractValue load(const AbstractValue &From, clang::QualType Type,
                     clang::SourceLocation Loc);
  void initialize(AbstractLocation *Into, clang::QualType Type,
                  const AbstractValue &Value);
  /// The first value of a local integer, and a new one in its place.
  Affine integerIn(AbstractLocation *Slot) {
    return loadInteger({Slot}, Slot->Type);
  }
  void replaceInteger(AbstractLocation *Slot, const Affine &Value) {
    Contents[Slot] = {{Slot->Type, Value, false}};
  }
  /// After `memcpy`: the addresses that \p From holds may be in \p Into.
  void copyAddresses(const AbstractValue &Into, const AbstractValue &From,
                     clang::SourceLocation Loc);
  /// Makes the handle in \p Slot refer to \p Elements.
  void bind(AbstractLocation *Slot, const AbstractValue &Elements);
  void assign(const AbstractValue &Into, clang::QualType Type,
              const AbstractValue &Value, clang::SourceLocation Loc);

  /// A null \p Type stands for some part of the object.
  void read(const AbstractValue &From, clang::SourceLocation Loc,
            clang::QualType Type = {});
  void write(const AbstractValue &Into, clang::SourceLocation Loc,
             clang::QualType Type = {}, const Affine &Stored = {});
  /// What code that is not analysed may do: read, and perhaps write.
  void assume(const AbstractValue &Addresses, bool MayWrite,
              clang::SourceLocation Loc);
  /// The same for all that can be reached through them.
  void assumeReachable(const AbstractValue &Addresses, bool MayWrite,
                       clang::SourceLocation Loc);
  void escape(const AbstractValue &Addresses, clang::SourceLocation Loc);
  /// The addresses are stored where other code may find them.
  void publish(const AbstractValue &Addresses, clang::SourceLocation Loc);
  /// The kernel may use more than the one object at each address.
  void exceed(const AbstractValue &Addresses) const;

  void compare(const AbstractValue &Left, const AbstractValue &Right,
               clang::SourceLocation Loc, bool IsWithinArray = false);
  /// After `memcmp`: the addresses that these objects hold are compared.
  void compareBytes(const AbstractValue &Left, const AbstractValue &Right,
                    std::optional<std::int64_t> Bytes,
                    clang::SourceLocation Loc);
  /// The addresses in \p Value, of \p Type, become numbers.
  void expose(const AbstractValue &Value, clang::QualType Type,
              clang::SourceLocation Loc);

  /// The counter that a loop's own step is changing.
  const AbstractLocation *Stepped = nullptr;

private:
  /// The first value of a slot, or of a base class in it.
  struct Initial {
    clang::QualType Type;
    AbstractValue Value;
    bool IsCopy;
  };
  /// Either, or neither, of a local slot's value and an Outside slot.
  struct Known {
    const Initial *Stored = nullptr;
    std::optional<Address> Outside = {};
  };

  Known lookUp(Address Slot);
  const Initial *initialOf(const AbstractLocation *Slot,
                           const clang::FieldDecl *Wanted) const;
  void remember(AbstractLocation *Slot, Initial First);
  void addEdges(AbstractLocation *Into, clang::QualType Type,
                const AbstractValue &Value);
  void elideCopy(AbstractLocation *Into, AbstractLocation *Source);
  /// \p Addresses, and the objects that those may have been built in.
  static AbstractValue withHomes(AbstractValue Addresses);
  void escapeHeld(const AbstractValue &Holders, clang::SourceLocation Loc);
  /// Follows a store of \p Value, of \p Type, into memory that others see.
  void publishHeld(AbstractLocation *Slot, clang::QualType Type,
                   const AbstractValue &Value, clang::SourceLocation Loc);
  Address initialTarget(const Address &Slot, Step How);
  Affine loadInteger(const Address &From, clang::QualType Type);
  AccessRecord *access(Access::Kind Mode, Address To, clang::QualType Type,
                       clang::SourceLocation Loc);
  void taint(AbstractLocation *Target, const Taint &Inputs);

  const clang::ASTContext &AST;
  KernelFacts &Facts;
  AbstractHeap &Heap;
  Recorder &Log;
  Integers &Numbers;
  AbstractLocation *Unknown = nullptr;
  std::map<std::pair<bool, ConstantHome>, AbstractLocation *> Constants;
  llvm::DenseMap<const AbstractLocation *, std::vector<Initial>> Contents;

  /// How far the log has been searched for a write to a scan's variable.
  struct UpdateSearch {
    Recorder::Mark End;
    bool Found;
  };
  llvm::DenseMap<const AbstractLocation *, UpdateSearch> Updates;
};

} // namespace weft

#endif
