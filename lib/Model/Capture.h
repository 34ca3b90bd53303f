//===- Capture.h - What moved code takes from its surroundings ------------===//
//
// A kernel's body, and on a GPU a lambda that it calls, move into a local
// struct, where the enclosing function's variables are out of reach.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_MODEL_CAPTURE_H
#define WEFT_MODEL_CAPTURE_H

#include "Model/Access.h"
#include "Model/Fact.h"
#include "Model/Use.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace weft {

enum class AccessMode { Read, Write, Update };

/// One place where a kernel's text names an array, which decides whether a
/// proxy can stand there.
struct Mention {
  enum class Shape {
    /// `size()` or `extent(0)`.
    Size,
    /// Any other question about its shape.
    Layout,
    Element,
    /// Passed on, aliased, or in code that no instantiation runs.
    Other,
  };
  Shape What = Shape::Other;
  /// What an edit would enclose: a named array, or else the whole expression
  /// that yields the element. None in a macro or a pack expansion.
  Span Text;
  /// See Access::Anchor.
  Location Anchor;
  /// A value would do in the element's place.
  bool IsLoadedAtOnce = false;
  /// The element is a record, several parts of which may be loaded through it.
  bool IsKeptAsRecord = false;
  /// The index that a serial loop steps, if that loop's loads cannot overlap.
  Span PrefetchIndex;
};

/// What a capture is in one instantiation.
struct Binding {
  const AccessTable *Table = nullptr;

  /// The accesses to the captured bytes and, for an array, to its elements.
  std::vector<const Access *> ToObject;
  std::vector<const Access *> ToElements;
  std::uint64_t ElementBytes = 0;
};

enum class Passing { Value, InMemory, Unused, Staged, Indexed };

struct Capture {
  /// Its name in the moved code.
  std::string Name;
  /// How the surrounding code names it.
  std::string Source;
  Location Loc;
  bool IsPack = false;
  /// False if only a discarded `if constexpr` branch names it.
  bool IsUsed = false;
  /// It is more than a scalar or an Array.
  May IsAggregate;
  /// It holds a pointer, a reference or a handle.
  May HoldsAddress;
  /// The kernel could tell a copy from it, by its address.
  May HasIdentity;
  /// It is a `std::vector` or `std::span`, whose pointers give its size.
  May IsContainer;
  /// Closures: a reference, not a copy.
  bool ByReference = false;
  /// Closures: the initialiser of an init-capture.
  Span Init;
  UseMap Uses;

  /// An array of rank 1, with plain elements.
  Must IsLinear;
  /// An Array whose elements are numbers.
  Must IsArrayOfNumbers;
  /// The same, of plain classes that fit in a few registers.
  Must IsArrayOfRecords;
  Must KnowsItsSize;
  std::vector<Mention> Mentions;
  /// One for each instantiation.
  std::vector<Binding> Bindings;

  /// For an array that the body reaches through an accessor or a second name:
  /// the capture that holds it, and its path in that one's uses.
  struct Origin {
    std::string Holder;
    std::string Path;
    /// As a user would write it.
    std::string Name;
  };
  std::optional<Origin> Wrapped;

  // Set by lowering.
  Passing How = Passing::Value;
  /// Value: the launch must find that the kernel does not write the original.
  bool IsWatched = false;
  /// InMemory: a copy would do if the launch finds the same.
  bool IsLoadedOnce = false;
  AccessMode StagedMode = AccessMode::Read;
  /// What its subscripts add to the counter.
  std::int64_t StagedShift = 0;
  std::string NotStagedBecause;
  /// Indexed: the mentions whose element is loaded whole, and the indices along
  /// which later elements are asked for early.
  std::set<Span> Copied;
  std::set<Span> Prefetched;

  bool hasProxy() const { return How >= Passing::Staged; }

  bool isWritten() const { return anyUse(Uses, &Use::Writes); }
  /// True if the kernel writes the captured bytes themselves.
  bool isChanged() const { return anyUse(Uses, &Use::ChangesCapture); }

  bool isDowncast() const {
    const auto Whole = Uses.find("");
    return Whole != Uses.end() && Whole->second.IsDowncast;
  }
};

/// A compile-time constant of the enclosing function, which is declared again.
struct LocalConstant {
  std::string Name;
  bool IsScalar = true;
};

/// The name of the capture that holds `*this`, and of the pointer to it.
inline constexpr const char *SelfName = "weft_self";
inline constexpr const char *ThisName = "weft_this";

struct Environment {
  std::vector<Capture> Captures;
  std::vector<LocalConstant> Constants;
  /// Data members that macros name, which get a reference of their own.
  std::set<std::string> MemberAliases;
  /// Outside variables x of which the code asks `decltype(x)`.
  std::set<std::string> TypeQueries;

  Capture *find(const std::string &Name) {
    for (Capture &C : Captures)
      if (C.Name == Name)
        return &C;
    return nullptr;
  }

  /// An identifier like \p Wanted that no capture has.
  std::string freshName(std::string Wanted) {
    std::ranges::replace_if(
        Wanted, [](char C) { return !llvm::isAlnum(C); }, '_');
    while (find(Wanted))
      Wanted += 'x';
    return Wanted;
  }
};

/// What tells a kernel or type from all others, in terms that nvcc can name.
struct Key {
  unsigned Tag = 0;
  struct Argument {
    std::string Spelling;
    bool IsValue = false;
    bool IsPack = false;
  };
  std::vector<Argument> Arguments;
};

/// A lambda in host code that a kernel calls or holds.
struct Closure {
  Location Loc;
  Span Text;
  Span Introducer;
  Span Body;
  Environment Captured;
  Key Identity;
  /// False if it only needs a key.
  bool RunsInKernel = false;
  bool IsInFunction = true;
  bool IsInMacroArgument = false;
  bool IsConstexpr = false;
};

/// Members that are added at the end of a user's class.
struct ClassAddition {
  /// Just before the closing brace.
  Span Where;
  std::optional<Key> Identity;
  /// The template parameter that names the class which derives from this one.
  std::string Derived;

  struct Member {
    std::string Name;
    bool IsReference = false;
  };
  struct Base {
    std::string Type;
    bool IsPack = false;
    bool NeedsTypename = false;
  };
  /// The private members that a launch names, through a getter.
  std::set<std::string> Exposed;
  bool ListsMembers = false;
  std::vector<Base> Bases;
  std::vector<Member> Members;
};

/// The device copy of a constant that is initialised at run time.
struct DeviceShadow {
  std::string Name;
  std::string Variable;
  std::uint64_t Bytes = 0;
  std::uint64_t Alignment = 1;
  /// Another file initialises it.
  bool IsExtern = false;
};

/// A global that called functions reach through its device address.
struct DeviceGlobal {
  /// How the end of the file names it.
  std::string Variable;
  std::string DisplayName;
  /// The same in every file that names this variable.
  std::uint64_t Hash = 0;
};

} // namespace weft

#endif
