// What memory allows on all cores: a sum that does nothing but read, and a copy.
#include <omp.h>

#include <cmath>
#include <initializer_list>

#include "peer.h"
#include "vectors.h"

typedef uint32_t Vector __attribute__((vector_size(vectorBytes)));
constexpr int lanes = vectorBytes / sizeof(uint32_t), lineVectors = 64 / vectorBytes, mostStreams = 8;

// Each kernel takes `count` vectors.
using Kernel = void (*)(const Vector* from, Vector* to, size_t count);

template <int streams> static void sum(const Vector* from, Vector* to, size_t count) {
    const size_t length = count / streams;
    uint32_t total = 0;
#pragma omp parallel reduction(+ : total)
    {
        Vector partial{};
#pragma omp for nowait
        for (size_t i = 0; i < length; i++)
            for (int stream = 0; stream < streams; stream++) partial += from[stream * length + i];
        for (int lane = 0; lane < lanes; lane++) total += partial[lane];
    }
    (*to)[0] = total;
}

static void copyByLibrary(const Vector* from, Vector* to, size_t count) {
#pragma omp parallel
    {
        const size_t threads = omp_get_num_threads(), thread = omp_get_thread_num();
        const size_t first = count * thread / threads, end = count * (thread + 1) / threads;
        std::memcpy(to + first, from + first, (end - first) * sizeof(Vector));
    }
}

template <int streams> static void copyPastTheCache(const Vector* from, Vector* to, size_t count) {
    const size_t length = count / streams;
#pragma omp parallel
    {
#pragma omp for nowait
        for (size_t line = 0; line < length; line += lineVectors)
            for (int stream = 0; stream < streams; stream++)
                for (int i = 0; i < lineVectors; i++) STREAM(to + stream * length + line + i, from[stream * length + line + i]);
        __sync_synchronize();
    }
}

// Processors differ in how many streams a thread they like, and C libraries in their memcpy, so the fastest is served.
template <class Cell, class Value>
static void serveFastest(const Job& job, Value value, size_t outputs, std::initializer_list<Kernel> kernels) {
    constexpr int unit = lanes * lineVectors * mostStreams;
    if (job.cells() % unit != 0) fail("the cells must be a multiple of " + std::to_string(unit));
    Cell* from = allocate<Cell>(job.cells());
    Cell* to = allocate<Cell>(outputs);
    fill(from, job.cells(), value);
    auto run = [&](Kernel kernel) {
        kernel(reinterpret_cast<Vector*>(from), reinterpret_cast<Vector*>(to), job.cells() / lanes);
    };
    Kernel fastest = nullptr;
    double least = HUGE_VAL;
    for (int round = 0; round < 5; round++) {
        for (Kernel candidate : kernels) {
            double start = omp_get_wtime();
            run(candidate);
            double seconds = omp_get_wtime() - start;
            if (seconds < least) least = seconds, fastest = candidate;
        }
    }
    serve([&] { fill(to, outputs, [](size_t) { return Cell(-1); }); }, [&] { run(fastest); }, [] {},
          [&] { return digest(to, outputs); });
}

int main(int argc, char** argv) {
    const Job job(argc, argv);
    if (job.workload == "sum-int")
        serveFastest<int32_t>(job, noise, 1, {sum<1>, sum<2>, sum<4>, sum<8>});
    else if (job.workload == "copy")
        serveFastest<float>(job, fraction, job.cells(),
                            {copyByLibrary, copyPastTheCache<1>, copyPastTheCache<2>, copyPastTheCache<4>});
    else fail("unknown workload " + job.workload);
}
