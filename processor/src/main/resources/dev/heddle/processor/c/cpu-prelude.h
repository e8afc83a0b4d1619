// Vectors are passed only to functions that are inlined.
#pragma clang diagnostic ignored "-Wpsabi"

typedef _Bool bool;
enum { false, true };
typedef struct Host { void (*pause)(struct Host *); } Host;
typedef void (*Entry)(const i64 *arguments, void **memories, Host *host);

#define PAUSE(host) ((Host *)(host))->pause((Host *)(host))

// Without the barriers, clang merges this with a plain store in the other arm of a branch and drops the hint.
#define STREAM(value, to) __asm__ volatile(""); __builtin_nontemporal_store(value, to); __asm__ volatile("")

#ifdef __x86_64__
#define FENCE() __asm__ volatile("sfence" ::: "memory")
#else
#define FENCE() __atomic_thread_fence(__ATOMIC_RELEASE)
#endif

#ifdef __AVX512F__
#define WIDE_REGISTERS true
#else
#define WIDE_REGISTERS false
#endif

#if defined(__x86_64__) && !defined(__AVX512DQ__)
#define CONVERTS_LONG_VECTORS false
#else
#define CONVERTS_LONG_VECTORS true
#endif

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
int _fltused;
#else
#define EXPORT __attribute__((visibility("default")))
#endif

// There is no C library. Each subtraction here is exact, since its operands are within a factor of two.
static inline double exact_fmod(double a, double b) {
    double rest = __builtin_fabs(a), divisor = __builtin_fabs(b), multiple = divisor;
    if (!(rest < __builtin_inf() && divisor > 0)) return __builtin_nan("");
    while (multiple + multiple <= rest) multiple += multiple;
    for (; rest >= divisor; multiple *= 0.5) {
        if (rest >= multiple) rest -= multiple;
    }
    return __builtin_copysign(rest, a);
}

// Rounds the quotient to the nearest, and a tie to the even one.
static inline double exact_remainder(double a, double b) {
    double divisor = __builtin_fabs(b), rest = __builtin_fabs(exact_fmod(a, divisor + divisor));
    bool odd = rest >= divisor;
    if (odd) rest -= divisor;
    if (rest > divisor - rest || (odd && rest == divisor - rest)) rest -= divisor;
    return __builtin_copysign(1, a) * rest;
}
