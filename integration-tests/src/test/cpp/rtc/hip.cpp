// Stands in for hiprtc. Its version keeps its output apart from a real one's in the program cache.
#include "stand_in.h"

RTC_API int hiprtcVersion(int* major, int* minor) { return *major = *minor = 0; }

RTC_API int hiprtcCreateProgram(Program** program, const char* source, const char*, int, const char**, const char**) {
  *program = new Program(source);
  return 0;
}

RTC_API int hiprtcCompileProgram(Program*, int, const char**) { return 0; }
RTC_API int hiprtcGetCodeSize(Program* program, size_t* bytes) { return program->size(bytes); }
RTC_API int hiprtcGetCode(Program* program, char* target) { return program->copy_to(target); }

RTC_API int hiprtcDestroyProgram(Program** program) {
  delete *program;
  return 0;
}
