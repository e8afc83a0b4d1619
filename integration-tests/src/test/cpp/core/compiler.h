// Builds one entry point with g++ and loads it. Builds are kept on disk under a hash of all that went into them.
#pragma once
#include <string>

#include "../device/abi.h"
#include "memory.h"

namespace heddle {

struct Code {
  const HeddleEntry* entry;
  void* library;
  Range image;  // where its constant tables are
  size_t shared_bytes;

  // Its shared memory, which is at another address on each host thread.
  Range shared() const;
};

const Code& compile(const std::string& unit);

}  // namespace heddle
