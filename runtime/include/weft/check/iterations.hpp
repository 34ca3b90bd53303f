// Which iteration of a loop ran at which time, for reports.
#ifndef WEFT_CHECK_ITERATIONS_HPP
#define WEFT_CHECK_ITERATIONS_HPP

#include <weft/check/shadow.hpp>

#include <vector>

namespace weft::detail::check {

/// The counters of an iteration, or the indices of an element.
struct Point {
  static constexpr int capacity = 6;

  int rank = 0;
  Index at[capacity] = {};

  /// Writes "3" or "(3, 4)".
  void print() const {
    std::fputs(rank > 1 ? "(" : "", stderr);
    for (int d = 0; d < rank; ++d)
      std::fprintf(stderr, "%s%lld", d > 0 ? ", " : "", static_cast<long long>(at[d]));
    std::fputs(rank > 1 ? ")" : "", stderr);
  }
};

/// Evenly spaced iterations share one entry, so a regular loop takes no more room as it runs.
class IterationLog {
public:
  void add(Time time, const Point &counters) {
    if (runs_.empty() || !runs_.back().extend(time, counters))
      runs_.push_back({counters, time});
  }

  /// The last iteration that started no later than `time`.
  [[nodiscard]] Point at(Time time) const {
    const Run *run = &runs_.back();
    while (run->start > time)
      --run;
    const Time steps = (time - run->start) / run->period;
    Point counters = run->first;
    counters.at[counters.rank - 1] =
        static_cast<Index>(run->counter(steps < run->count ? steps : run->count - 1));
    return counters;
  }

private:
  /// Only the last counter changes within a run. Its arithmetic wraps around.
  struct Run {
    Point first;
    Time start;
    Time period = 1;
    std::uint64_t step = 0, count = 1;

    [[nodiscard]] std::uint64_t counter(std::uint64_t steps) const {
      return first.at[first.rank - 1] + steps * step;
    }

    bool extend(Time time, const Point &counters) {
      for (int d = 0; d < first.rank - 1; ++d)
        if (counters.at[d] != first.at[d])
          return false;
      const std::uint64_t last = counters.at[first.rank - 1];
      if (count == 1) {
        period = time - start;
        step = last - counter(0);
      }
      if (time != start + count * period || last != counter(count))
        return false;
      ++count;
      return true;
    }
  };

  std::vector<Run> runs_;
};

} // namespace weft::detail::check

#endif
