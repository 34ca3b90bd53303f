//===- Deferral.h - Numbers that may stay on the device -------------------===//
//
// Such a number is a local variable of the runtime's type `Deferred`.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_MODEL_DEFERRAL_H
#define WEFT_MODEL_DEFERRAL_H

#include "Support/Span.h"
#include <map>
#include <set>
#include <string>

namespace weft {

struct Loop;

struct Deferral {
  struct Edit {
    std::string Before = {};
    std::string After = {};
    /// Empty if the text itself stays.
    std::string Instead = {};

    bool operator==(const Edit &) const = default;
  };
  /// Of host code.
  std::map<Span, Edit> Edits;

  /// What a kernel does with such a variable, which it reduces or captures.
  enum class Use { None, Awaited, OnDevice };
  /// By the kernel's loop and the variable's name.
  std::map<std::pair<const Loop *, std::string>, Use> Uses;
  /// Why a kernel waits for a total that leads to another kernel.
  std::map<const Loop *, std::set<std::string>> Remarks;

  Use useOf(const Loop &Root, const std::string &Name) const {
    const auto Found = Uses.find({&Root, Name});
    return Found == Uses.end() ? Use::None : Found->second;
  }
  bool isOnDevice(const Loop &Root, const std::string &Name) const {
    return useOf(Root, Name) == Use::OnDevice;
  }
};

} // namespace weft

#endif
