// Replays repeated sequences of short kernels as graphs.
//
// A trie records each batch: the launches between two other uses of the device. A batch that keeps
// recurring gets a graph. Launches along its path are then held back, and the last one starts the
// graph. Whatever breaks the prediction releases the held launches one by one.
#ifndef WEFT_SRC_DRIVER_LAUNCH_BATCHER_HPP
#define WEFT_SRC_DRIVER_LAUNCH_BATCHER_HPP

#include "base/clock.hpp"
#include "driver/driver.hpp"

#include <weft/detail/arch/device.hpp>

#include <list>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace weft::detail {

/// All of a launch but its parameter.
struct LaunchShape {
  const void *kernel = nullptr;
  device::Dimensions grid;
  device::Dimensions block;
  std::size_t shared_bytes = 0;
  driver::Stream stream = nullptr;
  bool early = false;

  bool operator==(const LaunchShape &) const = default;
};

struct KernelLaunch {
  LaunchShape shape;
  std::vector<std::byte> parameter;
};

/// A chain of kernels. Changes leave its earlier launches alone.
class Graph {
public:
  virtual ~Graph() = default;
  virtual void update(std::size_t node, const KernelLaunch &launch) = 0;
  virtual void launch() = 0;
};

class Launcher {
public:
  virtual ~Launcher() = default;
  virtual void launch(const LaunchShape &shape, const void *parameter) = 0;
  /// Null if the device cannot make one.
  virtual std::unique_ptr<Graph> make_graph(std::span<const KernelLaunch> launches) = 0;
};

/// Not thread-safe.
class LaunchBatcher {
public:
  /// A multiple of the common periods, such as two for swapped arrays.
  static constexpr std::size_t longest_batch = 24;
  static constexpr std::size_t shortest_graph = 3;
  /// A graph costs about as much to make as this many replays save.
  static constexpr int batches_before_graph = 8;
  static constexpr std::size_t max_trie_nodes = 1 << 14;
  /// No launch is held for longer, and a slower batch gains nothing from a graph.
  static constexpr std::chrono::microseconds patience{250};

  using Now = Clock::time_point (*)();

  explicit LaunchBatcher(Launcher &launcher, Now now = Clock::now)
      : launcher_(launcher), now_(now) {}

  void launch(const LaunchShape &shape, std::span<const std::byte> parameter);
  /// Queues all that is held, and ends the batch.
  void flush();

  [[nodiscard]] bool is_in_batch() const { return !path_.empty(); }
  /// When to flush, if anything is held.
  [[nodiscard]] std::optional<Clock::time_point> deadline() const;

private:
  struct Node {
    LaunchShape shape;
    std::list<Node> children;
    /// Saturating counters, as in a branch predictor: whether batches through here reach a graph in
    /// time, and whether they end here.
    int reaches_graph = 0;
    int ends = 0;
    std::unique_ptr<Graph> graph;
    std::vector<KernelLaunch> in_graph;
  };

  Node &child_for(const LaunchShape &shape);
  void release();
  void replay(Node &last);
  void end_batch();

  Launcher &launcher_;
  Now now_;
  Node root_;
  std::size_t trie_nodes_ = 0;

  std::vector<Node *> path_;
  std::vector<KernelLaunch> batch_{longest_batch};
  /// How many launches of the batch the device has.
  std::size_t queued_ = 0;
  Clock::time_point began_;
};

} // namespace weft::detail

#endif
