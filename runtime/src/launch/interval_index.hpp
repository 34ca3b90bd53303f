// Finds the items whose `bytes` overlap an interval.
#ifndef WEFT_SRC_LAUNCH_INTERVAL_INDEX_HPP
#define WEFT_SRC_LAUNCH_INTERVAL_INDEX_HPP

#include "heap/interval.hpp"

#include <span>
#include <vector>

namespace weft::detail {

/// A sorted list with a running maximum of the ends, so items may overlap.
template <class Item> class IntervalIndex {
public:
  void add(const Item &item) { items_.push_back(item); }
  void clear() {
    items_.clear();
    ends_.clear();
  }

  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] std::span<const Item> items() const { return items_; }

  /// Comes between additions and questions. `shorten` may move the ends of the sorted items.
  template <class Shorten> void build(Shorten shorten) {
    if (ends_.size() == items_.size())
      return;
    std::ranges::sort(items_, {}, begin_of);
    shorten(std::span(items_));
    ends_.clear();
    for (const Item &item : items_)
      ends_.push_back(std::max(item.bytes.end, ends_.empty() ? 0 : ends_.back()));
  }

  [[nodiscard]] bool overlaps(Interval bytes) const {
    const std::size_t count = count_before(bytes.end);
    return count > 0 && ends_[count - 1] > bytes.begin;
  }

  template <class Visit> void for_each_overlap(Interval bytes, Visit visit) const {
    for (std::size_t i = count_before(bytes.end); i > 0 && ends_[i - 1] > bytes.begin; --i) {
      if (items_[i - 1].bytes.end > bytes.begin)
        visit(items_[i - 1]);
    }
  }

private:
  static Address begin_of(const Item &item) { return item.bytes.begin; }
  [[nodiscard]] std::size_t count_before(Address at) const {
    return std::ranges::lower_bound(items_, at, {}, begin_of) - items_.begin();
  }

  std::vector<Item> items_;
  std::vector<Address> ends_;
};

} // namespace weft::detail

#endif
