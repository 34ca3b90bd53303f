// Decides, while the serial program runs, which accesses another schedule could reorder.
#ifndef WEFT_CHECK_CHECKER_HPP
#define WEFT_CHECK_CHECKER_HPP

#include <weft/check/iterations.hpp>

namespace weft::detail::check {

/// An annotated loop that is running. Its earlier iterations, which ran in `[start, iteration)`,
/// are concurrent with the present one.
struct Level {
  const Site *site = nullptr;
  const char *counters = nullptr;
  Level *outer = nullptr;
  Time start = 0, iteration = 0;
  /// The stack below this address belongs to the present iteration.
  Address stack = 0;
  IterationLog log;
};

struct Reduction {
  Bytes bytes;
  const Site *site;
  /// Accesses under other names may be the loop's own, through a reference.
  bool is_lent;
};

struct FreshScratch {
  Bytes bytes;
  Time declared;
};

/// Fills new scratch. A read is of uninitialised memory if it finds this and no write was seen.
inline constexpr unsigned char poison = 0xf5;

class Checker {
public:
  Time now = 0;
  Time kernel_start = 0;
  /// The present iteration has acquired all that was done before this time.
  Time acquired = 0;
  /// The innermost loop that is in an iteration.
  Level *level = nullptr;
  std::vector<Reduction> reductions;
  std::vector<FreshScratch> scratch;
  /// The last element that was indexed, by which a report names an address.
  Bytes element;
  Point indices;
  const Site *array = nullptr;
  Shadow shadow;

  /// True for the innermost iteration's own variables, which need no record.
  [[nodiscard]] WEFT_INLINE bool is_private(Address address) const {
    return is_below(*level, address);
  }

  [[gnu::noinline]] void read(Bytes bytes, const Site &site) {
    if (is_private(bytes.begin) || is_reduced(bytes, site))
      return;
    shadow.for_each_cell(bytes, [&](Cell &cell) WEFT_INLINE_LAMBDA {
      if (is_own_store(cell.write))
        return;
      if (races(cell.write, bytes, site))
        report_race(bytes, site, "reads", cell.write, "writes");
      remember(cell.read, bytes, site);
    });
  }

  /// Iterations may share a store that leaves the value as it is.
  [[gnu::noinline]] void write(Bytes bytes, const Site &site, bool stores_same_value) {
    if (is_reduced(bytes, site))
      return;
    shadow.for_each_cell(bytes, [&](Cell &cell) WEFT_INLINE_LAMBDA {
      if (!stores_same_value && races(cell.write, bytes, site))
        report_race(bytes, site, "writes", cell.write, "writes");
      if (races(cell.read, bytes, site))
        report_race(bytes, site, "writes", cell.read, "reads");
      if (site.is_atomic)
        remember(cell.write, bytes, site);
      else
        cell.write = {now, &site};
    });
  }

  /// For a value that starts like the poison. Library code writes unseen, so a narrow value counts
  /// only if the rest of its word is poison too.
  [[gnu::noinline]] void check_initialized(Bytes bytes, const Site &site) {
    constexpr Address word = 4;
    for (const FreshScratch &fresh : scratch) {
      if (!fresh.bytes.holds(bytes.begin))
        continue;
      bool is_written = false;
      for (Address at = bytes.begin / word * word; at < bytes.begin + bytes.size || at % word; ++at)
        is_written |= fresh.bytes.holds(at) && *reinterpret_cast<unsigned char *>(at) != poison;
      shadow.for_each_cell(bytes,
                           [&](Cell &cell) { is_written |= cell.write.time >= fresh.declared; });
      if (is_written)
        return;
      begin_report(site, "read of uninitialised scratch: ");
      print_object(bytes, site);
      end_report();
    }
  }

  [[noreturn, gnu::cold]] void report_index(const Site &site, Point index, Point extents) const {
    begin_report(site, "index out of bounds: element ");
    index.print();
    std::fprintf(stderr, " of '%s', whose size is ", site.name);
    extents.print();
    end_report();
  }

private:
  WEFT_INLINE static bool is_below(const Level &loop, Address address) {
    return address < loop.stack && address > reinterpret_cast<Address>(__builtin_frame_address(0));
  }

