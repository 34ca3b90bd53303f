#include "driver/launch_batcher.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <random>

namespace weft::detail {
namespace {

using namespace std::chrono_literals;

/// A kernel's number and its parameter.
using Call = std::pair<unsigned, int>;

Call call_of(const LaunchShape &shape, const void *parameter) {
  int value = 0;
  std::memcpy(&value, parameter, sizeof value);
  return {shape.grid.x, value};
}

Clock::time_point time_now;

class Batcher : public testing::Test, public Launcher {
public:
  struct FakeGraph : Graph {
    explicit FakeGraph(Batcher &owner) : device(owner) {}
    void update(std::size_t node, const KernelLaunch &launch) override {
      ++device.updates;
      calls.at(node) = call_of(launch.shape, launch.parameter.data());
    }
    void launch() override { device.ran.insert(device.ran.end(), calls.begin(), calls.end()); }

    Batcher &device;
    std::vector<Call> calls;
  };

  void launch(const LaunchShape &shape, const void *parameter) override {
    ++single_launches;
    ran.push_back(call_of(shape, parameter));
  }

  std::unique_ptr<Graph> make_graph(std::span<const KernelLaunch> launches) override {
    ++graphs;
    auto graph = std::make_unique<FakeGraph>(*this);
    for (const KernelLaunch &each : launches)
      graph->calls.push_back(call_of(each.shape, each.parameter.data()));
    return graph;
  }

  void ask(unsigned kernel, int value) {
    asked.emplace_back(kernel, value);
    batcher.launch({.grid = {kernel}, .block = {}}, std::as_bytes(std::span(&value, 1)));
  }

  void swap_arrays(int steps) {
    for (int step = 0; step < steps; ++step)
      ask(1, step % 2);
  }

  LaunchBatcher batcher{*this, [] { return time_now; }};
  std::vector<Call> asked;
  std::vector<Call> ran;
  int single_launches = 0;
  int graphs = 0;
  int updates = 0;
};

TEST_F(Batcher, ReplaysATimeLoopWithSwappedArrays) {
  swap_arrays(1000);
  batcher.flush();
  EXPECT_EQ(ran, asked);
  EXPECT_EQ(graphs, 1);
  EXPECT_EQ(updates, 0);
  EXPECT_LT(single_launches, 250);
}

TEST_F(Batcher, KeepsItsLongGraphWhenTheLoopEndsEarly) {
  for (int repeat = 0; repeat < 50; ++repeat) {
    swap_arrays(1000);
    batcher.flush();
  }
  EXPECT_EQ(graphs, 1);
}

TEST_F(Batcher, UpdatesOnlyTheParametersThatChanged) {
  for (int step = 0; step < 100; ++step) {
    ask(1, 0);
    ask(2, step);
    ask(3, 0);
    // The last launch of a known batch does not wait for the flush.
    EXPECT_EQ(ran, asked);
    batcher.flush();
  }
  constexpr int learning = LaunchBatcher::batches_before_graph + 1;
  EXPECT_EQ(updates, 100 - learning);
  EXPECT_EQ(single_launches, 3 * learning);
}

TEST_F(Batcher, ReleasesWhatItHoldsAtAnotherKernel) {
  swap_arrays(20 * LaunchBatcher::longest_batch + 5);
  EXPECT_EQ(ran.size() + 5, asked.size());
  EXPECT_EQ(batcher.deadline(), time_now + LaunchBatcher::patience);
  ask(2, 0);
  EXPECT_EQ(ran, asked);
  EXPECT_FALSE(batcher.deadline());
}

TEST_F(Batcher, StopsHoldingOnceTheHostIsSlow) {
  swap_arrays(20 * LaunchBatcher::longest_batch);
  for (int step = 0; step < 200; ++step) {
    ask(1, step % 2);
    time_now += 100us;
  }
  for (int step = 0; step < 200; ++step) {
    ask(1, step % 2);
    time_now += 100us;
    ASSERT_EQ(ran, asked);
  }
}

TEST_F(Batcher, KeepsTheOrderOfAnyLaunches) {
  std::mt19937 random(1);
  for (int loop = 0; loop < 400; ++loop) {
    const unsigned period = 1 + (random() % 7);
    const unsigned surprise = 2 + (random() % 300);
    for (unsigned k = 0; k < 1500; ++k) {
      ask(random() % surprise == 0 ? random() % 1000 : k % period, int(random() % 50 == 0));
      if (random() % surprise == 0 || (loop % 2 == 0 && k % period == 0)) {
        batcher.flush();
        ASSERT_EQ(ran.size(), asked.size());
      }
    }
  }
  batcher.flush();
  EXPECT_TRUE(ran == asked);
  EXPECT_GT(updates, 0);
  EXPECT_LT(single_launches, std::ssize(asked));
}

} // namespace
} // namespace weft::detail
