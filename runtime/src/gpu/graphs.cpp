#include "gpu/graphs.hpp"

#include "gpu/vendor.hpp"

#include <weft/error.hpp>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

namespace weft::detail::graphs {
namespace {

void launch_now(const LaunchShape &shape, const void *parameter) {
  void *arguments[] = {const_cast<void *>(parameter)};
  vendor::launch(shape, arguments);
}

#if defined(WEFT_NVIDIA)

class CudaGraph final : public Graph {
public:
  CudaGraph() = default;
  CudaGraph(const CudaGraph &) = delete;
  CudaGraph &operator=(const CudaGraph &) = delete;
  /// CUDA lets launches that are under way finish.
  ~CudaGraph() override {
    if (executable_ != nullptr)
      cudaGraphExecDestroy(executable_);
    if (graph_ != nullptr)
      cudaGraphDestroy(graph_);
  }

  bool build(std::span<const KernelLaunch> launches) {
    stream_ = static_cast<cudaStream_t>(launches.front().shape.stream);
    return cudaGraphCreate(&graph_, 0) == cudaSuccess &&
           std::ranges::all_of(launches, [&](const KernelLaunch &each) { return append(each); }) &&
           cudaGraphInstantiateWithFlags(&executable_, graph_, 0) == cudaSuccess;
  }

  void update(std::size_t node, const KernelLaunch &launch) override {
    WEFT_CALL(GraphExecKernelNodeSetParams, executable_, nodes_[node], describe(launch));
  }

  void launch() override { WEFT_CALL(GraphLaunch, executable_, stream_); }

private:
  /// The result lasts until the next call.
  const cudaKernelNodeParams *describe(const KernelLaunch &launch) {
    const LaunchShape &shape = launch.shape;
    argument_ = const_cast<std::byte *>(launch.parameter.data());
    described_ = {const_cast<void *>(shape.kernel),
                  vendor::native(shape.grid),
                  vendor::native(shape.block),
                  unsigned(shape.shared_bytes),
                  &argument_,
                  nullptr};
    return &described_;
  }

  bool append(const KernelLaunch &launch) {
    cudaGraphNode_t node = nullptr;
    if (launch.shape.stream != stream_ ||
        cudaGraphAddKernelNode(&node, graph_, nullptr, 0, describe(launch)) != cudaSuccess)
      return false;
    cudaGraphEdgeData edge{};
    if (launch.shape.early) {
      edge.from_port = cudaGraphKernelNodePortProgrammatic;
      edge.type = cudaGraphDependencyTypeProgrammatic;
    }
    nodes_.push_back(node);
    return nodes_.size() == 1 ||
           vendor::add_edges(graph_, &nodes_.end()[-2], &node, &edge, 1) == cudaSuccess;
  }

  cudaStream_t stream_ = nullptr;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
  std::vector<cudaGraphNode_t> nodes_;
  cudaKernelNodeParams described_{};
  void *argument_ = nullptr;
};

std::unique_ptr<Graph> make_vendor_graph(std::span<const KernelLaunch> launches) {
  auto graph = std::make_unique<CudaGraph>();
  if (graph->build(launches))
    return graph;
  vendor::forget_failure();
  return nullptr;
}

#else

std::unique_ptr<Graph> make_vendor_graph(std::span<const KernelLaunch> /*launches*/) {
  return nullptr;
}

#endif

/// The batcher, its lock, and a thread that flushes what the program leaves held for too long.
class Session final : Launcher {
public:
  void submit(const LaunchShape &shape, std::span<const std::byte> parameter) {
    const std::scoped_lock lock(mutex_);
    if (is_stopped_) {
      batcher_.flush();
      return launch_now(shape, parameter.data());
    }
    is_in_batch_.store(true, std::memory_order_relaxed);
    batcher_.launch(shape, parameter);
    if (batcher_.deadline() && !std::exchange(has_held_, true) && is_watcher_asleep_)
      held_.notify_one();
  }

  /// The launches that it could not queue are lost, so the next flush fails in its place.
  void keep_failure() {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    is_in_batch_.store(true, std::memory_order_release);
  }

  void flush() {
    if (!is_in_batch_.load(std::memory_order_acquire) || vendor::is_forked_child())
      return;
    const std::scoped_lock lock(mutex_);
    if (failure_)
      std::rethrow_exception(std::exchange(failure_, nullptr));
    if (batcher_.deadline())
      driver::require();
    batcher_.flush();
    is_in_batch_.store(false, std::memory_order_release);
  }

  void stop() {
    if (!vendor::is_forked_child()) {
      const std::scoped_lock lock(mutex_);
      is_stopped_ = true;
    }
  }

private:
  void launch(const LaunchShape &shape, const void *parameter) override {
    launch_now(shape, parameter);
  }

  std::unique_ptr<Graph> make_graph(std::span<const KernelLaunch> launches) override {
    std::unique_ptr<Graph> graph = make_vendor_graph(launches);
    if (graph && !std::exchange(has_watcher_, true))
      std::thread([this] { watch(); }).detach();
    return graph;
  }

  /// Polls while launches are being held, so that they need not wake it.
  void watch() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    std::unique_lock lock(mutex_);
    for (;;) {
      is_watcher_asleep_ = true;
      held_.wait(lock, [&] { return has_held_ || batcher_.deadline(); });
      is_watcher_asleep_ = has_held_ = false;
      const auto deadline = batcher_.deadline();
      const auto left = deadline ? *deadline - Clock::now() : LaunchBatcher::patience;
      lock.unlock();
      if (left.count() > 0)
        std::this_thread::sleep_for(left);
      else
        flush_quietly();
      lock.lock();
    }
  }

  std::mutex mutex_;
  LaunchBatcher batcher_{*this};
  std::atomic<bool> is_in_batch_{false};
  bool is_stopped_ = false;
  std::exception_ptr failure_;

  std::condition_variable held_;
  bool has_watcher_ = false;
  bool is_watcher_asleep_ = false;
  bool has_held_ = false;
};

Session &session() {
  static Session &instance = *new Session;
  return instance;
}

} // namespace

void launch(const LaunchShape &shape, std::span<const std::byte> parameter, bool may_hold) {
  if (may_hold)
    return session().submit(shape, parameter);
  flush();
  launch_now(shape, parameter.data());
}

void flush() { session().flush(); }

void flush_quietly() noexcept {
  try {
    flush();
  } catch (const Error &) {
    vendor::forget_report();
    session().keep_failure();
  }
}

void stop() noexcept {
  session().stop();
  flush_quietly();
}

} // namespace weft::detail::graphs
