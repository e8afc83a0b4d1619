// Memory, streams, events, modules, launches and graphs.
#include "../core/graph.h"
#include "../core/transfers.h"
#include "state.h"

namespace heddle::cuda {
namespace {

Place on_device(CUdeviceptr address, size_t pitch = 0) { return {current().device, address, pitch}; }
Place on_host(const void* address) { return {current().pinned, reinterpret_cast<uintptr_t>(address)}; }

void copy_layer(const CUDA_MEMCPY3D& copy, CUstream stream) {
  require(copy.srcMemoryType == CU_MEMORYTYPE_DEVICE && copy.dstMemoryType == CU_MEMORYTYPE_DEVICE && copy.Depth == 1,
          Problem::invalid_value, "the double copies one layer of device memory");
  require(!(copy.srcXInBytes | copy.srcY | copy.srcZ | copy.dstXInBytes | copy.dstY | copy.dstZ),
          Problem::invalid_value, "the double takes no origins");
  require(!copy.srcLOD && !copy.dstLOD && !copy.reserved0 && !copy.reserved1, Problem::invalid_value, "a field that must be zero");
  require(copy.srcHeight >= copy.Height && copy.dstHeight >= copy.Height, Problem::invalid_value, "more rows than a layer has");
  queue_rows(current(), stream, on_device(copy.dstDevice, copy.dstPitch), on_device(copy.srcDevice, copy.srcPitch),
             copy.WidthInBytes, copy.Height);
}

const ExtraMarkers markers = {reinterpret_cast<void*>(CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT),
                              reinterpret_cast<void*>(CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT),
                              reinterpret_cast<void*>(CU_LAUNCH_PARAM_END_AS_INT)};

std::function<void()> work_of(const CUDA_KERNEL_NODE_PARAMS* node) {
  require(node, Problem::invalid_value, "a node without parameters");
  if (is_idle()) return [] {};
  LaunchRequest request = {node->func, {node->gridDimX, node->gridDimY, node->gridDimZ}, {node->blockDimX, node->blockDimY, node->blockDimZ},
                           node->sharedMemBytes, nullptr, node->kernelParams, node->extra};
  return prepare_launch(current(), request, markers);
}

}  // namespace

}  // namespace heddle::cuda

using namespace heddle;
using namespace heddle::cuda;

HEDDLE_API CUresult cuMemAlloc_v2(CUdeviceptr* address, size_t bytes) { CUDA_CALL(*address = current().allocate(bytes)); }

// The documentation says only that freeing may wait for queued work, so here it does not.
HEDDLE_API CUresult cuMemFree_v2(CUdeviceptr address) { CUDA_CALL(current().device.free(address)); }

HEDDLE_API CUresult cuMemAllocHost_v2(void** address, size_t bytes) {
  CUDA_CALL(*address = reinterpret_cast<void*>(current().pinned.allocate(bytes)));
}

HEDDLE_API CUresult cuMemFreeHost(void* address) { CUDA_CALL(current().pinned.free(reinterpret_cast<uintptr_t>(address))); }

HEDDLE_API CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char value, size_t count, CUstream stream) {
  CUDA_CALL(queue_fill(current(), stream, address, count, 1, value));
}

HEDDLE_API CUresult cuMemsetD16Async(CUdeviceptr address, unsigned short value, size_t count, CUstream stream) {
  CUDA_CALL(queue_fill(current(), stream, address, count, 2, value));
}

HEDDLE_API CUresult cuMemsetD32Async(CUdeviceptr address, unsigned value, size_t count, CUstream stream) {
  CUDA_CALL(queue_fill(current(), stream, address, count, 4, value));
}

HEDDLE_API CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr target, const void* source, size_t bytes, CUstream stream) {
  CUDA_CALL(queue_copy(current(), stream, on_device(target), on_host(source), bytes));
}

HEDDLE_API CUresult cuMemcpyDtoHAsync_v2(void* target, CUdeviceptr source, size_t bytes, CUstream stream) {
  CUDA_CALL(queue_copy(current(), stream, on_host(target), on_device(source), bytes));
}

HEDDLE_API CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr target, CUdeviceptr source, size_t bytes, CUstream stream) {
  CUDA_CALL(queue_copy(current(), stream, on_device(target), on_device(source), bytes));
}

