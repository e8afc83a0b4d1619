// Memory, streams, events, modules, launches and graphs.
#include "../core/graph.h"
#include "../core/transfers.h"
#include "state.h"

namespace heddle::hip {
namespace {

uintptr_t number(const void* address) { return reinterpret_cast<uintptr_t>(address); }

Place place(const void* address, bool on_host, size_t pitch = 0) {
  return {on_host ? current().pinned : current().device, number(address), pitch};
}

void check_kind(hipMemcpyKind kind) {
  require(kind >= hipMemcpyHostToDevice && kind <= hipMemcpyDeviceToDevice, Problem::invalid_value, "a direction that the double does not have");
}

const ExtraMarkers markers = {reinterpret_cast<void*>(HIP_LAUNCH_PARAM_BUFFER_POINTER),
                              reinterpret_cast<void*>(HIP_LAUNCH_PARAM_BUFFER_SIZE),
                              reinterpret_cast<void*>(HIP_LAUNCH_PARAM_END)};

// ROCm copies a node's extra list by position.
std::function<void()> work_of(const hipKernelNodeParams* node) {
  require(node, Problem::invalid_value, "a node without parameters");
  void** extra = node->extra;
  require(!extra || (extra[0] == markers.buffer && extra[2] == markers.size && extra[4] == markers.end), Problem::invalid_value,
          "an extra list in another order");
  LaunchRequest request = {node->func, {node->gridDim.x, node->gridDim.y, node->gridDim.z}, {node->blockDim.x, node->blockDim.y, node->blockDim.z},
                           node->sharedMemBytes, nullptr, node->kernelParams, extra};
  return prepare_launch(current(), request, markers);
}

}  // namespace

}  // namespace heddle::hip

using namespace heddle;
using namespace heddle::hip;

HEDDLE_API hipError_t hipMalloc(void** address, size_t bytes) { HIP_CALL(*address = reinterpret_cast<void*>(current().allocate(bytes))); }
HEDDLE_API hipError_t hipFree(void* address) { HIP_CALL(current().device.free(number(address))); }

HEDDLE_API hipError_t hipHostMalloc(void** address, size_t bytes, unsigned flags) {
  HIP_CALL(require(flags == hipHostMallocDefault, Problem::invalid_value, "flags that the double does not have");
           *address = reinterpret_cast<void*>(current().pinned.allocate(bytes)));
}

HEDDLE_API hipError_t hipHostFree(void* address) { HIP_CALL(current().pinned.free(number(address))); }

HEDDLE_API hipError_t hipMemsetD8Async(hipDeviceptr_t address, unsigned char value, size_t count, hipStream_t stream) {
  HIP_CALL(queue_fill(current(), stream, number(address), count, 1, value));
}

HEDDLE_API hipError_t hipMemsetD16Async(hipDeviceptr_t address, unsigned short value, size_t count, hipStream_t stream) {
  HIP_CALL(queue_fill(current(), stream, number(address), count, 2, value));
}

HEDDLE_API hipError_t hipMemsetD32Async(hipDeviceptr_t address, int value, size_t count, hipStream_t stream) {
  HIP_CALL(queue_fill(current(), stream, number(address), count, 4, value));
}

HEDDLE_API hipError_t hipMemcpyAsync(void* target, const void* source, size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
  HIP_CALL(check_kind(kind);
           queue_copy(current(), stream, place(target, kind == hipMemcpyDeviceToHost), place(source, kind == hipMemcpyHostToDevice), bytes));
}

HEDDLE_API hipError_t hipMemcpy2DAsync(void* target, size_t target_pitch, const void* source, size_t source_pitch,
                                       size_t row_bytes, size_t rows, hipMemcpyKind kind, hipStream_t stream) {
  HIP_CALL(check_kind(kind);
           queue_rows(current(), stream, place(target, kind == hipMemcpyDeviceToHost, target_pitch),
                      place(source, kind == hipMemcpyHostToDevice, source_pitch), row_bytes, rows));
}

