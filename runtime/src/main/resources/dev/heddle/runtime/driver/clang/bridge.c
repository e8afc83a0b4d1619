// The native methods of dev.heddle.runtime.cpu.binary.Bridge. It needs no header and no library, so that one clang
// builds it for every platform, and it keeps no state.

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif
#define METHOD(name) Java_dev_heddle_runtime_cpu_binary_Bridge_##name

typedef unsigned long long Address;
typedef void *Object;
typedef void **Env;

// A JNI function, by its index in the table that the JNI specification fixes.
#define JNI(env, index, type) ((type)(*(void ***)(env))[index])
#define ENSURE_LOCAL_CAPACITY(env, n) JNI(env, 26, int (*)(Env, int))(env, n)
#define OBJECT_AT(env, array, i) JNI(env, 173, Object (*)(Env, Object, int))(env, array, i)
#define NEW_LONGS(env, n) JNI(env, 180, Object (*)(Env, int))(env, n)
#define GET_LONGS(env, array) JNI(env, 188, void **(*)(Env, Object, void *))(env, array, 0)
#define DISCARD_LONGS(env, array, cells) JNI(env, 196, void (*)(Env, Object, void **, int))(env, array, cells, 2)
#define PIN(env, array) JNI(env, 222, void *(*)(Env, Object, void *))(env, array, 0)
#define UNPIN(env, array, base) JNI(env, 223, void (*)(Env, Object, void *, int))(env, array, base, 0)

// What a kernel sees of this is its first member.
typedef struct Host {
  void (*pause)(struct Host *);
  Env env;
  int count;
  Object *arrays;
  void **bases;
} Host;

typedef void (*Entry)(const long long *arguments, void **memories, Host *host);

static void pin(Host *host) {
  for (int i = 0; i < host->count; i++) {
    host->bases[i] = host->arrays[i] ? PIN(host->env, host->arrays[i]) : 0;
  }
}

static void unpin(Host *host) {
  for (int i = host->count; i-- > 0;) {
    if (host->arrays[i]) {
      UNPIN(host->env, host->arrays[i], host->bases[i]);
    }
  }
}

// If a collection is waiting, the first pin blocks until it is over.
static void pause(Host *host) {
  unpin(host);
  pin(host);
}

static void run(Env env, Object memories, int count, int end, void **tables) {
  Host host = {pause, env, count, tables, tables + count};
  // No other JNI function may be called while an array is pinned.
  for (int i = 0; i < count; i++) {
    host.arrays[i] = OBJECT_AT(env, memories, i);
  }
  pin(&host);
  enum { FIRST_CALL = 5 };  // As in Bridge.
  for (long long at = FIRST_CALL; at < end;) {
    const long long *call = (const long long *)host.bases[0] + at;
    at += 2 + call[1];
    ((Entry)call[0])(call + 2, host.bases, &host);
    if (*(const long long *)host.bases[0]) {
      break;
    }
  }
  unpin(&host);
}

EXPORT void METHOD(run)(Env env, Object type, Object memories, int count, int end) {
  enum { GRANTED_REFERENCES = 16, TABLES_ON_STACK = 64 };
  if (count > GRANTED_REFERENCES && ENSURE_LOCAL_CAPACITY(env, count + 1)) {
    return;
  }
  if (count <= TABLES_ON_STACK) {
    void *tables[2 * TABLES_ON_STACK];
    run(env, memories, count, end, tables);
    return;
  }
  // The stack is the kernel's to fill, and this is JNI's way to memory that does not move.
  Object room = NEW_LONGS(env, 2 * count);
  void **tables = room ? GET_LONGS(env, room) : 0;
  if (tables) {
    run(env, memories, count, end, tables);
    DISCARD_LONGS(env, room, tables);
  }
}

EXPORT int METHOD(addressBits)(Env env, Object type, Object array) {
  void *base = PIN(env, array);
  UNPIN(env, array, base);
  return (Address)base % 4096;
}

// Two copies of an array cannot lie at one address.
EXPORT unsigned char METHOD(pinsInPlace)(Env env, Object type, Object array) {
  void *first = PIN(env, array);
  void *second = PIN(env, array);
  UNPIN(env, array, second);
  UNPIN(env, array, first);
  return first == second;
}

