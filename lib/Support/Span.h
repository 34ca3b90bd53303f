//===- Span.h - Positions in the user's source ----------------------------===//

#ifndef WEFT_SUPPORT_SPAN_H
#define WEFT_SUPPORT_SPAN_H

#include <compare>
#include <cstdint>

namespace weft {

/// A place that a diagnostic can point at, macro expansions included. Only the
/// front end can decode it. All instantiations of a template share locations.
struct Location {
  std::uint64_t Raw = 0;

  explicit operator bool() const { return Raw != 0; }
  auto operator<=>(const Location &) const = default;
};

/// Numbers one inclusion of a file, from 1.
using FileId = unsigned;

/// A half-open range of bytes in one file. Text that exists only inside a macro
/// expansion has no span.
struct Span {
  FileId File = 0;
  unsigned Begin = 0;
  unsigned End = 0;

  explicit operator bool() const { return File != 0; }
  auto operator<=>(const Span &) const = default;

  bool empty() const { return Begin == End; }
  bool contains(Span Other) const {
    return File == Other.File && Begin <= Other.Begin && Other.End <= End;
  }
  Span atBegin() const { return {File, Begin, Begin}; }
  Span atEnd() const { return {File, End, End}; }
};

} // namespace weft

#endif
