#include "graph.h"

#include <algorithm>

namespace heddle {

size_t Graph::position(const void* handle) const {
  auto found = std::ranges::find(nodes, reinterpret_cast<uintptr_t>(handle), &Node::handle);
  require(found != nodes.end(), Problem::invalid_value, "a node that is not one of this graph");
  return found - nodes.begin();
}

uintptr_t add_kernel_node(Context& context, const void* graph, const std::vector<const void*>& dependencies, const void* function,
                          std::function<void()> work) {
  Graph& target = *context.graphs.at(graph);
  std::vector<size_t> positions;
  for (const void* dependency : dependencies) {
    size_t position = target.position(dependency);
    require(std::ranges::count(positions, position) == 0, Problem::invalid_value, "a dependency that is named twice");
    positions.push_back(position);
  }
  return target.nodes.emplace_back(fresh_handle(), positions, function, std::move(work)).handle;
}

std::shared_ptr<Executable> instantiate(Context& context, const void* graph) {
  const std::shared_ptr<Graph>& source = context.graphs.at(graph);
  return std::make_shared<Executable>(*source, source);
}

void update_kernel_node(Context& context, const void* executable, const void* node, const void* function, std::function<void()> work) {
  Executable& target = *context.executables.at(executable);
  require(!target.source.expired(), Problem::invalid_value, "a node of a graph that has been destroyed");
  Graph::Node& own = target.own.nodes[target.own.position(node)];
  require(own.function == function, Problem::invalid_value, "the double does not give a node another function");
  own.work = std::move(work);
}

// Only dependencies order the nodes: of those that may run, the one that was added last goes first. The queue gets copies, which
// no later update reaches.
void queue_graph(Context& context, const void* executable, const void* stream) {
  const Executable& graph = *context.executables.at(executable);
  context.streams.at(stream);
  const auto& nodes = graph.own.nodes;
  for (const Graph::Node& node : nodes) context.functions.at(node.function)->entry();
  std::vector<bool> queued(nodes.size());
  auto is_ready = [&](size_t at) { return !queued[at] && std::ranges::all_of(nodes[at].dependencies, [&](size_t each) { return queued[each]; }); };
  for (size_t count = 0; count < nodes.size(); count++) {
    size_t next = nodes.size() - 1;
    while (!is_ready(next)) next--;
    queued[next] = true;
    context.queue(stream, [work = nodes[next].work, token = graph.token] { work(); });
  }
}

}  // namespace heddle
