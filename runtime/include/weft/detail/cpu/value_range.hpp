// The least and the greatest of many integers, found by all threads.
#ifndef WEFT_DETAIL_CPU_VALUE_RANGE_HPP
#define WEFT_DETAIL_CPU_VALUE_RANGE_HPP

#include <weft/detail/base/loop.hpp>

namespace weft::detail::cpu {

/// At least one, each of 1, 2, 4 or 8 bytes, and `stride` integers apart.
struct Integers {
  const void *first;
  std::size_t bytes;
  bool is_signed;
  Index stride;
  Index count;
};

struct ValueRange {
  double least;
  double greatest;
};

ValueRange range_of(const Site &site, const Integers &values);

} // namespace weft::detail::cpu

#endif
