// Queued fills and copies. Their ranges are checked when they are queued, and again when they run.
#pragma once
#include "context.h"

namespace heddle {

// One side of a copy. Host memory must be pinned, since with any other the copy would not be asynchronous.
struct Place {
  const Heap& heap;
  uintptr_t address;
  size_t pitch = 0;
};

void queue_fill(Context& context, const void* stream, uintptr_t address, size_t count, unsigned width, uint32_t bits);
void queue_copy(Context& context, const void* stream, Place target, Place source, size_t bytes);
void queue_rows(Context& context, const void* stream, Place target, Place source, size_t row_bytes, size_t rows);

}  // namespace heddle