HEDDLE_API CUresult cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D* copy, CUstream stream) { CUDA_CALL(copy_layer(*copy, stream)); }

HEDDLE_API CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  CUDA_CALL(require(flags <= CU_STREAM_NON_BLOCKING, Problem::invalid_value, "unknown flags");
            current().streams.add(stream, std::make_shared<Stream>()));
}

HEDDLE_API CUresult cuStreamSynchronize(CUstream stream) { CUDA_CALL(current().synchronize(stream)); }
HEDDLE_API CUresult cuStreamDestroy_v2(CUstream stream) { CUDA_CALL(current().destroy_stream(stream)); }

HEDDLE_API CUresult cuEventCreate(CUevent* event, unsigned flags) {
  CUDA_CALL(require(flags <= (CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING), Problem::invalid_value, "unknown flags");
            current().events.add(event, std::make_shared<Event>()));
}

HEDDLE_API CUresult cuEventRecord(CUevent event, CUstream stream) { CUDA_CALL(current().record(event, stream)); }
HEDDLE_API CUresult cuEventSynchronize(CUevent event) { CUDA_CALL(current().await(event)); }
HEDDLE_API CUresult cuEventDestroy_v2(CUevent event) { CUDA_CALL(current().events.remove(event)); }

HEDDLE_API CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  CUDA_CALL(current().modules.add(module, std::make_shared<Module>(image)));
}

HEDDLE_API CUresult cuModuleUnload(CUmodule module) { CUDA_CALL(current().unload(module)); }

HEDDLE_API CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  CUDA_CALL(current().functions.add(function, std::make_shared<Function>(current().modules.at(module), name)));
}

HEDDLE_API CUresult cuFuncGetAttribute(int* value, CUfunction_attribute which, CUfunction function) {
  CUDA_CALL(require(which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK || which == CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
                    Problem::invalid_value, "an attribute that the double does not have");
            int threads = current().functions.at(function)->entry().max_threads;
            *value = which == CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES ? 0 : threads);
}

HEDDLE_API CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int threads, size_t) {
  CUDA_CALL(*blocks = current().functions.at(function)->resident_blocks(threads));
}

HEDDLE_API CUresult cuLaunchKernel(CUfunction function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                                   unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                                   CUstream stream, void** parameters, void** extra) {
  if (is_idle()) return CUDA_SUCCESS;
  LaunchRequest request = {function, {blocks_x, blocks_y, blocks_z}, {threads_x, threads_y, threads_z}, shared_bytes, stream, parameters, extra};
  CUDA_CALL(queue_launch(current(), request, markers));
}

HEDDLE_API CUresult cuGraphCreate(CUgraph* graph, unsigned flags) {
  CUDA_CALL(require(flags == 0, Problem::invalid_value, "flags must be zero"); current().graphs.add(graph, std::make_shared<Graph>()));
}

HEDDLE_API CUresult cuGraphAddKernelNode_v2(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                                            const CUDA_KERNEL_NODE_PARAMS* parameters) {
  CUDA_CALL(require(node && (dependencies || count == 0), Problem::invalid_value, "a null pointer");
            auto work = work_of(parameters);
            *node = reinterpret_cast<CUgraphNode>(add_kernel_node(current(), graph, std::vector<const void*>(dependencies, dependencies + count), parameters->func, work)));
}

HEDDLE_API CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
  CUDA_CALL(require(flags == 0, Problem::invalid_value, "flags that the double does not have");
            current().executables.add(executable, instantiate(current(), graph)));
}

HEDDLE_API CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec executable, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* parameters) {
  CUDA_CALL(auto work = work_of(parameters); update_kernel_node(current(), executable, node, parameters->func, work));
}

HEDDLE_API CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  if (is_idle()) return CUDA_SUCCESS;
  CUDA_CALL(queue_graph(current(), executable, stream));
}

// Launches that are queued still run.
HEDDLE_API CUresult cuGraphExecDestroy(CUgraphExec executable) { CUDA_CALL(current().executables.remove(executable)); }
HEDDLE_API CUresult cuGraphDestroy(CUgraph graph) { CUDA_CALL(current().graphs.remove(graph)); }
