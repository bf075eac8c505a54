#include "runtime/graph.hpp"

#include <unordered_map>

#include "report/text.hpp"
#include "runtime/entry.hpp"
#include "runtime/streams.hpp"
#include "runtime/work_queue.hpp"

namespace warpcheck::sim {
namespace {

std::unordered_map<cudaGraph_t, std::shared_ptr<Graph>>& graphs() {
  static auto* const all = new std::unordered_map<cudaGraph_t, std::shared_ptr<Graph>>;
  return *all;
}

}  // namespace

cudaGraph_t add_graph(std::shared_ptr<Graph> graph) {
  auto* const handle = reinterpret_cast<cudaGraph_t>(graph.get());
  graphs()[handle] = std::move(graph);
  return handle;
}

const std::shared_ptr<Graph>& find_graph(cudaGraph_t handle) {
  const auto graph = graphs().find(handle);
  require(graph != graphs().end());
  return graph->second;
}

void remove_graph(cudaGraph_t handle) { require(graphs().erase(handle) != 0); }

GraphNode& Graph::add(Task task, std::vector<GraphNode*> dependencies) {
  return *nodes.emplace_back(new GraphNode{std::move(task), std::move(dependencies)});
}

std::shared_ptr<Graph> Graph::sorted_copy() const {
  auto copy = std::make_shared<Graph>();
  std::unordered_map<const GraphNode*, GraphNode*> copies;
  const auto is_copied = [&](const GraphNode* node) { return copies.contains(node); };
  while (copies.size() < nodes.size()) {
    const std::size_t before = copies.size();
    for (const auto& node : nodes) {
      if (is_copied(node.get()) || !std::ranges::all_of(node->dependencies, is_copied)) continue;
      GraphNode& twin = *copy->nodes.emplace_back(std::make_unique<GraphNode>(*node));
      for (GraphNode*& dependency : twin.dependencies) dependency = copies[dependency];
      if (twin.child) twin.child = twin.child->sorted_copy();
      twin.original = node.get();
      copies[node.get()] = &twin;
    }
    require(copies.size() != before);
  }
  return copy;
}

GraphExecutable::~GraphExecutable() {
  for (const std::size_t slot : slots_) work_queue().return_slot(slot);
}

std::size_t GraphExecutable::slot_after(const StreamClock& clock) {
  for (const std::size_t slot : slots_) {
    if (clock[slot] == work_queue().submitted()[slot]) return slot;
  }
  return slots_.emplace_back(work_queue().take_slot());
}

void GraphExecutable::submit(const Graph& part, StreamClock& clock) {
  const StreamClock start = clock;
  std::unordered_map<const GraphNode*, StreamClock> after;
  for (const auto& node : part.nodes) {
    StreamClock own = start;
    for (const GraphNode* const dependency : node->dependencies) own.join(after[dependency]);
    if (node->child) {
      submit(*node->child, own);
    } else if (node->recorded_event != nullptr) {
      streams().event(node->recorded_event).record(own);
    } else if (node->awaited_event != nullptr) {
      own.join(streams().event(node->awaited_event).clock);
    } else if (node->enabled) {
      const std::size_t slot = slot_after(own);
      const auto branch = std::ranges::find(slots_, slot) - slots_.begin() + 1;
      work_queue().submit(slot, text("branch ", branch, " of a graph"), own, node->task);
    }
    clock.join(own);
    after[node.get()] = std::move(own);
  }
}

bool GraphExecutable::holds_memory() const {
  // Work that is still waiting may yet free it.
  if (StreamClock().covers(last_launch_) || !work_queue().is_done(work_queue().submitted()))
    return false;
  return std::ranges::any_of(graph->nodes, [](const auto& node) {
    const auto* const allocate = std::get_if<AllocateTask>(&node->task.what);
    return allocate != nullptr && !allocate->allocation->freed;
  });
}

void GraphExecutable::launch(StreamClock& clock) {
  require(frees_on_launch || !holds_memory());
  clock.join(last_launch_);
  submit(*graph, clock);
  last_launch_ = clock;
}

}  // namespace warpcheck::sim
