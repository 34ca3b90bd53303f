// Turns on libstdc++'s debug containers in a file that defines `_GLIBCXX_DEBUG` itself. By then
// nvcc has read the library's configuration and its basic algorithms, but no container.
#ifndef WEFT_COMPAT_LATE_DEBUG_MODE_H
#define WEFT_COMPAT_LATE_DEBUG_MODE_H
#if defined(_GLIBCXX_DEBUG) && defined(_GLIBCXX_DEBUG_MACRO_SWITCH_H) &&                           \
    !defined(_GLIBCXX_DEBUG_MACROS_H)
#pragma GCC system_header

namespace std {
namespace __cxx1998 {
#if _GLIBCXX_USE_CXX11_ABI
inline namespace __cxx11 __attribute__((__abi_tag__("cxx11"))) {}
#endif
} // namespace __cxx1998
// It has been declared, and can no longer become inline.
using namespace __debug;
} // namespace std

#undef _GLIBCXX_STD_C
#undef _GLIBCXX_BEGIN_NAMESPACE_CONTAINER
#undef _GLIBCXX_END_NAMESPACE_CONTAINER
#define _GLIBCXX_STD_C __cxx1998
#define _GLIBCXX_BEGIN_NAMESPACE_CONTAINER namespace __cxx1998 {
#define _GLIBCXX_END_NAMESPACE_CONTAINER }

#undef _GLIBCXX_DEBUG_MACRO_SWITCH_H
#include <debug/debug.h>

#endif
#endif
