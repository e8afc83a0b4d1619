#include "memory.h"

#include <sys/mman.h>

#include <cstring>

#include "error.h"
#include "sanitizer.h"

namespace heddle {
namespace {

constexpr size_t arena_bytes = size_t(1) << 41;
constexpr size_t gap = 64 << 10;

// Allocations are aligned to what the vendors promise and no more.
constexpr size_t skew = 256;

size_t span(size_t size) { return (skew + size + 2 * gap - 1) / gap * gap; }

void* map(uintptr_t at, size_t size, int protection) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0);
  void* mapped = mmap(reinterpret_cast<void*>(at), size, protection, flags, -1, 0);
  require(mapped != MAP_FAILED, Problem::out_of_memory, "the host has no room");
  return mapped;
}

uintptr_t reserve(size_t size) {
  static const uintptr_t arena = reinterpret_cast<uintptr_t>(map(0, arena_bytes, PROT_NONE));
  static size_t used = 0;
  require(size <= arena_bytes - used, Problem::out_of_memory, "the double has run out of fresh addresses");
  used += size;
  return arena + used - size;
}

}  // namespace

void poison(void* memory, size_t size) {
  char* bytes = static_cast<char*>(memory);
  size_t whole = size / 8 * 8;
  for (size_t at = 0; at < whole; at += 8) std::memcpy(bytes + at, &poison_bits, 8);
  std::memcpy(bytes + whole, &poison_bits, size - whole);
}

Heap::~Heap() {
  while (!sizes_.empty()) free(sizes_.begin()->first + bias_);
}

uintptr_t Heap::allocate(size_t size) {
  require(size > 0, Problem::invalid_value, "an allocation of no bytes");
  require(size < arena_bytes, Problem::out_of_memory, "the host has no room");
  char* base = static_cast<char*>(map(reserve(span(size)), span(size), PROT_READ | PROT_WRITE));
  poison(base + skew, size);
  sanitizer::forbid(base, skew);
  sanitizer::forbid(base + skew + size, span(size) - skew - size);
  auto start = reinterpret_cast<uintptr_t>(base + skew);
  sizes_[start] = size;
  bytes_ += size;
  return start + bias_;
}

void Heap::free(uintptr_t address) {
  auto found = sizes_.find(address - bias_);
  require(found != sizes_.end(), Problem::invalid_value, "freeing what is not the start of a live allocation");
  auto [start, size] = *found;
  map(start - skew, span(size), PROT_NONE);
  sanitizer::forbid(reinterpret_cast<char*>(start), size < gap ? size : gap);
  bytes_ -= size;
  sizes_.erase(found);
}

Range Heap::find(uintptr_t address) const {
  auto after = sizes_.upper_bound(address - bias_);
  if (after == sizes_.begin()) return {};
  auto [start, size] = *--after;
  return address - bias_ - start <= size ? Range{start, size} : Range{};
}

char* Heap::resolve(uintptr_t address, size_t size) const {
  return find(address).contains(address - bias_, size) ? reinterpret_cast<char*>(address - bias_) : nullptr;
}

}  // namespace heddle
