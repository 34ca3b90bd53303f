//===- Checks.h - What a checked program watches --------------------------===//

#ifndef WEFT_MODEL_CHECKS_H
#define WEFT_MODEL_CHECKS_H

#include "Support/Span.h"
#include <map>
#include <string>
#include <vector>

namespace weft {

/// Of two probes around the same text, the earlier kind is the outer.
enum class ProbeKind {
  /// What is indexed; with `&` before it, the index may be one past the end.
  Index,
  Address,
  /// The pointer that an atomic function takes.
  AtomicLoad,
  AtomicUpdate,
  /// A weft::Order, and any other expression after which others' writes show.
  Order,
  Acquire,
  /// An lvalue.
  Update,
  Store,
  Read,
};

struct Probe {
  /// What a report calls the object.
  std::string Name;
  bool IsAtomic = false;
};

struct CheckedReducer {
  std::string Object;
  /// The body takes a reference to it, which cannot be told from another name.
  bool IsLent = false;
};

struct CheckedLoop {
  std::string Kind;
  bool IsKernel = false;
  Span Body;
  /// None for a block or a range-for.
  std::vector<std::string> Counters;
  /// A range-for's variable, if it is a copy.
  std::string Element;
  std::vector<CheckedReducer> Reducers;
};

/// All instantiations of a template share one entry.
struct Checks {
  std::map<std::pair<Span, ProbeKind>, Probe> Probes;
  /// By the whole annotated statement.
  std::map<Span, CheckedLoop> Loops;
  /// The uninitialised arrays of each declaration.
  std::map<Span, std::vector<std::string>> Scratch;
  bool ReplacesOperatorNew = false;
};

} // namespace weft

#endif
