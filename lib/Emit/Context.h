//===- Context.h - What the emitters share --------------------------------===//

#ifndef WEFT_EMIT_CONTEXT_H
#define WEFT_EMIT_CONTEXT_H

#include "Emit/Composer.h"

namespace weft {

struct Context {
  const Program &P;
  Composer Out{P};
  /// The scans whose term, rather than body, is being written.
  std::set<const Loop *> Terms = {};

  /// A name for a local struct. In a header it includes a hash that identifies
  /// the main file, as other files may translate the same header differently.
  std::string structName(llvm::StringRef Kind, size_t Number, Span Where) const;
};

/// "weft_rt::TeamGroup" or "weft_rt::ThreadGroup".
std::string groupOf(Level Runs);
/// "weft_rt::Level::team" or "weft_rt::Level::thread".
std::string spell(Level Runs);
std::string spell(const Key &Identity);

/// `weft_type_x` for the kind "type" and a variable `x`, and `weft_mtype_x` for
/// a member that is captured by itself.
std::string derivedName(llvm::StringRef Kind, llvm::StringRef Name);

/// The runtime's stand-in for the capture in the body, or null.
const char *proxyOf(const Capture &Each);

/// The alias for the type of the lvalue \p Name in an outlined body.
inline std::string typeAliasOf(const std::string &Name) {
  return derivedName("type", Name);
}

/// The alias for the proxy that stands for \p Name. A member of the local
/// struct cannot spell it out: nvcc replaces an alias in a template argument by
/// its text, which may name `this`.
inline std::string proxyAliasOf(const std::string &Name) {
  return derivedName("proxy", Name);
}

/// Write the type aliases for the captures before the struct, and the
/// declarations that start its body.
void writeEnvironmentAliases(
    Composer &Out, const Environment &Outside,
    llvm::function_ref<bool(const Capture &)> IsDeferred = nullptr);
void writeEnvironmentPrologue(Composer &Out, const Environment &Outside);

/// Encloses the struct for each pack; see weft/detail/generated/packs.hpp. \p
/// Prefix precedes the call of any lambda that this takes. \p Aliases name the
/// parameters' types.
void openPackScopes(Composer &Out, const Environment &Outside,
                    std::vector<std::string> Aliases, llvm::StringRef Prefix);
void closePackScopes(Composer &Out, const Environment &Outside);

/// The capture's type as a parameter; for a pack, the pattern to expand.
std::string referenceTypeOf(const Capture &C);

} // namespace weft

#endif
