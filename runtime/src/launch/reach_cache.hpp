// The walks of large structures, kept from launch to launch.
#ifndef WEFT_SRC_LAUNCH_REACH_CACHE_HPP
#define WEFT_SRC_LAUNCH_REACH_CACHE_HPP

#include "launch/walker.hpp"

#include <map>

namespace weft::detail {

class ReachCache {
public:
  void start_launch() { ++launch_; }

  /// Null if this launch has already had it. The result lasts for the launch.
  Reach *find(const Site &site, Seed seed, const Claims &direct) {
    const auto [found, is_new] = entries_.try_emplace(seed);
    Entry &entry = found->second;
    if (std::exchange(entry.last_used, launch_) == launch_)
      return nullptr;
    if (is_new)
      forget_old(seed.plan);
    const Interval searched = entry.reach.searched;
    const bool is_current = entry.reach.is_current() && entry.reach.claims.still_loses_to(direct);
    if (!is_current || (!seed.entries.empty() && !searched.contains(seed.entries))) {
      // Subscripts that move along a table should not need a walk for each step.
      if (is_current && !searched.empty()) {
        seed.entries = seed.entries | searched;
        const std::size_t size = seed.entries.size();
        seed.entries.begin -= seed.entries.begin < searched.begin ? size : 0;
        seed.entries.end += seed.entries.end > searched.end ? size : 0;
      }
      entry.reach.clear();
      Walker(site, entry.reach, nullptr).walk(seed);
      entry.reach.compact();
    }
    return &entry.reach;
  }

private:
  struct Entry {
    Reach reach;
    std::uint64_t last_used = 0;
  };

  /// A new entry for a plan usually means that its structure has moved or grown.
  void forget_old(const UsePlan *plan) {
    constexpr std::uint64_t launches_for_a_predecessor = 16;
    constexpr std::uint64_t launches_for_any = 8192;
    std::erase_if(entries_, [&](const auto &each) {
      return launch_ - each.second.last_used >
             (each.first.plan == plan ? launches_for_a_predecessor : launches_for_any);
    });
  }

  std::map<Seed, Entry> entries_;
  std::uint64_t launch_ = 0;
};

} // namespace weft::detail

#endif
