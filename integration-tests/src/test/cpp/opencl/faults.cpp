// Preloaded before a real OpenCL library, this counts calls and objects and fails a chosen call, as the doubles do.
// For one thread at a time.
#include <dlfcn.h>

#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <utility>

namespace {

// Every OpenCL parameter is an integer or a pointer, and the caller pops them, so one list serves all functions.
using Word = intptr_t;
#define PARAMETERS \
  Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, Word m, Word n
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n

std::map<std::string, long> calls;
char failing[128];
long remaining, live;
int code;

bool fails(const std::string& name) {
  calls[name]++;
  return name == failing && --remaining == 0;
}

Word forward(const char* name, int objects, PARAMETERS) {
  static void* library = dlopen("libOpenCL.so.1", RTLD_NOW);
  live += objects;
  return reinterpret_cast<Word (*)(PARAMETERS)>(dlsym(library, name))(ARGUMENTS);
}

}  // namespace

// `objects` is how many the call creates, and `error` the parameter that takes the code of one that returns a handle.
#define RETURNS_CODE(name, objects) \
  extern "C" Word name(PARAMETERS) { return fails(#name) ? code : forward(#name, objects, ARGUMENTS); }
#define RETURNS_HANDLE(name, objects, error)                      \
  extern "C" Word name(PARAMETERS) {                              \
    if (!fails(#name)) return forward(#name, objects, ARGUMENTS); \
    *reinterpret_cast<int*>(error) = code;                        \
    return 0;                                                     \
  }

RETURNS_HANDLE(clCreateContext, 1, f)
RETURNS_HANDLE(clCreateCommandQueue, 1, d)
RETURNS_HANDLE(clCreateBuffer, 1, e)
RETURNS_HANDLE(clCreateProgramWithSource, 1, e)
RETURNS_HANDLE(clCreateProgramWithBinary, 1, g)
RETURNS_HANDLE(clCreateKernel, 1, c)
RETURNS_HANDLE(clEnqueueMapBuffer, 0, j)
RETURNS_CODE(clEnqueueReadBuffer, i != 0)
RETURNS_CODE(clEnqueueWriteBuffer, i != 0)
RETURNS_CODE(clEnqueueNDRangeKernel, i != 0)
RETURNS_CODE(clEnqueueMarkerWithWaitList, 1)
RETURNS_CODE(clRetainEvent, 1)
RETURNS_CODE(clReleaseContext, -1)
RETURNS_CODE(clReleaseCommandQueue, -1)
RETURNS_CODE(clReleaseMemObject, -1)
RETURNS_CODE(clReleaseProgram, -1)
RETURNS_CODE(clReleaseKernel, -1)
RETURNS_CODE(clReleaseEvent, -1)
RETURNS_CODE(clGetPlatformIDs, 0)
RETURNS_CODE(clGetDeviceIDs, 0)
RETURNS_CODE(clGetDeviceInfo, 0)
RETURNS_CODE(clGetKernelInfo, 0)
RETURNS_CODE(clGetKernelWorkGroupInfo, 0)
RETURNS_CODE(clBuildProgram, 0)
RETURNS_CODE(clSetKernelArg, 0)
RETURNS_CODE(clEnqueueFillBuffer, 0)
RETURNS_CODE(clEnqueueCopyBuffer, 0)
RETURNS_CODE(clEnqueueCopyBufferRect, 0)
RETURNS_CODE(clEnqueueUnmapMemObject, 0)
RETURNS_CODE(clWaitForEvents, 0)
RETURNS_CODE(clFlush, 0)
RETURNS_CODE(clFinish, 0)

extern "C" const char* heddle_double_control(const char* text) {
  static std::string answer;
  std::string command = text;
  answer.clear();
  if (command == "live") {
    answer = std::to_string(live);
  } else if (command == "calls") {
    for (const auto& [name, count] : std::exchange(calls, {})) answer += name + " " + std::to_string(count) + "\n";
  } else if (std::sscanf(text, "set FAIL %127[^:]:%ld:%d", failing, &remaining, &code) != 3) {
    remaining = 0;
  }
  return answer.c_str();
}
