#include "transfers.h"

#include <climits>
#include <cstring>

namespace heddle {
namespace {

void check_range(const Place& place, size_t bytes) {
  require(place.heap.resolve(place.address, bytes), Problem::invalid_value,
          "a range that is not inside one live allocation of device or pinned memory");
}

char* still_there(const Place& place, size_t bytes) {
  char* memory = place.heap.resolve(place.address, bytes);
  require(memory, Problem::illegal_address, "memory was freed while a queued transfer still needed it");
  return memory;
}

}  // namespace

void queue_fill(Context& context, const void* stream, uintptr_t address, size_t count, unsigned width, uint32_t bits) {
  Place target{context.device, address};
  require(address % width == 0, Problem::invalid_value, "a fill that is not aligned to its value");
  require(count <= SIZE_MAX / width, Problem::invalid_value, "a fill larger than memory");
  check_range(target, count * width);
  uint32_t word = width == 1 ? uint8_t(bits) * 0x01010101U : width == 2 ? uint16_t(bits) * 0x00010001U : bits;
  context.queue(stream, [target, word, bytes = count * width] {
    char* memory = still_there(target, bytes);
    size_t whole = bytes / 4 * 4;
    for (size_t at = 0; at < whole; at += 4) std::memcpy(memory + at, &word, 4);
    std::memcpy(memory + whole, &word, bytes - whole);
  });
}

void queue_copy(Context& context, const void* stream, Place target, Place source, size_t bytes) {
  target.pitch = source.pitch = bytes;
  queue_rows(context, stream, target, source, bytes, 1);
}

void queue_rows(Context& context, const void* stream, Place target, Place source, size_t row_bytes, size_t rows) {
  require(rows > 0 && row_bytes > 0, Problem::invalid_value, "a copy of no bytes");
  for (const Place& place : {target, source}) {
    require(place.pitch >= row_bytes, Problem::invalid_value, "a pitch less than a row");
    require(rows == 1 || place.pitch <= INT_MAX, Problem::invalid_value, "a pitch over the device's limit");
  }
  size_t written = (rows - 1) * target.pitch + row_bytes;
  size_t read = (rows - 1) * source.pitch + row_bytes;
  check_range(target, written);
  check_range(source, read);
  require(target.address + written <= source.address || source.address + read <= target.address,
          Problem::invalid_value, "a copy between ranges that overlap");
  context.queue(stream, [=] {
    char* to = still_there(target, written);
    const char* from = still_there(source, read);
    for (size_t row = 0; row < rows; row++) std::memcpy(to + row * target.pitch, from + row * source.pitch, row_bytes);
  });
}

}  // namespace heddle
