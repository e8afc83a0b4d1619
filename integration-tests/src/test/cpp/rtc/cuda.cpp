// Stands in for NVRTC. Its version keeps its output apart from a real one's in the program cache.
#include "stand_in.h"

RTC_API int nvrtcVersion(int* major, int* minor) { return *major = *minor = 0; }

RTC_API int nvrtcCreateProgram(Program** program, const char* source, const char*, int, const char* const*, const char* const*) {
  *program = new Program(source);
  return 0;
}

RTC_API int nvrtcCompileProgram(Program*, int, const char* const*) { return 0; }
RTC_API int nvrtcGetCUBINSize(Program* program, size_t* bytes) { return program->size(bytes); }
RTC_API int nvrtcGetCUBIN(Program* program, char* target) { return program->copy_to(target); }

RTC_API int nvrtcDestroyProgram(Program** program) {
  delete *program;
  return 0;
}