HEDDLE_API hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  HIP_CALL(require(flags <= hipStreamNonBlocking, Problem::invalid_value, "unknown flags");
           current().streams.add(stream, std::make_shared<Stream>()));
}

HEDDLE_API hipError_t hipStreamSynchronize(hipStream_t stream) { HIP_CALL(current().synchronize(stream)); }
HEDDLE_API hipError_t hipStreamDestroy(hipStream_t stream) { HIP_CALL(current().destroy_stream(stream)); }

HEDDLE_API hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  HIP_CALL(require(flags <= (hipEventBlockingSync | hipEventDisableTiming), Problem::invalid_value, "unknown flags");
           current().events.add(event, std::make_shared<Event>()));
}

HEDDLE_API hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) { HIP_CALL(current().record(event, stream)); }
HEDDLE_API hipError_t hipEventSynchronize(hipEvent_t event) { HIP_CALL(current().await(event)); }
HEDDLE_API hipError_t hipEventDestroy(hipEvent_t event) { HIP_CALL(current().events.remove(event)); }

HEDDLE_API hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  HIP_CALL(current().modules.add(module, std::make_shared<Module>(image)));
}

HEDDLE_API hipError_t hipModuleUnload(hipModule_t module) { HIP_CALL(current().unload(module)); }

HEDDLE_API hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  HIP_CALL(current().functions.add(function, std::make_shared<Function>(current().modules.at(module), name)));
}

HEDDLE_API hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute which, hipFunction_t function) {
  HIP_CALL(require(which == HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK || which == HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
                    Problem::invalid_value, "an attribute that the double does not have");
           int threads = current().functions.at(function)->entry().max_threads;
            *value = which == HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES ? 0 : threads);
}

HEDDLE_API hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, hipFunction_t function, int threads, size_t) {
  HIP_CALL(*blocks = current().functions.at(function)->resident_blocks(threads));
}

HEDDLE_API hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                                            unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                                            hipStream_t stream, void** parameters, void** extra) {
  LaunchRequest request = {function, {blocks_x, blocks_y, blocks_z}, {threads_x, threads_y, threads_z}, shared_bytes, stream, parameters, extra};
  HIP_CALL(queue_launch(current(), request, markers));
}

HEDDLE_API hipError_t hipGraphCreate(hipGraph_t* graph, unsigned flags) {
  HIP_CALL(require(flags == 0, Problem::invalid_value, "flags must be zero"); current().graphs.add(graph, std::make_shared<Graph>()));
}

HEDDLE_API hipError_t hipGraphAddKernelNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* dependencies, size_t count,
                                            const hipKernelNodeParams* parameters) {
  HIP_CALL(require(node && (dependencies || count == 0), Problem::invalid_value, "a null pointer");
           auto work = work_of(parameters);
           *node = reinterpret_cast<hipGraphNode_t>(add_kernel_node(current(), graph, std::vector<const void*>(dependencies, dependencies + count), parameters->func, work)));
}

HEDDLE_API hipError_t hipGraphInstantiate(hipGraphExec_t* executable, hipGraph_t graph, hipGraphNode_t*, char*, size_t) {
  HIP_CALL(current().executables.add(executable, instantiate(current(), graph)));
}

HEDDLE_API hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t executable, hipGraphNode_t node, const hipKernelNodeParams* parameters) {
  HIP_CALL(auto work = work_of(parameters); update_kernel_node(current(), executable, node, parameters->func, work));
}

HEDDLE_API hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) { HIP_CALL(queue_graph(current(), executable, stream)); }

// Unlike CUDA's, the documentation does not allow for launches that are still queued.
HEDDLE_API hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
  HIP_CALL(require(current().executables.at(executable)->token.use_count() == 1, Problem::invalid_value, "a graph that is still queued");
           current().executables.remove(executable));
}

HEDDLE_API hipError_t hipGraphDestroy(hipGraph_t graph) { HIP_CALL(current().graphs.remove(graph)); }
