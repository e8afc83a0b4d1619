#pragma once
#include <cstdint>

namespace heddle {

// A linear congruential generator: the same program is scheduled the same way on every run.
inline uint32_t next_random(uint64_t& state) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 33;
}

}  // namespace heddle
