// Device and pinned memory. No address is ever handed out twice, so a stale one is always recognised.
#pragma once
#include <cstddef>
#include <cstdint>
#include <map>

namespace heddle {

struct Range {
  uintptr_t start = 0;
  size_t size = 0;

  bool contains(uintptr_t address, size_t bytes) const { return address - start < size && bytes <= size - (address - start); }
  char* data() const { return reinterpret_cast<char*>(start); }
};

// Fills memory that nothing has written yet with what reads as NaN, or as a large negative integer.
void poison(void* memory, size_t size);
constexpr uint64_t poison_bits = 0xFFF5A5A5'FFF5A5A5;

// The allocations of one kind in one context.
class Heap {
 public:
  // A device address is its host address plus this, which no host pointer can be.
  static constexpr uintptr_t device_bias = uintptr_t(1) << 60;

  explicit Heap(uintptr_t bias) : bias_(bias) {}
  Heap(const Heap&) = delete;
  ~Heap();

  uintptr_t allocate(size_t size);
  void free(uintptr_t address);

  // The live allocation, as host memory, that an address points into or just past. Empty if there is none.
  Range find(uintptr_t address) const;

  // The host memory of a range, or null unless all of it is inside one live allocation.
  char* resolve(uintptr_t address, size_t size) const;

  size_t count() const { return sizes_.size(); }
  size_t bytes() const { return bytes_; }

 private:
  uintptr_t bias_;
  std::map<uintptr_t, size_t> sizes_;
  size_t bytes_ = 0;
};

}  // namespace heddle
