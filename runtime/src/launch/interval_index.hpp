// Finds the items whose `bytes` overlap an interval.
#ifndef WEFT_SRC_LAUNCH_INTERVAL_INDEX_HPP
#define WEFT_SRC_LAUNCH_INTERVAL_INDEX_HPP

#include "heap/interval.hpp"

#include <numeric>
#include <span>
#include <vector>

namespace weft::detail {

/// An implicit interval tree: the middle item of each part of the sorted list is that part's root.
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
    ends_.resize(items_.size());
    note_ends(0, items_.size());
  }

  [[nodiscard]] bool overlaps(Interval bytes) const {
    return search(0, ends_.size(), bytes, [](const Item &) { return true; });
  }

  template <class Visit> void for_each_overlap(Interval bytes, Visit visit) const {
    search(0, ends_.size(), bytes, [&](const Item &item) {
      visit(item);
      return false;
    });
  }

private:
  static Address begin_of(const Item &item) { return item.bytes.begin; }

  Address note_ends(std::size_t first, std::size_t last) {
    if (first == last)
      return 0;
    const std::size_t root = std::midpoint(first, last);
    return ends_[root] = std::max(
               {items_[root].bytes.end, note_ends(first, root), note_ends(root + 1, last)});
  }

  /// Stops at an item that `accepts`.
  template <class Accepts>
  bool search(std::size_t first, std::size_t last, Interval bytes, const Accepts &accepts) const {
    const std::size_t root = std::midpoint(first, last);
    if (first == last || ends_[root] <= bytes.begin)
      return false;
    const Item &item = items_[root];
    return (item.bytes.begin < bytes.end && (search(root + 1, last, bytes, accepts) ||
                                             (item.bytes.end > bytes.begin && accepts(item)))) ||
           search(first, root, bytes, accepts);
  }

  std::vector<Item> items_;
  /// The greatest end beneath each root.
  std::vector<Address> ends_;
};

} // namespace weft::detail

#endif
