// What clang gives HIP source that includes no header, for g++: its AMDGPU built-ins and the device libraries.
#pragma once
#include "atomics.h"
#include "functions.h"

#define __HIP__ 1
#define __HIP_DEVICE_COMPILE__ 1
#define __GFX9__ 1
#define __gfx942__ 1
#define __AMDGCN_WAVEFRONT_SIZE 64
#define __AMDGCN_WAVEFRONT_SIZE__ 64
#define __builtin_assume(condition)

#define HEDDLE_AXIS(axis)                                                                            \
  HEDDLE_INLINE unsigned __builtin_amdgcn_workitem_id_##axis() { return heddle_thread_index().axis; } \
  HEDDLE_INLINE unsigned __builtin_amdgcn_workgroup_id_##axis() { return heddle_block_index().axis; } \
  HEDDLE_INLINE unsigned __builtin_amdgcn_workgroup_size_##axis() { return heddle_block_size().axis; } \
  HEDDLE_INLINE unsigned __builtin_amdgcn_grid_size_##axis() { return heddle_grid_size().axis * heddle_block_size().axis; }
HEDDLE_AXIS(x) HEDDLE_AXIS(y) HEDDLE_AXIS(z)

HEDDLE_INLINE unsigned __builtin_amdgcn_wavefrontsize() { return 64; }
HEDDLE_INLINE void __builtin_amdgcn_s_barrier() { heddle_barrier(0); }
HEDDLE_INLINE void __builtin_amdgcn_wave_barrier() { heddle_ballot(~0ULL, 0); }
HEDDLE_INLINE void __builtin_amdgcn_s_sleep(int) { heddle_fence(); }
// A fence within a block comes with every barrier, and gives other blocks nothing to see.
#define __builtin_amdgcn_fence(order, scope) (scope[0] == 'w' ? void() : heddle_fence())

// The source lane is given as a byte address.
HEDDLE_INLINE int __builtin_amdgcn_ds_bpermute(int address, int value) {
  return int(heddle_shuffle(~0ULL, unsigned(value), unsigned(address) / 4 % 64));
}
HEDDLE_INLINE unsigned long __builtin_amdgcn_ballot_w64(bool predicate) { return heddle_ballot(~0ULL, predicate); }
HEDDLE_INLINE unsigned __builtin_amdgcn_mbcnt_lo(unsigned mask, unsigned base) {
  return base + __builtin_popcountll(mask & ((1ULL << heddle_lane()) - 1));
}
HEDDLE_INLINE unsigned __builtin_amdgcn_mbcnt_hi(unsigned mask, unsigned base) {
  return base + __builtin_popcountll((1ULL * mask << 32) & ((1ULL << heddle_lane()) - 1));
}

HEDDLE_INLINE unsigned __builtin_bitreverse32(unsigned x) { return heddle_reverse(x) >> 32; }
HEDDLE_INLINE unsigned long long __builtin_bitreverse64(unsigned long long x) { return heddle_reverse(x); }
#define __builtin_nontemporal_load(address) (*(address))
#define __builtin_nontemporal_store(value, address) void(*(address) = (value))

#define __hip_atomic_fetch_add(cell, value, order, scope) heddle_atomic_add(cell, value)
#define __hip_atomic_fetch_min(cell, value, order, scope) heddle_atomic_min(cell, value)
#define __hip_atomic_fetch_max(cell, value, order, scope) heddle_atomic_max(cell, value)
#define __hip_atomic_fetch_and(cell, value, order, scope) heddle_atomic_and(cell, value)
#define __hip_atomic_fetch_or(cell, value, order, scope) heddle_atomic_or(cell, value)
#define __hip_atomic_fetch_xor(cell, value, order, scope) heddle_atomic_xor(cell, value)
#define __hip_atomic_exchange(cell, value, order, scope) heddle_atomic_exchange(cell, value)
#define __hip_atomic_load(cell, order, scope) heddle_load(cell)
#define __hip_atomic_store(cell, value, order, scope) void(heddle_atomic_exchange(cell, value))
#define __hip_atomic_compare_exchange_strong(cell, expected, value, success, failure, scope) \
  heddle_compare_exchange(cell, expected, value)

template <class T> HEDDLE_INLINE T heddle_load(const volatile T* cell) { return *cell; }

template <class T> HEDDLE_INLINE bool heddle_compare_exchange(volatile T* cell, T* expected, typename HeddleSame<T>::type value) {
  T wanted = *expected;
  *expected = heddle_atomic_swap_if(cell, wanted, value);
  return *expected == wanted;
}

// The source declares these itself, as functions of AMD's device library.
#define HEDDLE_UNARY(name)                                                            \
  extern "C" inline float __ocml_##name##_f32(float x) { return __builtin_##name##f(x); } \
  extern "C" inline double __ocml_##name##_f64(double x) { return __builtin_##name(x); }
#define HEDDLE_BINARY(name)                                                                       \
  extern "C" inline float __ocml_##name##_f32(float x, float y) { return __builtin_##name##f(x, y); } \
  extern "C" inline double __ocml_##name##_f64(double x, double y) { return __builtin_##name(x, y); }
HEDDLE_UNARY_FUNCTIONS(HEDDLE_UNARY)
HEDDLE_BINARY_FUNCTIONS(HEDDLE_BINARY)

#define HEDDLE_FAST(name) \
  extern "C" inline float __ocml_native_##name##_f32(float x) { return __builtin_##name##f(x); }
HEDDLE_FAST(exp) HEDDLE_FAST(log) HEDDLE_FAST(log2) HEDDLE_FAST(log10) HEDDLE_FAST(sin) HEDDLE_FAST(cos)
