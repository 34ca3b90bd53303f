//===- Elements.h - Elements that the runtime loads in its own way --------===//
//
// A call encloses each mention, so it does not matter whether the array is a
// pointer, a container or behind an accessor:
//
//   weft_elements.held(0, u[k]) += alpha * weft_elements.load(p[k]);
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_MODEL_ELEMENTS_H
#define WEFT_MODEL_ELEMENTS_H

#include "Support/Span.h"
#include <map>
#include <set>
#include <string>
#include <vector>

namespace weft {

/// The slice of some code that computes an element's address. It has no effect,
/// and gives the same address wherever in that code it stands.
struct AddressSlice {
  std::vector<Span> Declarations;
  Span Element;

  bool operator==(const AddressSlice &) const = default;
};

/// It is fetched before the body runs, which finds it in a register.
struct HeldElement {
  /// Of its array.
  std::string Name;
  AddressSlice Address;
  std::set<Span> Mentions;
  /// An operand of a tile: a bit for each axis along which it stays the same,
  /// and whether the next step's is adjacent to it.
  unsigned SharedAlong = 0;
  bool RunsAlongSteps = false;

  bool operator==(const HeldElement &) const = default;
};

/// From an array that the kernel does not write.
struct ReadOnlyLoad {
  std::string Name;
  /// See Access::Anchor.
  Location Anchor;
};

struct KernelElements {
  std::map<Span, ReadOnlyLoad> ReadOnly;
  std::vector<HeldElement> Held;

  bool empty() const { return ReadOnly.empty() && Held.empty(); }
};

} // namespace weft

#endif
