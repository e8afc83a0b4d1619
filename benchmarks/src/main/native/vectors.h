// The widest vectors that the compiler was told of, and a store of one that bypasses the cache.
#pragma once

#include <cstring>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
constexpr int vectorBytes = 64;
#define STREAM(to, value) _mm512_stream_ps(reinterpret_cast<float*>(to), __m512(value))
#elif defined(__AVX__)
constexpr int vectorBytes = 32;
#define STREAM(to, value) _mm256_stream_ps(reinterpret_cast<float*>(to), __m256(value))
#else
constexpr int vectorBytes = 16;
#define STREAM(to, value) std::memcpy(to, &value, vectorBytes)
#endif
