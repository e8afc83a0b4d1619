// AddressSanitizer's interface, which is there only when its library is preloaded.
#pragma once
#include <cstddef>

extern "C" {
__attribute__((weak, visibility("default"))) void __asan_poison_memory_region(const volatile void*, size_t);
__attribute__((weak, visibility("default"))) void __asan_unpoison_memory_region(const volatile void*, size_t);
}

namespace heddle::sanitizer {

inline bool active() { return __asan_poison_memory_region != nullptr; }

inline void forbid(void* memory, size_t size) {
  if (active()) __asan_poison_memory_region(memory, size);
}

inline void allow(void* memory, size_t size) {
  if (active()) __asan_unpoison_memory_region(memory, size);
}

}  // namespace heddle::sanitizer
