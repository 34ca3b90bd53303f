//===- Source.h - The user's files, and small rewrites of them ------------===//

#ifndef WEFT_MODEL_SOURCE_H
#define WEFT_MODEL_SOURCE_H

#include "Support/Span.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace weft {

/// From Offset on, the text belongs to this line of this file.
struct LineMark {
  unsigned Offset = 0;
  unsigned Line = 1;
  std::string Name;
};

/// One inclusion of a file.
struct SourceFile {
  llvm::StringRef Text;
  Location Start;
  /// The text is not that of the file on disk.
  bool IsReplaced = false;
  /// The start of the file, then the user's own `#line` directives.
  std::vector<LineMark> Marks;
  /// The directive that brought it in; none for the main file and `-include`.
  Span IncludedBy;
  /// Its `#pragma once`, and the directives that this pragma made no-ops. They
  /// must go if the file is copied into the output.
  std::vector<Span> OnceOnlyDirectives;
  /// The header names in it that would mean another file in the output, each
  /// with its replacement.
  std::vector<std::pair<Span, std::string>> RelativeIncludes;
};

enum class RewriteKind {
  /// Remove an attribute.
  Erase,
  /// Use the name in Text instead.
  Rename,
  /// Mark a function that a kernel calls as `__host__ __device__`.
  DeviceMarker,
  /// Mark such a function template as having host-only instantiations too.
  HostOnlyInstantiations,
  /// `table` becomes `constant<table>()`, a device copy of a `constexpr`
  /// variable whose address a kernel needs.
  Constant,
  /// The same for a static local, with the text as a second argument.
  LocalConstant,
  /// `row` becomes `WEFT_REFERENT(row)`, for a constant reference into a table
  /// that is on the device.
  Referent,
  /// Add `constexpr` to the declaration of a `const` table.
  MakeConstexpr,
  /// Give a table that a constant points to a definition on the device.
  AlsoOnDevice,
  /// Read a constant that is initialised at run time from its device shadow,
  /// which Text names.
  Shadowed,
  /// In a kernel, reach a global through the device address that Text names.
  DeviceGlobal,
  /// `p[i]` becomes `device_std::borrow(p)[i]`, for a smart pointer.
  Borrow,
  /// Pass an object through the runtime's function Text, as `v.at(i)` becomes
  /// `checked(v).at(i)`.
  Adapt,
  /// Put Text after a token, as the argument of a constructor that has none.
  Supply,
  /// Keep an `asm` statement from the device's compiler.
  HostAssembly,
  /// Call the runtime's function Text at the start of an error path.
  BeginErrorPath,
  /// `throw E` becomes `(void)Throw<E>`.
  Throw,
  /// Leave the call of `MPI_Abort` to the host.
  MpiAbort,
  /// Add a public getter for the private constant Text at the end of a class.
  Accessor,
  /// Call the runtime's replacement for the standard function Text.
  DeviceStd,
  /// The same on a CPU, for a function of <cmath> that has a vector form.
  VectorMath,
  /// Call `std::min` or `std::max`, as Text says, and not a GPU's overload.
  StandardExtreme,
  /// Call the C library's function Text, and not a GPU's overload.
  CFunction,
  /// Give a renamed variable its old symbol, which is Text.
  KeepSymbol,
  /// Three ways to keep a header's function from the linker's choice: an ABI
  /// tag, `static`, and inlining. The last adds the specifier in Text.
  TagSymbol,
  MakeStatic,
  ForceInline,
  /// Replace `this` in an outlined body with the captured pointer.
  This,
  /// Put that pointer before a member that is named without `this->`.
  ImplicitThis,
  /// `m.get<0>()` becomes `m.template get<0>()`, as a capture's type may be
  /// dependent.
  TemplateKeyword,
  /// Keep the meaning of `decltype(x)` when x becomes a reference. Text is x if
  /// it is captured.
  DeclaredType,
  /// `table.size()` becomes `blank<Text>().size()`, in a constant expression
  /// that depends only on the variable's type.
  Blank,
  /// `tag.value` becomes `Text::value` there, for a static member.
  StaticScope,
  /// `f(total)` becomes `f(total.partial())`, for a reproducible sum.
  ExactArgument,
  /// Round a term that such a function adds to the sum.
  ExactTerm,
  /// Replace the attributes of a kernel in a template that is never
  /// instantiated with a call to `untranslated_kernel`.
  NeverInstantiated,
  /// Put an `#error` before an annotation in a skipped `#if` branch.
  SkippedAnnotation,
};

/// A local edit: its kind, span and text determine the output.
struct Rewrite {
  RewriteKind Kind;
  Span Where;
  std::string Text = {};

  auto operator<=>(const Rewrite &) const = default;
};

} // namespace weft

#endif
