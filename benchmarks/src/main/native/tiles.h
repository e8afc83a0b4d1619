// What the CPU peers' stencils share: how a grid lies in memory, and how it is cut into tiles and passes.
#pragma once

#include <algorithm>
#include <thread>

#include "stencils.h"

// The best tilings differ between processors with AVX-512 and those without.
#ifdef __AVX512F__
constexpr bool wideVectors = true;
#else
constexpr bool wideVectors = false;
#endif

constexpr int roundUp(int n, int unit) { return (n + unit - 1) / unit * unit; }

// Rows and planes are an odd number of cache lines apart, so that each row is aligned and neighbours fall into different
// cache sets. A peer computes whole vectors, `width` cells to a row, and no cell of the grid uses those past its end.
template <class Cell> struct Layout {
    const Job& job;
    const int width, rowPitch, planePitch;

    Layout(const Job& job, int lanes)
        : job(job), width(roundUp(job.nx, lanes)), rowPitch(oddLines(width)), planePitch(oddLines(rowPitch * job.ny)) {}

    static int oddLines(int cells) {
        constexpr int line = 64 / sizeof(Cell);
        return (roundUp(cells, line) / line | 1) * line;
    }

    Cell* allocate() const { return ::allocate<Cell>(size_t(planePitch) * job.nz); }

    template <class Value> void fill(Cell* grid, Value value) const {
#pragma omp parallel for
        for (int row = 0; row < job.nz * job.ny; row++) {
            Cell* cells = grid + start(row);
            ::fill(cells, job.nx, [&, first = size_t(row) * job.nx](size_t x) { return value(first + x); });
            std::fill(cells + job.nx, cells + width, Cell(0));
        }
    }

    uint64_t digest(const Cell* grid) const {
        uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
        for (int row = 0; row < job.nz * job.ny; row++) sum += ::digest(grid + start(row), job.nx, size_t(row) * job.nx);
        return sum;
    }

private:
    size_t start(int row) const { return size_t(row / job.ny) * planePitch + size_t(row % job.ny) * rowPitch; }
};

// Steps fused in one pass over memory, and the part of the grid that one task produces. Halide also takes how many
// vectors it computes at once.
struct Tiling {
    int steps, z, y, x, vectors = 1;
};

// For tuning, PEER_TILING replaces a peer's own choice.
inline Tiling chosen(Tiling t) {
    const char* given = std::getenv("PEER_TILING");
    if (given && (std::sscanf(given, "%d,%d,%d,%d,%d", &t.steps, &t.z, &t.y, &t.x, &t.vectors) < 4 ||
                  std::min({t.steps, t.z, t.y, t.x, t.vectors}) < 1))
        fail("PEER_TILING must be four or five positive numbers: steps,z,y,x[,vectors]");
    return t;
}

// Evens out the tiles so that none is a sliver, and cuts z until the cores have equally many.
inline Tiling fitted(Tiling t, const Job& job, int lanes) {
    auto pieces = [](int extent, int tile) { return std::max(1, (extent + tile / 2) / tile); };
    auto piece = [](int extent, int count, int unit) { return roundUp((extent + count - 1) / count, unit); };
    // A single step reuses nothing but neighbouring rows, and whole rows stream best.
    const int alongX = job.count == 1 ? 1 : pieces(job.nx, t.x), alongY = pieces(job.ny, t.y);
    const int cores = std::max(1u, std::thread::hardware_concurrency());
    int alongZ = pieces(job.nz, t.z);
    while (alongZ < job.nz && alongZ * alongY * alongX < 8 * cores && alongZ * alongY * alongX % cores != 0) alongZ++;
    t.steps = std::min(t.steps, job.count);
    t.z = piece(job.nz, alongZ, 1);
    t.y = piece(job.ny, alongY, 1);
    t.x = piece(job.nx, alongX, lanes);
    return t;
}

template <class Cell> struct States {
    Cell* now;
    Cell* before;
};

// Serves a stencil, where pass(from, to) advances stepsPerPass steps. Only a wave has a state `before`, and after a
// single step that is the very grid that was `now`.
template <class Stencil, class Cell, class Pass> void servePasses(const Layout<Cell>& layout, int stepsPerPass, Pass pass) {
    const int steps = layout.job.count;
    if (steps % stepsPerPass != 0) fail("the steps must be a multiple of " + std::to_string(stepsPerPass));
    States<Cell> state{layout.allocate(), Stencil::isWave ? layout.allocate() : nullptr};
    States<Cell> spare{layout.allocate(), Stencil::isWave ? layout.allocate() : nullptr};
    serve(
        [&] {
            for (Cell* grid : {state.now, state.before})
                if (grid) layout.fill(grid, [](size_t index) { return Stencil::input(index); });
        },
        [&] {
            for (int step = 0; step < steps; step += stepsPerPass) {
                if (Stencil::isWave && stepsPerPass == 1) {
                    pass(state, States<Cell>{state.before, nullptr});
                    std::swap(state.now, state.before);
                } else {
                    pass(state, spare);
                    std::swap(state, spare);
                }
            }
        },
        [] {}, [&] { return layout.digest(state.now); });
}
