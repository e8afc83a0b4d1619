// AMD's limits, error codes, and rule for which binary runs where.
#include "../core/vendor.h"

#include "state.h"

namespace heddle::vendor {

const char* const name = "hip";
const char* const source_suffix = ".hip";
const unsigned warp_width = 64;
const unsigned shared_bytes = 64 << 10;
const unsigned max_threads[3] = {1024, 1024, 1024};
const uint64_t max_blocks[3] = {0x7FFFFFFF, 65536, 65536};
const uint64_t max_threads_per_axis = UINT32_MAX;

#define CODE(problem, code) {Problem::problem, code, #code}
const Code codes[] = {
    CODE(invalid_value, hipErrorInvalidValue),
    CODE(out_of_memory, hipErrorOutOfMemory),
    CODE(not_initialized, hipErrorNotInitialized),
    CODE(no_device, hipErrorNoDevice),
    CODE(invalid_device, hipErrorInvalidDevice),
    CODE(invalid_image, hipErrorInvalidImage),
    CODE(invalid_context, hipErrorInvalidContext),
    CODE(no_binary, hipErrorNoBinaryForGpu),
    CODE(unsupported_ptx, hipErrorInvalidKernelFile),
    CODE(invalid_handle, hipErrorInvalidHandle),
    CODE(not_found, hipErrorNotFound),
    CODE(illegal_address, hipErrorIllegalAddress),
    CODE(misaligned_address, hipErrorIllegalAddress),
    CODE(launch_timeout, hipErrorLaunchTimeOut),
    CODE(launch_failed, hipErrorLaunchFailure),
};

// A code object's metadata names its one architecture.
void check_target(std::string_view binary) {
  std::string triple = "amdgcn-amd-amdhsa--";
  require(binary.find(triple) != binary.npos, Problem::invalid_image, "not an AMD code object");
  require(binary.find(triple + hip::architecture()) != binary.npos, Problem::no_binary, "a code object for another GPU");
}

}  // namespace heddle::vendor

HEDDLE_API const char* hipGetErrorName(hipError_t error) {
  const char* name = heddle::vendor::name_of(error);
  return name ? name : "hipErrorUnknown";
}
