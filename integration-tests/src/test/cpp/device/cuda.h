// The CUDA device language for g++: keywords, built-in variables, vector types, warps and atomics.
#pragma once
#include "atomics.h"
#include "cuda_math.h"

#define __CUDACC__ 1
#define __CUDA_ARCH__ 900
#define __global__
#define __device__
#define __host__
#define __constant__ const
#define __shared__ HEDDLE_SHARED
#define __forceinline__ inline __attribute__((always_inline))
#define __noinline__ __attribute__((noinline))
#define __align__(n) __attribute__((aligned(n)))
#define __launch_bounds__(...)
#define __builtin_assume(condition)

#define threadIdx heddle_thread_index()
#define blockIdx heddle_block_index()
#define blockDim heddle_block_size()
#define gridDim heddle_grid_size()
constexpr int warpSize = 32;
using size_t = unsigned long;

#define HEDDLE_VECTORS(name, T)                                               \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; HEDDLE_WHOLE_STORES(name##2) }; \
  struct alignas(sizeof(T) == 8 ? 16 : 4 * sizeof(T)) name##4 { T x, y, z, w; HEDDLE_WHOLE_STORES(name##4) }; \
  HEDDLE_INLINE name##2 make_##name##2(T x, T y) { return {x, y}; }           \
  HEDDLE_INLINE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
HEDDLE_VECTORS(char, signed char)
HEDDLE_VECTORS(uchar, unsigned char)
HEDDLE_VECTORS(short, short)
HEDDLE_VECTORS(ushort, unsigned short)
HEDDLE_VECTORS(int, int)
HEDDLE_VECTORS(uint, unsigned)
HEDDLE_VECTORS(longlong, long long)
HEDDLE_VECTORS(ulonglong, unsigned long long)
HEDDLE_VECTORS(float, float)
HEDDLE_VECTORS(double, double)

template <class T> HEDDLE_INLINE T __ldg(const T* address) { return *address; }
template <class T> HEDDLE_INLINE T __ldcs(const T* address) { return *address; }
template <class T> HEDDLE_INLINE T __ldcg(const T* address) { return *address; }
template <class T> HEDDLE_INLINE void __stcs(T* address, T value) { *address = value; }
template <class T> HEDDLE_INLINE void __stcg(T* address, T value) { *address = value; }

HEDDLE_INLINE void __syncthreads() { heddle_barrier(0); }
HEDDLE_INLINE int __syncthreads_count(int predicate) { return heddle_barrier(predicate); }
HEDDLE_INLINE int __syncthreads_or(int predicate) { return heddle_barrier(predicate) != 0; }
HEDDLE_INLINE int __syncthreads_and(int predicate) { return heddle_barrier(!predicate) == 0; }
HEDDLE_INLINE void __threadfence() { heddle_fence(); }
HEDDLE_INLINE void __threadfence_block() { asm volatile("" ::: "memory"); }
HEDDLE_INLINE void __nanosleep(unsigned) { heddle_fence(); }

HEDDLE_INLINE void __syncwarp(unsigned mask = ~0U) { heddle_ballot(mask, 0); }
HEDDLE_INLINE unsigned __ballot_sync(unsigned mask, int predicate) { return heddle_ballot(mask, predicate); }
HEDDLE_INLINE int __any_sync(unsigned mask, int predicate) { return heddle_ballot(mask, predicate) != 0; }
HEDDLE_INLINE int __all_sync(unsigned mask, int predicate) { return heddle_ballot(mask, !predicate) == 0; }

// A source beyond the lane's own group of `width` lanes gives the lane its own value.
#define HEDDLE_SHUFFLES(T, Bits)                                                                            \
  HEDDLE_INLINE T heddle_from_lane(unsigned mask, T value, unsigned source) {                               \
    return __builtin_bit_cast(T, (Bits)heddle_shuffle(mask, __builtin_bit_cast(Bits, value), source));      \
  }                                                                                                         \
  HEDDLE_INLINE T __shfl_sync(unsigned mask, T value, int source, int width = 32) {                         \
    return heddle_from_lane(mask, value, (heddle_lane() & -width) + (source & (width - 1)));                \
  }                                                                                                         \
  HEDDLE_INLINE T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32) {                  \
    return heddle_from_lane(mask, value, heddle_lane() - (heddle_lane() % width < delta % 32 ? 0 : delta % 32)); \
  }                                                                                                         \
  HEDDLE_INLINE T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32) {                \
    return heddle_from_lane(mask, value, heddle_lane() + (heddle_lane() % width + delta % 32 < unsigned(width) ? delta % 32 : 0)); \
  }                                                                                                         \
  HEDDLE_INLINE T __shfl_xor_sync(unsigned mask, T value, int flip, int width = 32) {                       \
    unsigned source = heddle_lane() ^ (flip & 31);                                                          \
    return heddle_from_lane(mask, value, source > (heddle_lane() | (width - 1)) ? heddle_lane() : source);  \
  }
HEDDLE_SHUFFLES(int, unsigned)
HEDDLE_SHUFFLES(unsigned, unsigned)
HEDDLE_SHUFFLES(float, unsigned)
HEDDLE_SHUFFLES(long, unsigned long long)
HEDDLE_SHUFFLES(unsigned long, unsigned long long)
HEDDLE_SHUFFLES(long long, unsigned long long)
HEDDLE_SHUFFLES(unsigned long long, unsigned long long)
HEDDLE_SHUFFLES(double, unsigned long long)

HEDDLE_INLINE unsigned long __cvta_generic_to_global(const void* pointer) { return (unsigned long)pointer; }
HEDDLE_INLINE void* __cvta_global_to_generic(unsigned long address) { return (void*)address; }

// Only the overloads that CUDA has.
#define HEDDLE_OVERLOAD(name, operation, T) \
  HEDDLE_INLINE T name(T* cell, T value) { return heddle_atomic_##operation(cell, value); }
#define HEDDLE_INTEGER_ATOMICS(T)                  \
  HEDDLE_OVERLOAD(atomicAdd, add, T)               \
  HEDDLE_OVERLOAD(atomicMin, min, T)               \
  HEDDLE_OVERLOAD(atomicMax, max, T)               \
  HEDDLE_OVERLOAD(atomicAnd, and, T)               \
  HEDDLE_OVERLOAD(atomicOr, or, T)                 \
  HEDDLE_OVERLOAD(atomicXor, xor, T)               \
  HEDDLE_OVERLOAD(atomicExch, exchange, T)         \
  HEDDLE_INLINE T atomicCAS(T* cell, T expected, T value) { return heddle_atomic_swap_if(cell, expected, value); }
HEDDLE_INTEGER_ATOMICS(int)
HEDDLE_INTEGER_ATOMICS(unsigned)
HEDDLE_INTEGER_ATOMICS(unsigned long long)
HEDDLE_OVERLOAD(atomicMin, min, long long)
HEDDLE_OVERLOAD(atomicMax, max, long long)
HEDDLE_OVERLOAD(atomicAnd, and, long long)
HEDDLE_OVERLOAD(atomicOr, or, long long)
HEDDLE_OVERLOAD(atomicXor, xor, long long)
HEDDLE_OVERLOAD(atomicAdd, add, float)
HEDDLE_OVERLOAD(atomicAdd, add, double)
HEDDLE_OVERLOAD(atomicExch, exchange, float)
HEDDLE_OVERLOAD(atomicInc, increment, unsigned)
HEDDLE_INLINE unsigned short atomicCAS(unsigned short* cell, unsigned short expected, unsigned short value) {
  return heddle_atomic_swap_if(cell, expected, value);
}
