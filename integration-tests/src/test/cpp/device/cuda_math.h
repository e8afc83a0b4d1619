// CUDA's arithmetic intrinsics, with the GPU's answers where they differ from the host's.
#pragma once
#include "entry.h"
#include "functions.h"

#define HEDDLE_UNARY(name)                                             \
  HEDDLE_INLINE float name##f(float x) { return __builtin_##name##f(x); } \
  HEDDLE_INLINE float name(float x) { return __builtin_##name##f(x); }    \
  HEDDLE_INLINE double name(double x) { return __builtin_##name(x); }
#define HEDDLE_BINARY(name)                                                        \
  HEDDLE_INLINE float name##f(float x, float y) { return __builtin_##name##f(x, y); } \
  HEDDLE_INLINE float name(float x, float y) { return __builtin_##name##f(x, y); }    \
  HEDDLE_INLINE double name(double x, double y) { return __builtin_##name(x, y); }
HEDDLE_UNARY_FUNCTIONS(HEDDLE_UNARY)
HEDDLE_BINARY_FUNCTIONS(HEDDLE_BINARY)

#define HEDDLE_ROUNDED(T, letter, suffix)                                               \
  HEDDLE_INLINE T __##letter##add_rn(T a, T b) { return a + b; }                        \
  HEDDLE_INLINE T __##letter##sub_rn(T a, T b) { return a - b; }                        \
  HEDDLE_INLINE T __##letter##mul_rn(T a, T b) { return a * b; }                        \
  HEDDLE_INLINE T __##letter##div_rn(T a, T b) { return a / b; }                        \
  HEDDLE_INLINE T __##letter##sqrt_rn(T a) { return __builtin_sqrt##suffix(a); }        \
  HEDDLE_INLINE T __fma##suffix##_rn(T a, T b, T c) { return __builtin_fma##suffix(a, b, c); } \
  HEDDLE_INLINE T fma##suffix(T a, T b, T c) { return __builtin_fma##suffix(a, b, c); } \
  HEDDLE_INLINE T ldexp##suffix(T a, int n) { return __builtin_ldexp##suffix(a, n); }   \
  HEDDLE_INLINE T scalbn##suffix(T a, int n) { return __builtin_scalbn##suffix(a, n); } \
  HEDDLE_INLINE T rsqrt##suffix(T a) { return 1 / __builtin_sqrt##suffix(a); }          \
  HEDDLE_INLINE bool isnan(T a) { return a != a; }                                      \
  HEDDLE_INLINE bool isinf(T a) { return __builtin_isinf(a); }                          \
  HEDDLE_INLINE bool isfinite(T a) { return __builtin_isfinite(a); }                    \
  HEDDLE_INLINE bool signbit(T a) { return __builtin_signbit(a); }
HEDDLE_ROUNDED(float, f, f)
HEDDLE_ROUNDED(double, d, )
HEDDLE_INLINE float fma(float a, float b, float c) { return fmaf(a, b, c); }

// The fast functions are as exact here as the slow ones.
#define HEDDLE_FAST(name) HEDDLE_INLINE float __##name(float x) { return name(x); }
HEDDLE_FAST(expf) HEDDLE_FAST(logf) HEDDLE_FAST(log2f) HEDDLE_FAST(log10f)
HEDDLE_FAST(sinf) HEDDLE_FAST(cosf) HEDDLE_FAST(tanf)
HEDDLE_INLINE float __powf(float x, float y) { return powf(x, y); }
HEDDLE_INLINE float __fdividef(float x, float y) { return x / y; }

#define HEDDLE_BITS(name, From, To) HEDDLE_INLINE To name(From x) { return __builtin_bit_cast(To, x); }
HEDDLE_BITS(__float_as_int, float, int)
HEDDLE_BITS(__float_as_uint, float, unsigned)
HEDDLE_BITS(__int_as_float, int, float)
HEDDLE_BITS(__uint_as_float, unsigned, float)
HEDDLE_BITS(__double_as_longlong, double, long long)
HEDDLE_BITS(__longlong_as_double, long long, double)

#define HEDDLE_CONVERT(name, From, To) HEDDLE_INLINE To name(From x) { return To(x); }
HEDDLE_CONVERT(__int2float_rn, int, float)
HEDDLE_CONVERT(__int2double_rn, int, double)
HEDDLE_CONVERT(__ll2float_rn, long long, float)
HEDDLE_CONVERT(__ll2double_rn, long long, double)
HEDDLE_CONVERT(__double2float_rn, double, float)

// These saturate. NaN gives zero only from float to int, and otherwise the least value.
#define HEDDLE_TRUNCATE(name, From, To, max, nan) \
  HEDDLE_INLINE To name(From x) { return x != x ? nan : x >= From(max) ? max : x <= From(-max - 1) ? -max - 1 : (To)x; }
HEDDLE_TRUNCATE(__float2int_rz, float, int, __INT_MAX__, 0)
HEDDLE_TRUNCATE(__double2int_rz, double, int, __INT_MAX__, -__INT_MAX__ - 1)
HEDDLE_TRUNCATE(__float2ll_rz, float, long long, __LONG_LONG_MAX__, -__LONG_LONG_MAX__ - 1)
HEDDLE_TRUNCATE(__double2ll_rz, double, long long, __LONG_LONG_MAX__, -__LONG_LONG_MAX__ - 1)

#define HEDDLE_ORDERED(T)                                 \
  HEDDLE_INLINE T min(T a, T b) { return a < b ? a : b; } \
  HEDDLE_INLINE T max(T a, T b) { return a > b ? a : b; }
HEDDLE_ORDERED(int) HEDDLE_ORDERED(unsigned) HEDDLE_ORDERED(long) HEDDLE_ORDERED(unsigned long)
HEDDLE_ORDERED(long long) HEDDLE_ORDERED(unsigned long long)

HEDDLE_INLINE int __popc(unsigned x) { return __builtin_popcount(x); }
HEDDLE_INLINE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
HEDDLE_INLINE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
HEDDLE_INLINE int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
HEDDLE_INLINE int __ffs(int x) { return __builtin_ffs(x); }
HEDDLE_INLINE int __ffsll(long long x) { return __builtin_ffsll(x); }
HEDDLE_INLINE unsigned __brev(unsigned x) { return heddle_reverse(x) >> 32; }
HEDDLE_INLINE unsigned long long __brevll(unsigned long long x) { return heddle_reverse(x); }
HEDDLE_INLINE int __mulhi(int a, int b) { return 1LL * a * b >> 32; }
HEDDLE_INLINE unsigned __umulhi(unsigned a, unsigned b) { return 1ULL * a * b >> 32; }
HEDDLE_INLINE long long __mul64hi(long long a, long long b) { return __int128(a) * b >> 64; }
HEDDLE_INLINE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<unsigned __int128>(a) * b >> 64;
}
