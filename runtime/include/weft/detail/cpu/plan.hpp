// How a kernel's iterations are spread over threads. No template is involved, so none of this is
// compiled with the user's program.
#ifndef WEFT_DETAIL_CPU_PLAN_HPP
#define WEFT_DETAIL_CPU_PLAN_HPP

#include <weft/detail/base/loop.hpp>
#include <weft/detail/cpu/range.hpp>
#include <weft/detail/cpu/team_member.hpp>
#include <weft/detail/cpu/thread.hpp>
#include <weft/detail/cpu/workspace.hpp>

namespace weft::detail::cpu {

enum class LoopKind { parallel, teams, scan };

/// What a plan needs to know of a kernel besides its traits.
struct LoopShape {
  LoopKind kind;
  Index count;
  /// The iterations for each value of the outermost counter; 0 if their order must be kept.
  Index plane;
  /// The memory that each thread needs for its private values.
  std::size_t private_bytes;
  /// They are small enough to keep one set for each piece of a share.
  bool may_cut;
  /// A guess at the bytes that an iteration reaches; 0 if a share must be run from its start.
  std::size_t bytes_per_iteration;
};

class Plan;

/// One thread's part in a launch.
class Worker {
public:
  Worker(const Plan &plan, int team, int slot, TeamMember *member);

  /// The next iterations to run, or none. Every member of a team gets the same ones.
  Range next();

  /// In a loop with pieces, the one that `next` last returned.
  [[nodiscard]] Index piece() const { return piece_; }

  /// How many blocks each thread of a scan takes.
  [[nodiscard]] Index scan_blocks() const;

  /// Below `Plan::slots()`, and used by no other worker.
  [[nodiscard]] int slot() const { return slot_; }

  /// Null in a team of one.
  [[nodiscard]] TeamMember *member() const { return member_; }

private:
  Range next_band();
  Range next_chunk();
  Range next_piece();
  Index claim();
  [[nodiscard]] bool may_steal() const;

  const Plan &plan_;
  TeamMember *member_;
  int team_;
  int slot_;
  Range share_;
  /// The pieces of its own, or the pairs of a band and a plane, that have been handed out.
  Index steps_ = 0;
  Index piece_ = -1;
  /// When the worker of a balanced loop began, in nanoseconds.
  std::int64_t start_time_ = 0;
};

/// A launch as a number of teams, each with its own share of the iterations. The teams of a
/// `parallel` loop have one thread, and a scan is one team of all threads. The shares do not depend
/// on how many threads really start, so neither do the results.
class alignas(cache_line_pair) Plan {
public:
  /// Throws `weft::Error` if the loop never ends.
  Plan(const Site &site, const LoopTraits &traits, const LaunchOptions &options,
       const LoopShape &shape);

  /// Calls `work` for each member of each team. Teams may turn out smaller than planned. What they
  /// all read follows this object, up to `end`.
  void run(void (*work)(Plan &, Worker &), const void *end);

  /// Calls `work` for each share of a pass over so many bytes, on as many threads as that is worth.
  void run_shares(std::size_t bytes, void (*work)(Plan &, int share, int shares));

  [[nodiscard]] int team_size() const { return team_size_; }
  [[nodiscard]] int slots() const { return teams_ * team_size_; }

  /// The shares of a long static loop are cut into pieces, and 0 of any other. Each piece has its
  /// own private values, so results depend neither on who ran it nor on when.
  [[nodiscard]] Index pieces() const { return Index{pieces_per_share_} * teams_; }

  /// Whether a thread's share is so long that it is probably not in its cache.
  [[nodiscard]] bool has_long_shares() const {
    constexpr Index longest_cached_share = Index{1} << 19;
    return count_ > longest_cached_share * slots();
  }

  /// Whether the loop would push its own results out of every cache before it ends.
  [[nodiscard]] bool exceeds_caches(std::size_t bytes_per_iteration) const;

  /// The largest container of which each worker should have a private copy.
  [[nodiscard]] std::size_t copy_limit() const;

private:
  friend class Worker;

  void choose_threads(const LoopTraits &traits, const LaunchOptions &options,
                      const LoopShape &shape);
  void choose_order(const LoopTraits &traits, const LaunchOptions &options, const LoopShape &shape);
  [[nodiscard]] bool has_queues() const { return chunk_ > 0 || balanced_; }
  void run_thread(int thread, int threads);

  const Site &site_;
  const ScratchPlan *scratch_;
  void (*work_)(Plan &, Worker &) = nullptr;
  Index count_;
  int cost_;
  int teams_ = 1;
  int team_size_ = 1;
  LoopKind kind_;
  bool may_block_;
  bool dynamic_;
  /// An idle thread may take over the pieces of another.
  bool balanced_ = false;
  /// A share's pieces or bands are taken from the last to the first.
  bool backwards_ = false;
  int pieces_per_share_ = 0;
  /// The iterations that a `dynamic` loop takes at a time; 0 for any other.
  Index chunk_ = 0;
  /// If not 0, a share is run in bands of this many iterations of each plane.
  Index band_ = 0;
  Index plane_;
  /// The library's memory for the launch: `team_bytes_` for each team.
  std::byte *memory_ = nullptr;
  std::size_t team_bytes_ = 0;
  std::size_t on_chip_bytes_ = 0;
  std::size_t team_spillable_bytes_ = 0;
  std::size_t thread_spillable_bytes_ = 0;
};

} // namespace weft::detail::cpu

#endif
