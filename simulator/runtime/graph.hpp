#pragma once

#include <memory>
#include <vector>

#include "checkers/stream_races.hpp"
#include "runtime/task.hpp"

namespace warpcheck::sim {

struct Graph;

struct GraphNode {
  Task task;
  std::vector<GraphNode*> dependencies;
  /// Instead of a task: a whole graph, or an event to record or to wait for.
  std::shared_ptr<Graph> child;
  cudaEvent_t recorded_event = nullptr;
  cudaEvent_t awaited_event = nullptr;
  /// The node that this one is a copy of. It may be gone.
  const GraphNode* original = nullptr;
  bool enabled = true;
  /// What cudaGraphKernelNodeGetParams hands out.
  std::vector<void*> argument_pointers;
};

struct Graph {
  GraphNode& add(Task task, std::vector<GraphNode*> dependencies);
  /// Its nodes are in an order in which they can run. Throws `Failure` if there is a cycle.
  std::shared_ptr<Graph> sorted_copy() const;

  std::vector<std::unique_ptr<GraphNode>> nodes;
};

/// A graph that can be launched. Branches that do not depend on one another run in different slots,
/// so that races between them are seen.
class GraphExecutable {
 public:
  explicit GraphExecutable(const Graph& source) : graph(source.sorted_copy()) {}
  GraphExecutable(const GraphExecutable&) = delete;
  GraphExecutable& operator=(const GraphExecutable&) = delete;
  ~GraphExecutable();

  /// `clock` says what the graph comes after, and then includes it.
  void launch(StreamClock& clock);

  std::shared_ptr<Graph> graph;
  /// Without this, it cannot be launched while it holds memory from the launch before.
  bool frees_on_launch = false;

 private:
  bool holds_memory() const;
  void submit(const Graph& part, StreamClock& clock);
  std::size_t slot_after(const StreamClock& clock);

  std::vector<std::size_t> slots_;
  StreamClock last_launch_;
};

/// The handles of graphs. `find_graph` throws `Failure` for one that is not there.
cudaGraph_t add_graph(std::shared_ptr<Graph> graph);
const std::shared_ptr<Graph>& find_graph(cudaGraph_t handle);
void remove_graph(cudaGraph_t handle);

}  // namespace warpcheck::sim
