// NVIDIA's limits, error codes, and rules for which binary runs where.
#include "../core/vendor.h"

#include <elf.h>

#include <cstdio>
#include <cstring>

#include "state.h"

namespace heddle::vendor {

const char* const name = "cuda";
const char* const source_suffix = ".cu";
const unsigned warp_width = 32;
const unsigned shared_bytes = 48 << 10;
const unsigned max_threads[3] = {1024, 1024, 64};
const uint64_t max_blocks[3] = {0x7FFFFFFF, 65535, 65535};
const uint64_t max_threads_per_axis = UINT64_MAX;

#define CODE(problem, code) {Problem::problem, code, #code}
const Code codes[] = {
    CODE(invalid_value, CUDA_ERROR_INVALID_VALUE),
    CODE(out_of_memory, CUDA_ERROR_OUT_OF_MEMORY),
    CODE(not_initialized, CUDA_ERROR_NOT_INITIALIZED),
    CODE(no_device, CUDA_ERROR_NO_DEVICE),
    CODE(invalid_device, CUDA_ERROR_INVALID_DEVICE),
    CODE(invalid_image, CUDA_ERROR_INVALID_IMAGE),
    CODE(invalid_context, CUDA_ERROR_INVALID_CONTEXT),
    CODE(no_binary, CUDA_ERROR_NO_BINARY_FOR_GPU),
    CODE(unsupported_ptx, CUDA_ERROR_UNSUPPORTED_PTX_VERSION),
    CODE(invalid_handle, CUDA_ERROR_INVALID_HANDLE),
    CODE(not_found, CUDA_ERROR_NOT_FOUND),
    CODE(illegal_address, CUDA_ERROR_ILLEGAL_ADDRESS),
    CODE(misaligned_address, CUDA_ERROR_MISALIGNED_ADDRESS),
    CODE(launch_timeout, CUDA_ERROR_LAUNCH_TIMEOUT),
    CODE(launch_failed, CUDA_ERROR_LAUNCH_FAILED),
};

// A cubin runs on its own major version, from its minor on.
static void check_cubin(std::string_view binary) {
  Elf64_Ehdr header;
  std::memcpy(&header, binary.data(), sizeof header);
  require(header.e_machine == EM_CUDA, Problem::invalid_image, "an ELF file that is no cubin");
  int built = (header.e_ident[EI_ABIVERSION] >= 8 ? header.e_flags >> 8 : header.e_flags) & 0xFF;
  require(built / 10 == cuda::capability() / 10 && built <= cuda::capability(), Problem::no_binary, "a cubin for another GPU");
}

// PTX runs on any later GPU, if the driver knows its version: 8.0 came with CUDA 12.0, 12.6 brought none, and 8.8 came with 12.9.
static void check_ptx(std::string_view text) {
  size_t version = text.find("\n.version "), target = text.find("\n.target sm_");
  require(version != text.npos && target != text.npos, Problem::invalid_image, "neither a cubin nor PTX");
  int major = 0, minor = 0, built = 0;
  std::sscanf(&text[version], " .version %d.%d", &major, &minor);
  std::sscanf(&text[target], " .target sm_%d", &built);
  int driver_major = cuda::driver_version() / 1000 - 4, driver_minor = cuda::driver_version() % 1000 / 10;
  if (driver_major == 8 && driver_minor > 5) driver_minor--;
  require(std::pair(major, minor) <= std::pair(driver_major, driver_minor), Problem::unsupported_ptx, "PTX newer than the driver");
  require(built <= cuda::capability(), Problem::no_binary, "PTX for a later GPU");
}

void check_target(std::string_view binary) { binary.starts_with(ELFMAG) ? check_cubin(binary) : check_ptx(binary); }

}  // namespace heddle::vendor

HEDDLE_API CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = heddle::vendor::name_of(error);
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
