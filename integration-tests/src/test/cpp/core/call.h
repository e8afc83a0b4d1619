// The frame around every exported function: one lock, injected failures, and errors turned into codes.
#pragma once
#include <functional>

#define HEDDLE_API extern "C" __attribute__((visibility("default")))

namespace heddle {

// Returns the vendor's code. The reason for a refusal goes to standard error, since a code says little.
int call(const char* name, const std::function<void()>& body);

}  // namespace heddle

// Lets a test steer the double. The commands:
//   set NAME VALUE   overrides a setting. FAIL is CALL:N:CODE, and makes the Nth such call from now return CODE.
//   calls            the functions called since this was last asked, one a line
//   traffic          turns counting on, and gives a line for each launch since this was last asked
//   live             how many streams, events, modules and allocations exist
//   recover          forgets kernels' faults, which HIP has no other way to do
//   reason           why the last call failed
HEDDLE_API const char* heddle_double_control(const char* command);
