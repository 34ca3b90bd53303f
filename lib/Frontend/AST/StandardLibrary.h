//===- StandardLibrary.h - What a GPU can use of the standard library -----===//

#ifndef WEFT_FRONTEND_AST_STANDARDLIBRARY_H
#define WEFT_FRONTEND_AST_STANDARDLIBRARY_H

#include "Frontend/AST/ClangHeaders.h"

namespace weft {

enum class StandardSupport {
  /// Usable only if it is `constexpr` and all that it calls is usable.
  Unknown,
  Allowed,
  /// The runtime's `device_std` version must be called instead.
  Redirected,
  /// A built-in of GCC, whose version is in `device_std::builtin`.
  Builtin,
  /// A built-in that stands for the C function of its name.
  BuiltinOfC,
};

StandardSupport standardSupport(const clang::FunctionDecl *Function);

/// True for what a kernel may ask of a `std::unique_ptr` or `std::shared_ptr`:
/// `*`, `->`, `[]`, `get`, `bool`, and `==` with another or with `nullptr`.
bool isSmartPointerQuery(const clang::FunctionDecl *Function);

/// True for the methods of `std::string` that leave its size and storage alone.
bool isStringQuery(const clang::FunctionDecl *Function);

/// True for the functions of <complex>, such as `abs` and `polar`.
bool isComplexFunction(const clang::FunctionDecl *Function);

/// True for the engines and distributions of <random> that a GPU can use.
bool isDeviceRandom(clang::QualType Type);

/// True for the constructor of a `std::atomic_ref` of a number, and for what
/// reads or changes such a one or a `std::atomic`.
bool isAtomicOperation(const clang::FunctionDecl *Function);

/// That of `_GLIBCXX_DEBUG`.
bool isDebugVector(const clang::CXXRecordDecl *Class);

/// For `[]`, `front` and `back` of a debug vector: the method that
/// each calls after its check. Null for any other function.
const clang::FunctionDecl *
uncheckedAccessorOf(const clang::FunctionDecl *Function);

} // namespace weft

#endif
