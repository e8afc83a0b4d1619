// Each stencil's formula, once for all native peers: u(dy, dx) or u(dz, dy, dx) gives a SIMD vector under OpenMP, an
// expression under Halide and a scalar under CUDA. Edges clamp. The operations stand in the order of the Java kernel,
// because the results are compared bit for bit.
#pragma once

#include <algorithm>
#include <thread>

#include "peer.h"

#ifdef __CUDACC__
#define INLINE __device__ __forceinline__
#else
#define INLINE inline __attribute__((always_inline))
#endif

// Steps fused in one pass over memory, and the part of the grid that one task produces.
struct Tiling {
    int steps, z, y, x;
};

struct Heat2d {
    using Cell = float;
    static constexpr int rank = 2, radius = 1;
    static constexpr Tiling openmp{32, 4096, 1, 2048}, halide{8, 512, 1, 2048};

    template <class U> static INLINE auto next(U u) {
        return u(0, 0) + 0.2f * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4.0f * u(0, 0));
    }
};

struct Heat3d {
    using Cell = float;
    static constexpr int rank = 3, radius = 1;
    static constexpr Tiling openmp{8, 512, 128, 512}, halide{4, 512, 32, 512};

    template <class U> static INLINE auto next(U u) {
        return u(0, 0, 0)
            + 0.1f * (u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) + u(0, 0, -1) + u(0, 0, 1) - 6.0f * u(0, 0, 0));
    }
};

// Calls action with the stencil that the job names.
template <class Action> void withStencil(const Job& job, Action action) {
    if (job.workload == "heat2d") return action(Heat2d{});
    if (job.workload == "heat3d") return action(Heat3d{});
    fail("unknown workload " + job.workload);
}

// Lets a 2-D formula read through a peer's read(dz, dy, dx).
template <class Read> struct Taps {
    Read read;
    INLINE auto operator()(int dz, int dx) const { return read(dz, 0, dx); }
    INLINE auto operator()(int dz, int dy, int dx) const { return read(dz, dy, dx); }
};

template <class Stencil, class Read> INLINE auto evaluate(Read read) { return Stencil::next(Taps<Read>{read}); }

// Fits a tiling to the job, and cuts z until every core has a task. For tuning, PEER_TILING=steps,z,y,x replaces it.
inline Tiling tuned(Tiling t, const Job& job) {
    const char* given = std::getenv("PEER_TILING");
    if (given && (std::sscanf(given, "%d,%d,%d,%d", &t.steps, &t.z, &t.y, &t.x) != 4 ||
                  std::min({t.steps, t.z, t.y, t.x}) < 1 || t.x % 16 != 0))
        fail("PEER_TILING must be four positive numbers, steps,z,y,x, with x a multiple of 16");
    // A single step reuses nothing but neighbouring rows, and whole rows stream best.
    if (job.count == 1) t.x = job.nx;
    t = {std::min(t.steps, job.count), std::min(t.z, job.nz), std::min(t.y, job.ny), std::min(t.x, job.nx)};
    const size_t cores = std::thread::hardware_concurrency();
    while (t.z > 1 && job.cells() / (size_t(t.z) * t.y * t.x) < cores) t.z /= 2;
    return t;
}

// Serves a stencil on the CPU, where pass(from, to) advances stepsPerPass steps.
template <class Cell, class Pass> void servePasses(const Job& job, int stepsPerPass, Pass pass) {
    if (job.count % stepsPerPass != 0) fail("the steps must be a multiple of " + std::to_string(stepsPerPass));
    Cell* state = allocate<Cell>(job.cells());
    Cell* spare = allocate<Cell>(job.cells());
    serve([&] { fill(state, job.cells(), fraction); },
          [&] {
              for (int step = 0; step < job.count; step += stepsPerPass) {
                  pass(state, spare);
                  std::swap(state, spare);
              }
          },
          [] {}, [&] { return digest(state, job.cells()); });
}
