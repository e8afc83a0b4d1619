// Preloaded before MPICH, this stands for a library that takes CUDA's device pointers. It stages them on a stream of its own,
// as a real one would, so it sees a halo only if that was packed before it was sent. The double's addresses are not mapped.
#include <dlfcn.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

extern "C" {
int PMPI_Isend(const void*, int, int, int, int, int, int*), PMPI_Irecv(void*, int, int, int, int, int, int*);
int PMPI_Test(int*, int*, void*), PMPI_Finalize();
}

namespace {

struct Staged {
  std::vector<char> bytes;
  const void* target;
};

std::map<int, Staged> staged;
long sent, received;

bool is_on_device(const void* address) {
  unsigned char resident;
  return mincore(reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(address) & ~uintptr_t(4095)), 1, &resident) != 0;
}

template <typename... Arguments>
void cuda(const char* name, Arguments... arguments) {
  static void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (int error = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name))(arguments...)) {
    std::fprintf(stderr, "%s failed in MPI with %d\n", name, error);
    std::abort();
  }
}

void copy(const void* on_device, std::vector<char>& bytes, bool to_device) {
  void *stream, *pinned;
  cuda("cuStreamCreate", &stream, 1u);
  cuda("cuMemAllocHost_v2", &pinned, bytes.size());
  if (to_device) {
    std::memcpy(pinned, bytes.data(), bytes.size());
    cuda("cuMemcpyHtoDAsync_v2", on_device, pinned, bytes.size(), stream);
  } else {
    cuda("cuMemcpyDtoHAsync_v2", pinned, on_device, bytes.size(), stream);
  }
  cuda("cuStreamSynchronize", stream);
  std::memcpy(bytes.data(), pinned, bytes.size());
  cuda("cuMemFreeHost", pinned);
  cuda("cuStreamDestroy_v2", stream);
}

}  // namespace

extern "C" int MPIX_Query_cuda_support() { return 1; }

extern "C" int MPI_Isend(const void* source, int count, int type, int peer, int tag, int world, int* request) {
  if (!is_on_device(source)) return PMPI_Isend(source, count, type, peer, tag, world, request);
  Staged message{std::vector<char>(count), nullptr};
  copy(source, message.bytes, false);
  int error = PMPI_Isend(message.bytes.data(), count, type, peer, tag, world, request);
  // Sends that are done at once share one request, and need their bytes no longer.
  staged[*request] = std::move(message);
  sent++;
  return error;
}

extern "C" int MPI_Irecv(void* target, int count, int type, int peer, int tag, int world, int* request) {
  if (!is_on_device(target)) return PMPI_Irecv(target, count, type, peer, tag, world, request);
  Staged message{std::vector<char>(count), target};
  int error = PMPI_Irecv(message.bytes.data(), count, type, peer, tag, world, request);
  staged[*request] = std::move(message);
  received++;
  return error;
}

extern "C" int MPI_Test(int* request, int* done, void* status) {
  auto message = staged.find(*request);
  int error = PMPI_Test(request, done, status);
  if (*done && message != staged.end()) {
    if (message->second.target) copy(message->second.target, message->second.bytes, true);
    staged.erase(message);
  }
  return error;
}

extern "C" int MPI_Finalize() {
  std::printf("MPI sent %ld messages from device memory, and received %ld there\n", sent, received);
  std::fflush(stdout);
  return PMPI_Finalize();
}
