#include "driver/launch_batcher.hpp"

#include <algorithm>

namespace weft::detail {
namespace {

constexpr int surest = 4;
constexpr int cost_of_miss = 2;
/// More successors than this are no pattern, and would make the search slow.
constexpr std::size_t max_children = 256;

} // namespace

LaunchBatcher::Node &LaunchBatcher::child_for(const LaunchShape &shape) {
  std::list<Node> &children = (path_.empty() ? root_ : *path_.back()).children;
  if (const auto known = std::ranges::find(children, shape, &Node::shape);
      known != children.end()) {
    children.splice(children.begin(), children, known);
  } else {
    if (children.size() == max_children)
      children.pop_back();
    children.emplace_front().shape = shape;
    ++trie_nodes_;
  }
  return children.front();
}

void LaunchBatcher::launch(const LaunchShape &shape, std::span<const std::byte> parameter) {
  if (path_.empty()) {
    if (trie_nodes_ >= max_trie_nodes) {
      root_.children.clear();
      trie_nodes_ = 0;
    }
    began_ = now_();
  }
  Node &node = child_for(shape);
  KernelLaunch &own = batch_[path_.size()];
  own.shape = shape;
  own.parameter.assign(parameter.begin(), parameter.end());
  path_.push_back(&node);

  if (queued_ > 0 || node.reaches_graph <= 0)
    release();
  else if (node.graph)
    replay(node);
  if (node.graph || path_.size() == longest_batch)
    flush();
}

void LaunchBatcher::release() {
  try {
    for (; queued_ < path_.size(); ++queued_)
      launcher_.launch(batch_[queued_].shape, batch_[queued_].parameter.data());
  } catch (...) {
    path_.clear();
    queued_ = 0;
    throw;
  }
}

void LaunchBatcher::replay(Node &last) {
  queued_ = path_.size();
  for (std::size_t i = 0; i < path_.size(); ++i) {
    if (last.in_graph[i].parameter != batch_[i].parameter) {
      last.graph->update(i, batch_[i]);
      last.in_graph[i].parameter = batch_[i].parameter;
    }
  }
  last.graph->launch();
}

void LaunchBatcher::flush() {
  if (path_.empty())
    return;
  release();
  end_batch();
}

void LaunchBatcher::end_batch() {
  Node &last = *path_.back();
  const bool is_quick = now_() - began_ < patience;
  if (is_quick && !last.graph && path_.size() >= shortest_graph &&
      ++last.ends >= batches_before_graph) {
    last.ends = 0;
    last.in_graph.assign(batch_.begin(), batch_.begin() + std::ssize(path_));
    last.graph = launcher_.make_graph(last.in_graph);
  }
  const int change = is_quick && last.graph ? 1 : -cost_of_miss;
  for (Node *node : path_) {
    node->reaches_graph = std::clamp(node->reaches_graph + change, -1, surest);
    if (node != &last)
      node->ends = std::max(node->ends - 1, 0);
  }
  path_.clear();
  queued_ = 0;
}

std::optional<Clock::time_point> LaunchBatcher::deadline() const {
  return queued_ < path_.size() ? std::optional(began_ + patience) : std::nullopt;
}

} // namespace weft::detail
