// What tells the two doubles apart. Each defines these.
#pragma once
#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "error.h"

namespace heddle::vendor {

extern const char* const name;  // also the name of its header in device/
extern const char* const source_suffix;
extern const unsigned warp_width;
extern const unsigned shared_bytes;
extern const unsigned max_threads[3];
extern const uint64_t max_blocks[3];
extern const uint64_t max_threads_per_axis;

constexpr unsigned max_threads_per_block = 1024;
constexpr unsigned max_argument_bytes = 4096;
constexpr unsigned multiprocessors = 4;
constexpr unsigned cache_bytes = 4 << 20;

struct Code {
  Problem problem;
  int value;
  const char* name;
};

extern const Code codes[int(Problem::launch_failed) + 1];

inline int code(Problem problem) {
  return std::find_if(std::begin(codes), std::end(codes), [&](const Code& each) { return each.problem == problem; })->value;
}

// Null for a code that the double never returns itself.
inline const char* name_of(int value) {
  for (const Code& each : codes) {
    if (each.value == value) return each.name;
  }
  return nullptr;
}

// Throws unless this binary is code for the emulated GPU.
void check_target(std::string_view binary);

}  // namespace heddle::vendor
