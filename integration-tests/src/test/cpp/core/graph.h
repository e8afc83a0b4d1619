// Graphs of kernel nodes, and their executable forms.
#pragma once
#include <vector>

#include "launch.h"

namespace heddle {

struct Graph {
  struct Node {
    uintptr_t handle;
    std::vector<size_t> dependencies;
    const void* function;
    std::function<void()> work;
  };

  std::vector<Node> nodes;

  size_t position(const void* handle) const;
};

// A copy, which later changes to the graph do not reach.
struct Executable {
  Graph own;
  std::weak_ptr<Graph> source;
  // Each queued launch holds this too.
  std::shared_ptr<int> token = std::make_shared<int>();
};

// Returns the node's handle. Its arguments are copied.
uintptr_t add_kernel_node(Context& context, const void* graph, const std::vector<const void*>& dependencies, const void* function,
                          std::function<void()> work);
std::shared_ptr<Executable> instantiate(Context& context, const void* graph);
void update_kernel_node(Context& context, const void* executable, const void* node, const void* function, std::function<void()> work);
void queue_graph(Context& context, const void* executable, const void* stream);

}  // namespace heddle