  /// Whatever races with a read after such a store races with the store, so it needs no record.
  [[nodiscard]] WEFT_INLINE bool is_own_store(const Access &write) const {
    return write.time >= level->iteration && !write.site->is_atomic;
  }

  /// The loop in an earlier iteration of which an access at `time` was made, if nothing orders it.
  [[nodiscard]] WEFT_INLINE const Level *concurrent_loop(Time time, Address address) const {
    if (time < kernel_start || time < acquired)
      return nullptr;
    const Level *loop = level;
    while (time < loop->start)
      loop = loop->outer;
    return time < loop->iteration && !is_below(*loop, address) ? loop : nullptr;
  }

  [[nodiscard]] WEFT_INLINE bool races(const Access &earlier, Bytes bytes, const Site &site) const {
    return concurrent_loop(earlier.time, bytes.begin) != nullptr &&
           !(site.is_atomic && earlier.site->is_atomic);
  }

  /// Keeps a concurrent access rather than this one, as more of what follows can race with it.
  WEFT_INLINE void remember(Access &last, Bytes bytes, const Site &site) const {
    if (concurrent_loop(last.time, bytes.begin) == nullptr)
      last = {now, &site};
  }

  /// An access under a reducer's own name has no probe, and so never comes here.
  [[nodiscard]] WEFT_INLINE bool is_reduced(Bytes bytes, const Site &site) const {
    for (auto each = reductions.rbegin(); each != reductions.rend(); ++each)
      if (each->bytes.holds(bytes.begin)) {
        if (!each->is_lent)
          report_alias(bytes, site, *each->site);
        return true;
      }
    return false;
  }

  [[noreturn, gnu::cold]] void report_alias(Bytes bytes, const Site &site,
                                            const Site &reducer) const {
    begin_report(site, "reduced object reached under another name: ");
    print_object(bytes, site);
    begin_note(reducer);
    std::fprintf(stderr, "this loop reduces it as '%s'", reducer.name);
    end_report();
  }

  [[noreturn, gnu::cold]] void report_race(Bytes bytes, const Site &site, const char *verb,
                                           const Access &earlier, const char *earlier_verb) const {
    const Level &loop = *concurrent_loop(earlier.time, bytes.begin);
    begin_report(site, "race: ");
    print_iteration(loop, now);
    std::fprintf(stderr, " %s ", verb);
    print_object(bytes, site);
    begin_note(*earlier.site);
    print_iteration(loop, earlier.time);
    std::fprintf(stderr, " %s it through '%s'", earlier_verb, earlier.site->name);
    end_report();
  }

  static void print_iteration(const Level &loop, Time time) {
    const Point counters = loop.log.at(time);
    std::fputs("iteration ", stderr);
    if (*loop.counters != '\0')
      std::fprintf(stderr, counters.rank > 1 ? "(%s) = " : "%s = ", loop.counters);
    counters.print();
  }

  void print_object(Bytes bytes, const Site &site) const {
    if (element.holds(bytes.begin)) {
      std::fputs("element ", stderr);
      indices.print();
      std::fprintf(stderr, " of '%s'", array->name);
      if (__builtin_strcmp(array->name, site.name) == 0)
        return;
      std::fputs(" through ", stderr);
    }
    std::fprintf(stderr, "'%s'", site.name);
  }

  static void begin_report(const Site &site, const char *kind) {
    std::fflush(nullptr);
    std::fprintf(stderr, "%s:%d: error: %s", site.file, site.line, kind);
  }

  static void begin_note(const Site &site) {
    std::fprintf(stderr, "\n%s:%d: note: ", site.file, site.line);
  }

  [[noreturn]] void end_report() const {
    for (const Level *loop = level; loop != nullptr; loop = loop->outer) {
      begin_note(*loop->site);
      std::fputs("in ", stderr);
      print_iteration(*loop, now);
      std::fprintf(stderr, " of this 'weft::%s'", loop->site->name);
    }
    std::fputs("\n", stderr);
    std::fflush(stderr);
    std::_Exit(EXIT_FAILURE);
  }
};

/// Set while this thread runs an iteration.
inline constinit thread_local Checker *active = nullptr;

WEFT_INLINE constexpr Checker *running() {
  return __builtin_is_constant_evaluated() ? nullptr : active;
}

} // namespace weft::detail::check

#endif
