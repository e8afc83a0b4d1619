// Describes a kernel function to the double, from its C++ type.
#pragma once
#include "abi.h"

#define HEDDLE_INLINE static inline __attribute__((always_inline))
#define HEDDLE_UNCHECKED __attribute__((no_sanitize("thread")))

// Shared memory is the object's thread-local block, which the double poisons, and swaps between blocks.
// AddressSanitizer guards only ordinary statics, so under it blocks run one at a time.
#ifdef __SANITIZE_ADDRESS__
#define HEDDLE_SHARED static
#else
#define HEDDLE_SHARED thread_local
#endif

// For the body of a vector type. g++ would store a freshly built one member by member, where a GPU stores it whole.
#define HEDDLE_WHOLE_STORES(Vector)                                                          \
  __attribute__((always_inline)) void operator=(const Vector& value) {                       \
    struct alignas(Vector) Whole { char bytes[sizeof(Vector)]; };                            \
    *reinterpret_cast<Whole*>(this) = *reinterpret_cast<const Whole*>(&value);               \
  }

namespace heddle_entry {

template <class T> constexpr bool is_pointer = false;
template <class T> constexpr bool is_pointer<T*> = true;

template <class... P> constexpr HeddleEntry::Parameter parameters[] = {{sizeof(P), alignof(P), is_pointer<P>}..., {}};

template <class... P> constexpr unsigned offset(unsigned index) {
  unsigned at = 0;
  for (unsigned i = 0;; at += parameters<P...>[i++].size) {
    at = (at + parameters<P...>[i].alignment - 1) & -parameters<P...>[i].alignment;
    if (i == index) return at;
  }
}

template <unsigned... I> struct Indices {};
template <unsigned Value> constexpr unsigned constant = Value;

template <class... P, unsigned... I>
HEDDLE_UNCHECKED void call(void (*function)(P...), const unsigned char* packed, Indices<I...>) {
  function(*reinterpret_cast<const P*>(packed + constant<offset<P...>(I)>)...);
}

// A thread's block of an object's thread-locals exists only once it has been used.
inline void* touch_shared() {
  static thread_local char anchor;
  return &anchor;
}

template <auto Function, class... P> constexpr HeddleEntry describe(void (*)(P...)) {
  return {parameters<P...>, sizeof...(P),
          [](const unsigned char* packed) { call(Function, packed, Indices<__integer_pack(unsigned(sizeof...(P)))...>()); },
          touch_shared};
}

}  // namespace heddle_entry

#define HEDDLE_EXPORT(function)                                                      \
  extern "C" __attribute__((visibility("default"))) const HeddleEntry heddle_export = \
      heddle_entry::describe<function>(function);
