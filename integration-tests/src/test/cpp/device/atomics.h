// Atomic operations. Threads take turns on one core, so each is a check followed by plain code.
#pragma once
#include "entry.h"

template <class T> struct HeddleSame {
  using type = T;
};

#define HEDDLE_ATOMIC(name, result)                                                              \
  template <class T> HEDDLE_UNCHECKED T name(volatile T* cell, typename HeddleSame<T>::type value) { \
    heddle_atomic(cell, sizeof(T));                                                              \
    T old = *cell;                                                                               \
    *cell = result;                                                                              \
    return old;                                                                                  \
  }

// A GPU's integer addition wraps, and its float addition flushes denormals.
HEDDLE_INLINE float heddle_flush(float x) {
  return __builtin_fabsf(x) < __FLT_MIN__ ? __builtin_copysignf(0, x) : x;
}
HEDDLE_INLINE float heddle_sum(float a, float b) { return heddle_flush(heddle_flush(a) + heddle_flush(b)); }
HEDDLE_INLINE double heddle_sum(double a, double b) { return a + b; }
template <class T> HEDDLE_INLINE T heddle_sum(T a, T b) { return T(0ULL + a + b); }

HEDDLE_ATOMIC(heddle_atomic_add, heddle_sum(old, value))
HEDDLE_ATOMIC(heddle_atomic_min, value < old ? value : old)
HEDDLE_ATOMIC(heddle_atomic_max, value > old ? value : old)
HEDDLE_ATOMIC(heddle_atomic_and, old & value)
HEDDLE_ATOMIC(heddle_atomic_or, old | value)
HEDDLE_ATOMIC(heddle_atomic_xor, old ^ value)
HEDDLE_ATOMIC(heddle_atomic_exchange, value)
HEDDLE_ATOMIC(heddle_atomic_increment, old >= value ? 0 : old + 1)

template <class T>
HEDDLE_UNCHECKED T heddle_atomic_swap_if(volatile T* cell, typename HeddleSame<T>::type expected,
                                         typename HeddleSame<T>::type value) {
  heddle_atomic(cell, sizeof(T));
  T old = *cell;
  if (old == expected) *cell = value;
  return old;
}
