// The last write and a read of every location that a checked kernel has touched.
#ifndef WEFT_CHECK_SHADOW_HPP
#define WEFT_CHECK_SHADOW_HPP

#include <weft/core/config.hpp>

#include <cstdio>
#include <cstdlib>

namespace weft::detail::check {

/// Advances at each iteration, acquire and declaration of scratch. Zero is before them all.
using Time = std::uint64_t;
using Address = std::uintptr_t;

/// A place in the user's source, and the name of what it reaches.
struct Site {
  const char *file;
  const char *name;
  int line;
  bool is_atomic;
};

struct Access {
  Time time;
  const Site *site;
};

struct Cell {
  Access write, read;
};

struct Bytes {
  Address begin = 0;
  std::size_t size = 0;

  [[nodiscard]] WEFT_INLINE bool holds(Address address) const { return address - begin < size; }
};

template <class T> WEFT_INLINE Bytes bytes_of(T &object) {
  return {reinterpret_cast<Address>(__builtin_addressof(object)), sizeof(T)};
}

/// Each page of memory has cells as wide as the narrowest access to it so far.
class Shadow {
public:
  template <class Visit> WEFT_INLINE void for_each_cell(Bytes bytes, Visit visit) {
    const int width = __builtin_ctzll(bytes.begin | bytes.size | page_size);
    Address at = bytes.begin;
    do {
      Page &page = page_of(at);
      if (page.cells == nullptr || page.width > width) [[unlikely]]
        refine(page, width);
      const int step = page.width;
      visit(page.cells[at % page_size >> step]);
      at += Address{1} << step;
    } while (at < bytes.begin + bytes.size);
  }

  /// For memory that starts a new life.
  void forget(Bytes bytes) {
    for (Address at = bytes.begin, end = at + bytes.size; at < end;) {
      const Address page_end = (at | (page_size - 1)) + 1;
      const Address stop = page_end < end ? page_end : end;
      if (page_of(at).cells != nullptr)
        for_each_cell({at, stop - at}, [](Cell &cell) { cell = {}; });
      at = stop;
    }
  }

private:
  static constexpr Address page_size = 4096;
  /// Two levels of this many entries cover 48 bits of address.
  static constexpr Address fanout = Address{1} << 18;

  struct Page {
    Cell *cells;
    /// A cell stands for 2^width bytes.
    int width;
  };

  template <class T> [[gnu::noinline]] static T *zeroed(std::size_t count) {
    void *const memory = std::calloc(count, sizeof(T));
    if (memory == nullptr) {
      std::fputs("weft: there is not enough memory to check this program\n", stderr);
      std::abort();
    }
    return static_cast<T *>(memory);
  }

  WEFT_INLINE Page &page_of(Address address) {
    Page *&pages = directory_[address / page_size / fanout % fanout];
    if (pages == nullptr) [[unlikely]]
      pages = zeroed<Page>(fanout);
    return pages[address / page_size % fanout];
  }

  [[gnu::noinline]] static void refine(Page &page, int width) {
    Cell *const cells = zeroed<Cell>(page_size >> width);
    for (Address k = 0; page.cells != nullptr && k < page_size >> width; ++k)
      cells[k] = page.cells[k >> (page.width - width)];
    std::free(page.cells);
    page = {cells, width};
  }

  Page *directory_[fanout] = {};
};

} // namespace weft::detail::check

#endif
