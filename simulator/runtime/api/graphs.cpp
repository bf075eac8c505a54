// Building, changing and launching graphs.
#include <unordered_map>

#include "report/findings.hpp"
#include "runtime/entry.hpp"
#include "runtime/streams.hpp"

namespace warpcheck::sim {
namespace {

using Executables = std::unordered_map<cudaGraphExec_t, std::unique_ptr<GraphExecutable>>;

Executables& executables() {
  static auto* const all = new Executables;
  return *all;
}

GraphExecutable& find_executable(cudaGraphExec_t handle) {
  const auto found = executables().find(handle);
  require(found != executables().end());
  return *found->second;
}

GraphNode& node_of(cudaGraphNode_t handle) { return out(reinterpret_cast<GraphNode*>(handle)); }
cudaGraphNode_t handle_of(GraphNode* node) { return reinterpret_cast<cudaGraphNode_t>(node); }

GraphNode& copy_in(const Graph& graph, cudaGraphNode_t original) {
  const auto is_copy = [&](const auto& node) { return node->original == &node_of(original); };
  const auto copy = std::ranges::find_if(graph.nodes, is_copy);
  require(copy != graph.nodes.end());
  return **copy;
}

// What each kind of node does, from the arguments that its calls end with.
template <class What>
Task checked(What what) {
  check(what);
  return {this_thread_state().call, std::move(what)};
}

Task task_of() { return {}; }
Task task_of(const cudaMemcpy3DParms* copy) { return checked(make_copy_task(copy)); }

Task task_of(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction) {
  return checked(linear_copy(to, from, bytes, direction));
}

Task task_of(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
             cudaMemcpyKind direction) {
  return checked(linear_copy_to_symbol(symbol, from, bytes, offset, direction));
}

Task task_of(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
             cudaMemcpyKind direction) {
  return checked(linear_copy_from_symbol(to, symbol, bytes, offset, direction));
}

Task task_of(cudaMemAllocNodeParams* parameters) {
  cudaMemAllocNodeParams& asked = out(parameters);
  return make_allocation_task(&asked.dptr, asked.bytesize, Pool::graph);
}

Task task_of(void** pointer, std::size_t bytes) {
  return make_allocation_task(pointer, bytes, Pool::graph);
}
Task task_of(void* doomed) { return make_free_node_task(doomed); }

Task task_of(const cudaMemsetParams* parameters) {
  const cudaMemsetParams& fill = out(parameters);
  require(fill.elementSize == 1 || fill.elementSize == 2 || fill.elementSize == 4);
  return checked(FillTask{{address_of(fill.dst), fill.pitch},
                          {fill.width * fill.elementSize, fill.height},
                          fill.value,
                          fill.elementSize});
}

Task task_of(const cudaKernelNodeParams* parameters) {
  const cudaKernelNodeParams& kernel = out(parameters);
  if (kernel.extra != nullptr) cannot_run("the simulator lacks kernel arguments given as `extra`");
  return {this_thread_state().call,
          make_kernel_task(kernel.func, kernel.gridDim, kernel.blockDim, kernel.kernelParams,
                           kernel.sharedMemBytes, false)};
}

Task task_of(const cudaHostNodeParams* parameters) {
  return {this_thread_state().call,
          HostTask{[host = out(parameters)](cudaError_t /*status*/) { host.fn(host.userData); }}};
}

constexpr auto add_node = [](cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             std::size_t count, auto... what) {
  std::vector<GraphNode*> dependencies;
  for (auto* const dependency : std::span(after, count))
    dependencies.push_back(&node_of(dependency));
  out(node) = handle_of(&find_graph(graph)->add(task_of(what...), std::move(dependencies)));
};

void add_child(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
               std::size_t count, cudaGraph_t child) {
  auto copy = find_graph(child)->sorted_copy();
  add_node(node, graph, after, count);
  node_of(*node).child = std::move(copy);
}

template <cudaEvent_t GraphNode::* role>
void add_event_node(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                    std::size_t count, cudaEvent_t event) {
  streams().event(event);
  add_node(node, graph, after, count);
  node_of(*node).*role = event;
}

#if CUDART_VERSION >= 12020
/// From CUDA 13 on, the data of the edges comes before the count.
constexpr auto add_any_node = [](cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, auto... rest) {
  const auto count = std::get<std::size_t>(std::tuple(rest...));
  cudaGraphNodeParams& given = out(std::get<cudaGraphNodeParams*>(std::tuple(rest...)));
  const auto add = [&](const auto& parameters) {
    add_node(node, graph, after, count, &parameters);
  };
  switch (given.type) {
    case cudaGraphNodeTypeEmpty:
      return add_node(node, graph, after, count);
    case cudaGraphNodeTypeKernel:
      return add(cudaKernelNodeParams{given.kernel.func, given.kernel.gridDim,
                                      given.kernel.blockDim, given.kernel.sharedMemBytes,
                                      given.kernel.kernelParams, given.kernel.extra});
    case cudaGraphNodeTypeMemcpy:
      return add(given.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return add(cudaMemsetParams{given.memset.dst, given.memset.pitch, given.memset.value,
                                  given.memset.elementSize, given.memset.width,
                                  given.memset.height});
    case cudaGraphNodeTypeHost:
      return add(cudaHostNodeParams{given.host.fn, given.host.userData});
    case cudaGraphNodeTypeGraph:
      return add_child(node, graph, after, count, given.graph.graph);
    case cudaGraphNodeTypeWaitEvent:
      return add_event_node<&GraphNode::awaited_event>(node, graph, after, count,
                                                       given.eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return add_event_node<&GraphNode::recorded_event>(node, graph, after, count,
                                                        given.eventRecord.event);
    case cudaGraphNodeTypeMemAlloc:
      return add_node(node, graph, after, count, &given.alloc.dptr, given.alloc.bytesize);
    case cudaGraphNodeTypeMemFree:
      return add_node(node, graph, after, count, given.free.dptr);
    default:
      cannot_run("the simulator lacks conditional nodes and external semaphores in graphs");
  }
};
#endif

void replace_task(GraphNode& node, Task task) {
  require(node.task.what.index() == task.what.index());
  node.task = std::move(task);
}

constexpr auto set_node = [](cudaGraphNode_t node, auto... what) {
  replace_task(node_of(node), task_of(what...));
};

constexpr auto set_executable_node = [](cudaGraphExec_t executable, cudaGraphNode_t node,
                                        auto... what) {
  replace_task(copy_in(*find_executable(executable).graph, node), task_of(what...));
};

void get_kernel_node(cudaGraphNode_t handle, cudaKernelNodeParams* parameters) {
  GraphNode& node = node_of(handle);
  KernelTask& task = out(std::get_if<KernelTask>(&node.task.what));
  node.argument_pointers.clear();
  for (const Slice& parameter : task.kernel->decoded().entry().parameters) {
    node.argument_pointers.push_back(&task.parameters[parameter.offset]);
  }
  const auto extent = [](const Dim3& size) { return dim3(size[0], size[1], size[2]); };
  out(parameters) = {const_cast<void*>(task.kernel->host_function),
                     extent(task.shape.grid),
                     extent(task.shape.block),
                     static_cast<unsigned>(task.shape.dynamic_shared_bytes),
                     node.argument_pointers.data(),
                     nullptr};
}

void set_enabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned enabled) {
  copy_in(*find_executable(executable).graph, node).enabled = enabled != 0;
}

/// From CUDA 13 on, the data of the edges comes before the count.
template <bool adds>
constexpr auto change_edges =
    [](cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, auto... rest) {
      find_graph(graph);
      for (std::size_t i = 0; i < std::get<std::size_t>(std::tuple(rest...)); ++i) {
        auto& dependencies = node_of(to[i]).dependencies;
        require(adds == (std::ranges::count(dependencies, &node_of(from[i])) == 0));
        adds ? dependencies.push_back(&node_of(from[i]))
             : void(std::erase(dependencies, &node_of(from[i])));
      }
    };

template <bool roots_only>
void get_nodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* count) {
  const std::size_t room = nodes != nullptr ? out(count) : SIZE_MAX;
  out(count) = 0;
  for (const auto& node : find_graph(graph)->nodes) {
    if (*count == room || (roots_only && !node->dependencies.empty())) continue;
    if (nodes != nullptr) nodes[*count] = handle_of(node.get());
    ++*count;
  }
}

void get_type(cudaGraphNode_t handle, cudaGraphNodeType* type) {
  // In the order of the alternatives of `Task::what`.
  constexpr cudaGraphNodeType types[] = {cudaGraphNodeTypeEmpty,  cudaGraphNodeTypeMemcpy,
                                         cudaGraphNodeTypeMemset, cudaGraphNodeTypeKernel,
                                         cudaGraphNodeTypeHost,   cudaGraphNodeTypeMemAlloc,
                                         cudaGraphNodeTypeMemFree};
  const GraphNode& node = node_of(handle);
  out(type) = node.child                       ? cudaGraphNodeTypeGraph
              : node.recorded_event != nullptr ? cudaGraphNodeTypeEventRecord
              : node.awaited_event != nullptr  ? cudaGraphNodeTypeWaitEvent
                                               : types[node.task.what.index()];
}

void create(cudaGraph_t* graph, unsigned flags) {
  require(flags == 0);
  out(graph) = add_graph(std::make_shared<Graph>());
}
void clone(cudaGraph_t* copy, cudaGraph_t graph) {
  out(copy) = add_graph(find_graph(graph)->sorted_copy());
}

void find_in_clone(cudaGraphNode_t* node, cudaGraphNode_t original, cudaGraph_t copy) {
  out(node) = handle_of(&copy_in(*find_graph(copy), original));
}

constexpr auto instantiate = [](cudaGraphExec_t* handle, cudaGraph_t graph, auto flags) {
  streams().forbid_during_capture();
  auto executable = std::make_unique<GraphExecutable>(*find_graph(graph));
  executable->frees_on_launch = (flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0;
  out(handle) = reinterpret_cast<cudaGraphExec_t>(executable.get());
  executables()[*handle] = std::move(executable);
};

void instantiate_with(cudaGraphExec_t* handle, cudaGraph_t graph,
                      cudaGraphInstantiateParams* parameters) {
  out(parameters).result_out = cudaGraphInstantiateError;
  instantiate(handle, graph, parameters->flags);
  parameters->result_out = cudaGraphInstantiateSuccess;
}

void destroy_executable(cudaGraphExec_t handle) { require(executables().erase(handle) != 0); }

void update(cudaGraphExec_t handle, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* information) {
  GraphExecutable& executable = find_executable(handle);
  auto fresh = find_graph(graph)->sorted_copy();
  const auto alike = [](const auto& a, const auto& b) {
    return a->task.what.index() == b->task.what.index() &&
           a->dependencies.size() == b->dependencies.size();
  };
  const bool fits = std::ranges::equal(fresh->nodes, executable.graph->nodes, alike);
  if (information != nullptr) {
    *information = {fits ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged};
  }
  require(fits, cudaErrorGraphExecUpdateFailure);
  for (std::size_t i = 0; i < fresh->nodes.size(); ++i) {
    fresh->nodes[i]->original = executable.graph->nodes[i]->original;
  }
  executable.graph = std::move(fresh);
}

void launch(cudaGraphExec_t handle, cudaStream_t on) {
  find_executable(handle).launch(streams().position(streams().stream(on)));
}

}  // namespace

Entries graph_entries() {
  return {
      WARPCHECK_CALL(cudaGraphCreate, create),
      WARPCHECK_CALL(cudaGraphDestroy, remove_graph),
      WARPCHECK_CALL(cudaGraphClone, clone),
      WARPCHECK_CALL(cudaGraphNodeFindInClone, find_in_clone),
      WARPCHECK_CALL(cudaGraphAddEmptyNode, add_node),
      WARPCHECK_CALL(cudaGraphAddKernelNode, add_node),
      WARPCHECK_CALL(cudaGraphAddMemcpyNode, add_node),
      WARPCHECK_CALL(cudaGraphAddMemcpyNode1D, add_node),
      WARPCHECK_CALL(cudaGraphAddMemcpyNodeToSymbol, add_node),
      WARPCHECK_CALL(cudaGraphAddMemcpyNodeFromSymbol, add_node),
      WARPCHECK_CALL(cudaGraphAddMemsetNode, add_node),
      WARPCHECK_CALL(cudaGraphAddMemAllocNode, add_node),
      WARPCHECK_CALL(cudaGraphAddMemFreeNode, add_node),
#if CUDART_VERSION >= 12020
      WARPCHECK_CALL(cudaGraphAddNode, add_any_node),
#endif
      WARPCHECK_CALL(cudaGraphAddHostNode, add_node),
      WARPCHECK_CALL(cudaGraphAddChildGraphNode, add_child),
      WARPCHECK_CALL(cudaGraphAddEventRecordNode, add_event_node<&GraphNode::recorded_event>),
      WARPCHECK_CALL(cudaGraphAddEventWaitNode, add_event_node<&GraphNode::awaited_event>),
      WARPCHECK_CALL(cudaGraphAddDependencies, change_edges<true>),
      WARPCHECK_CALL(cudaGraphRemoveDependencies, change_edges<false>),
      WARPCHECK_CALL(cudaGraphGetNodes, get_nodes<false>),
      WARPCHECK_CALL(cudaGraphGetRootNodes, get_nodes<true>),
      WARPCHECK_CALL(cudaGraphNodeGetType, get_type),
      WARPCHECK_CALL(cudaGraphKernelNodeGetParams, get_kernel_node),
      WARPCHECK_CALL(cudaGraphKernelNodeSetParams, set_node),
      WARPCHECK_CALL(cudaGraphMemcpyNodeSetParams, set_node),
      WARPCHECK_CALL(cudaGraphMemcpyNodeSetParams1D, set_node),
      WARPCHECK_CALL(cudaGraphMemcpyNodeSetParamsToSymbol, set_node),
      WARPCHECK_CALL(cudaGraphMemcpyNodeSetParamsFromSymbol, set_node),
      WARPCHECK_CALL(cudaGraphMemsetNodeSetParams, set_node),
      WARPCHECK_CALL(cudaGraphHostNodeSetParams, set_node),
      WARPCHECK_CALL(cudaGraphExecKernelNodeSetParams, set_executable_node),
      WARPCHECK_CALL(cudaGraphExecMemcpyNodeSetParams, set_executable_node),
      WARPCHECK_CALL(cudaGraphExecMemcpyNodeSetParams1D, set_executable_node),
      WARPCHECK_CALL(cudaGraphExecMemcpyNodeSetParamsToSymbol, set_executable_node),
      WARPCHECK_CALL(cudaGraphExecMemcpyNodeSetParamsFromSymbol, set_executable_node),
      WARPCHECK_CALL(cudaGraphExecMemsetNodeSetParams, set_executable_node),
      WARPCHECK_CALL(cudaGraphExecHostNodeSetParams, set_executable_node),
      WARPCHECK_CALL(cudaGraphNodeSetEnabled, set_enabled),
      WARPCHECK_CALL(cudaGraphInstantiate, instantiate),
      WARPCHECK_CALL(cudaGraphInstantiateWithFlags, instantiate),
      WARPCHECK_CALL(cudaGraphInstantiateWithParams, instantiate_with),
      WARPCHECK_CALL(cudaGraphExecDestroy, destroy_executable),
      WARPCHECK_CALL(cudaGraphExecUpdate, update),
      WARPCHECK_CALL(cudaGraphUpload, no_effect),
      WARPCHECK_CALL(cudaDeviceGraphMemTrim, no_effect),
      WARPCHECK_CALL(cudaGraphLaunch, launch),
  };
}

}  // namespace warpcheck::sim
