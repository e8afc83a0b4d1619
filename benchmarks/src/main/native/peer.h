// What all native peers share. A peer does not time itself: JMH drives it over a pipe (see NativePeer.java), so that every
// contender is warmed up and timed in the same way.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

[[noreturn]] inline void fail(const std::string& cause) {
    std::fprintf(stderr, "%s\n", cause.c_str());
    std::exit(1);
}

// The command line: WORKLOAD COUNT EXTENT..., where COUNT is the number of steps or bins. A 2-D grid is held as
// nz x 1 x nx, so that z is the slowest axis and x the contiguous one at either rank.
struct Job {
    std::string workload;
    int count, nz = 1, ny = 1, nx;

    Job(int argc, char** argv) {
        if (argc < 4 || argc > 6) fail(std::string("usage: ") + argv[0] + " WORKLOAD COUNT EXTENT...");
        workload = argv[1];
        count = std::atoi(argv[2]);
        if (argc > 4) nz = std::atoi(argv[3]);
        if (argc > 5) ny = std::atoi(argv[4]);
        nx = std::atoi(argv[argc - 1]);
    }

    size_t cells() const { return size_t(nz) * ny * nx; }
};

// The inputs and the digest are those of Data.java.
inline uint32_t noise(size_t index) {
    uint32_t h = uint32_t(index + 1) * 0x9E3779B1u;
    h = (h ^ h >> 15) * 0x85EBCA77u;
    h = (h ^ h >> 13) * 0xC2B2AE3Du;
    return h ^ h >> 16;
}
inline float fraction(size_t index) { return float(noise(index) >> 8) * 0x1p-24f; }
inline float speed(size_t index) { return float((noise(index) & 63) + 32) * 0x1p-10f; }
inline float smallWhole(size_t index) { return float(int(noise(index) >> 28) * 2 - 15); }

template <class T, class Value> void fill(T* cells, size_t count, Value value) {
    for (size_t i = 0; i < count; i++) cells[i] = value(i);
}

template <class T> int64_t bits(T value) { return value; }
inline int64_t bits(float value) {
    int32_t word;
    std::memcpy(&word, &value, sizeof word);
    return word;
}
inline int64_t bits(double value) {
    int64_t word;
    std::memcpy(&word, &value, sizeof word);
    return word;
}

template <class T> uint64_t digest(const T* cells, size_t count, size_t first = 0) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum += uint64_t(bits(cells[i])) * (noise(first + i) | 1);
    return sum;
}

// Zeroed memory on huge pages where the system gives them, with a readable margin at both ends. Each block starts at
// another offset in its page, so that the same cell of two grids does not fall into one cache set.
template <class T> T* allocate(size_t count) {
    constexpr size_t hugePage = 2 << 20;
    static size_t blocks = 0;
    size_t margin = (++blocks % 16 + 1) * 17 * 64;
    size_t bytes = count * sizeof(T) + 2 * margin + 2 * hugePage;
    void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) fail("out of memory");
    madvise(block, bytes, MADV_HUGEPAGE);
    return reinterpret_cast<T*>((uintptr_t(block) + hugePage - 1) / hugePage * hugePage + margin);
}

// Prints 0 when ready, then answers one number a line until the input ends. A positive number asks for that many calls
// of run and one of finish, and is answered with 0; a 0 asks for the digest of one run on fresh input.
template <class Reset, class Run, class Finish, class Digest>
void serve(Reset reset, Run run, Finish finish, Digest result) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    reset();
    std::puts("0");
    for (int calls; std::scanf("%d", &calls) == 1;) {
        if (calls == 0) {
            reset();
            run();
            finish();
            std::printf("%lld\n", static_cast<long long>(result()));
        } else {
            while (calls-- > 0) run();
            finish();
            std::puts("0");
        }
    }
}
