// Initialisation, devices and contexts.
#include <cstdio>

#include "../core/settings.h"
#include "../core/vendor.h"
#include "state.h"

namespace heddle::cuda {
namespace {

struct Primary {
  CUcontext handle = reinterpret_cast<CUcontext>(fresh_handle());
  int retained = 0;
  std::unique_ptr<Context> context;
};

constexpr int h100_multiprocessors = 132;

bool initialized;
auto& primaries = *new std::map<CUdevice, Primary>;
thread_local CUcontext bound;

Context& context_of(CUcontext handle) {
  for (auto& [device, primary] : primaries) {
    if (primary.handle == handle && primary.context) return *primary.context;
  }
  throw Error{Problem::invalid_context, "no live context is current on this thread"};
}

void check_device(CUdevice device) {
  require_initialized();
  Context::check_device(device);
}

int attribute(CUdevice_attribute which) {
  switch (which) {
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return vendor::max_threads_per_block;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X: return vendor::max_threads[0];
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y: return vendor::max_threads[1];
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: return vendor::max_threads[2];
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return vendor::max_blocks[0];
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y: return vendor::max_blocks[1];
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: return vendor::max_blocks[2];
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: return vendor::shared_bytes;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE: return vendor::warp_width;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return is_idle() ? h100_multiprocessors : vendor::multiprocessors;
    case CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT: return Context::watchdog_milliseconds() > 0;
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return vendor::cache_bytes;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return capability() / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return capability() % 10;
    default: throw Error{Problem::invalid_value, "an attribute that the double does not have"};
  }
}

}  // namespace

void require_initialized() { require(initialized, Problem::not_initialized, "cuInit has not been called"); }

Context& current() {
  require_initialized();
  return context_of(bound).healthy();
}

bool is_idle() {
  static const bool idle = !setting("IDLE").empty();
  return idle;
}

int capability() { return std::atoi(setting("ARCHITECTURE", "sm_90").c_str() + 3); }
int driver_version() { return number_setting("DRIVER", 12090); }

}  // namespace heddle::cuda

using namespace heddle;
using namespace heddle::cuda;

HEDDLE_API CUresult cuInit(unsigned flags) {
  CUDA_CALL(require(flags == 0, Problem::invalid_value, "flags must be zero");
            require(Context::device_count() > 0, Problem::no_device, "no device");
            initialized = true);
}

HEDDLE_API CUresult cuDriverGetVersion(int* version) { CUDA_CALL(*version = driver_version()); }

HEDDLE_API CUresult cuDeviceGetCount(int* count) { CUDA_CALL(require_initialized(); *count = Context::device_count()); }

HEDDLE_API CUresult cuDeviceGet(CUdevice* device, int ordinal) { CUDA_CALL(check_device(ordinal); *device = ordinal); }

HEDDLE_API CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  CUDA_CALL(check_device(device); std::snprintf(name, size, "CUDA test double"));
}

HEDDLE_API CUresult cuDeviceTotalMem_v2(size_t* bytes, CUdevice device) {
  CUDA_CALL(check_device(device); *bytes = Context::memory_bytes());
}

HEDDLE_API CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice device) {
  CUDA_CALL(check_device(device); *value = attribute(which));
}

HEDDLE_API CUresult cuDevicePrimaryCtxRetain(CUcontext* handle, CUdevice device) {
  CUDA_CALL(check_device(device);
            Primary& primary = primaries[device];
            if (primary.retained++ == 0) primary.context = std::make_unique<Context>();
            *handle = primary.handle);
}

HEDDLE_API CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  CUDA_CALL(check_device(device);
            Primary& primary = primaries[device];
            require(primary.retained > 0, Problem::invalid_context, "the primary context is not retained");
            if (--primary.retained == 0) primary.context.reset());
}

HEDDLE_API CUresult cuCtxSetCurrent(CUcontext handle) {
  CUDA_CALL(require_initialized(); if (handle) context_of(handle); bound = handle);
}

// A real NVRTC asks for the driver's private tables, to use its cache, and crashes where it cannot even ask.
HEDDLE_API CUresult cuGetExportTable(const void**, const CUuuid*) { return CUDA_ERROR_NOT_FOUND; }