// As BridgeLoader reads them.
enum { AVX2 = 1, AVX512 = 2, NEON = 4 };

#ifdef __x86_64__
typedef struct {
  unsigned a, b, c, d;
} Registers;

static Registers cpuid(unsigned leaf) {
  Registers r;
  __asm__("cpuid" : "=a"(r.a), "=b"(r.b), "=c"(r.c), "=d"(r.d) : "a"(leaf), "c"(0));
  return r;
}

#define BIT(n) (1u << (n))
#define ALL(word, bits) (((word) & (bits)) == (bits))

EXPORT int METHOD(instructionSets)(Env env, Object type) {
  // SSE3, SSSE3, FMA, CMPXCHG16B, SSE4.1, SSE4.2, MOVBE, POPCNT, OSXSAVE, AVX and F16C.
  unsigned basic =
      BIT(0) | BIT(9) | BIT(12) | BIT(13) | BIT(19) | BIT(20) | BIT(22) | BIT(23) | BIT(27) | BIT(28) | BIT(29);
  unsigned lahfAndLzcnt = BIT(0) | BIT(5);
  unsigned bmiAndAvx2 = BIT(3) | BIT(5) | BIT(8);
  // F, DQ, CD, BW and VL.
  unsigned avx512 = BIT(16) | BIT(17) | BIT(28) | BIT(30) | BIT(31);
  if (cpuid(0).a < 7 || !ALL(cpuid(1).c, basic) || !ALL(cpuid(0x80000001).c, lahfAndLzcnt)) {
    return 0;
  }
  // The registers that the operating system saves: bits 1 and 2 for AVX, and 5 to 7 for AVX-512.
  unsigned saved, high;
  __asm__ volatile("xgetbv" : "=a"(saved), "=d"(high) : "c"(0));
  unsigned extended = cpuid(7).b;
  if (!ALL(saved, 0x06) || !ALL(extended, bmiAndAvx2)) {
    return 0;
  }
  return ALL(saved, 0xe0) && ALL(extended, avx512) ? AVX2 | AVX512 : AVX2;
}
#else
EXPORT int METHOD(instructionSets)(Env env, Object type) { return NEON; }
#endif

#ifdef __linux__
enum { MADV_DONTNEED = 4, MADV_FREE = 8, MADV_HUGEPAGE = 14, HUGE_PAGE = 2 << 20, PIECE = 4 * HUGE_PAGE };

static long madvise(Address start, Address length, long advice) {
#ifdef __x86_64__
  long result = 28;
  __asm__ volatile("syscall" : "+a"(result) : "D"(start), "S"(length), "d"(advice) : "rcx", "r11", "memory");
  return result;
#else
  register long number __asm__("x8") = 233, result __asm__("x0") = start;
  register long second __asm__("x1") = length, third __asm__("x2") = advice;
  __asm__ volatile("svc 0" : "+r"(result) : "r"(number), "r"(second), "r"(third) : "memory");
  return result;
#endif
}

// The array may move between two pieces, so each is aligned afresh.
EXPORT void METHOD(replaceZerosWithHugePages)(Env env, Object type, Object array, long long bytes) {
  for (int more = 1, done = 0; more; done++) {
    void *base = PIN(env, array);
    Address start = (((Address)base + HUGE_PAGE - 1) & -(Address)HUGE_PAGE) + (Address)done * PIECE;
    Address end = ((Address)base + bytes) & -(Address)HUGE_PAGE;
    Address length = end - start < PIECE ? end - start : PIECE;
    // A dropped page of a mapped file, such as the JVM's class archive, would come back with the file's contents.
    // MADV_FREE is accepted only for private anonymous memory, which comes back as zeros.
    more = start < end && !madvise(start, length, MADV_FREE) && !madvise(start, length, MADV_HUGEPAGE) &&
           !madvise(start, length, MADV_DONTNEED);
    // Left to a kernel, one short call could fault in every page while the collector waits.
    for (Address page = start; more && page < start + length; page += HUGE_PAGE) *(volatile char *)page = 0;
    UNPIN(env, array, base);
  }
}
#endif
