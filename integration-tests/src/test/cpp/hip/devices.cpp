// Devices and their properties.
#include <algorithm>
#include <cstdio>

#include "../core/settings.h"
#include "../core/vendor.h"
#include "state.h"

namespace heddle::hip {
namespace {

auto& contexts = *new std::map<int, Context>;
thread_local int current_device = 0;

void require_device() { require(Context::device_count() > 0, Problem::no_device, "no device"); }

hipDeviceProp_t properties() {
  hipDeviceProp_t all = {};
  std::snprintf(all.name, sizeof all.name, "HIP test double");
  std::snprintf(all.gcnArchName, sizeof all.gcnArchName, "%s:sramecc+:xnack-", architecture().c_str());
  all.totalGlobalMem = Context::memory_bytes();
  all.sharedMemPerBlock = vendor::shared_bytes;
  all.warpSize = vendor::warp_width;
  all.maxThreadsPerBlock = vendor::max_threads_per_block;
  std::copy_n(vendor::max_threads, 3, all.maxThreadsDim);
  std::copy_n(vendor::max_blocks, 3, all.maxGridSize);
  all.multiProcessorCount = vendor::multiprocessors;
  all.l2CacheSize = vendor::cache_bytes;
  all.kernelExecTimeoutEnabled = Context::watchdog_milliseconds() > 0;
  return all;
}

}  // namespace

Context& current() {
  require_device();
  return contexts[current_device].healthy();
}

std::string architecture() { return setting("ARCHITECTURE", "gfx942"); }

}  // namespace heddle::hip

using namespace heddle;
using namespace heddle::hip;

HEDDLE_API hipError_t hipInit(unsigned flags) {
  HIP_CALL(require(flags == 0, Problem::invalid_value, "flags must be zero"); require_device());
}

HEDDLE_API hipError_t hipRuntimeGetVersion(int* version) { HIP_CALL(*version = number_setting("DRIVER", 60300000)); }

HEDDLE_API hipError_t hipGetDeviceCount(int* count) { HIP_CALL(*count = Context::device_count(); require_device()); }

HEDDLE_API hipError_t hipGetDeviceProperties(hipDeviceProp_t* all, int device) {
  HIP_CALL(Context::check_device(device); *all = properties());
}

HEDDLE_API hipError_t hipSetDevice(int device) { HIP_CALL(Context::check_device(device); current_device = device); }
