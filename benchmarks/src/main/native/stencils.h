// Each stencil's formula, once for all native peers: u(dy, dx) or u(dz, dy, dx) gives a SIMD vector under OpenMP, an
// expression under Halide and a scalar under CUDA. Edges clamp. The operations stand in the order of the Java kernel,
// because the results are compared bit for bit.
#pragma once

#include <type_traits>

#include "peer.h"

#ifdef __CUDACC__
#define INLINE __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#else
#define INLINE inline __attribute__((always_inline))
#define UNROLL
#endif

// A weight in the cells' own precision, which Halide will not take from a bare double.
template <class Cell, class Value> INLINE Value times(Cell weight, Value value) {
    if constexpr (std::is_class_v<Value>) return Value(weight) * value;
    else return weight * value;
}

template <class T> INLINE T select(bool condition, T ifTrue, T ifFalse) { return condition ? ifTrue : ifFalse; }

// The six cells at one distance.
template <class U> INLINE auto shell(U u, int d) {
    return u(-d, 0, 0) + u(d, 0, 0) + u(0, -d, 0) + u(0, d, 0) + u(0, 0, -d) + u(0, 0, d);
}

template <class C, int axes, int reach> struct Shape {
    using Cell = C;
    static constexpr int rank = axes, radius = reach;
    // Whether next() also takes the state of one step before, and a speed.
    static constexpr bool isWave = false;
    static Cell input(size_t index) { return sizeof(Cell) == 1 ? Cell(noise(index) >> 31) : Cell(fraction(index)); }
};

template <class Cell> struct Heat2d : Shape<Cell, 2, 1> {
    template <class U> static INLINE auto next(U u) {
        return u(0, 0) + times(Cell(0.2), u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - times(Cell(4), u(0, 0)));
    }
};

template <class Cell> struct Heat3d : Shape<Cell, 3, 1> {
    template <class U> static INLINE auto next(U u) {
        return u(0, 0, 0) + times(Cell(0.1), shell(u, 1) - times(Cell(6), u(0, 0, 0)));
    }
};

template <class Cell, int r> struct Star : Shape<Cell, 3, r> {
    template <class U> static INLINE auto next(U u) {
        auto sum = times(Cell(0.25), u(0, 0, 0));
        UNROLL for (int d = 1; d <= r; d++) sum = sum + times((r + 1 - d) / Cell(4 * r * (r + 1)), shell(u, d));
        return sum;
    }
};

template <class Cell, int rank, int r, int total> struct Cube : Shape<Cell, rank, r> {
    template <class U> static INLINE auto next(U u) {
        constexpr int ry = rank == 3 ? r : 0;
        auto sum = decltype(u(0, 0, 0))(Cell(0));
        UNROLL for (int dz = -r; dz <= r; dz++)
            UNROLL for (int dy = -ry; dy <= ry; dy++)
                UNROLL for (int dx = -r; dx <= r; dx++)
                    sum = sum + times((7 - abs(dz) - abs(dy) - abs(dx)) / Cell(total), u(dz, dy, dx));
        return sum;
    }
};

template <class Cell> struct Wave : Shape<Cell, 3, 4> {
    static constexpr bool isWave = true;

    template <class U, class Value> static INLINE Value next(U u, Value before, Value speed) {
        Value laplacian = times(-205 / Cell(24), u(0, 0, 0)) + times(8 / Cell(5), shell(u, 1))
            - times(1 / Cell(5), shell(u, 2)) + times(8 / Cell(315), shell(u, 3)) - times(1 / Cell(560), shell(u, 4));
        return times(Cell(2), u(0, 0, 0)) - before + speed * laplacian;
    }
};

// Under Halide the sums stay bytes, which is right for cells of 0 and 1.
struct Life : Shape<uint8_t, 2, 1> {
    template <class U> static INLINE auto next(U u) {
        using Value = decltype(u(0, 0));
        auto around = u(-1, -1) + u(-1, 0) + u(-1, 1) + u(0, -1) + u(0, 1) + u(1, -1) + u(1, 0) + u(1, 1);
        return select(around == 3 || (around == 2 && u(0, 0) == 1), Value(uint8_t(1)), Value(uint8_t(0)));
    }
};

template <class Cell, class Action> void withStencilOf(const std::string& name, Action action) {
    if (name == "heat2d") return action(Heat2d<Cell>{});
    if (name == "box9") return action(Cube<Cell, 2, 1, 51>{});
    if (name == "heat3d") return action(Heat3d<Cell>{});
    if (name == "star13") return action(Star<Cell, 2>{});
    if (name == "star25") return action(Star<Cell, 4>{});
    if (name == "box27") return action(Cube<Cell, 3, 1, 135>{});
    if (name == "box125") return action(Cube<Cell, 3, 2, 425>{});
    if (name == "wave") return action(Wave<Cell>{});
    fail("unknown workload " + name);
}

// Calls action with the stencil that the job names.
template <class Action> void withStencil(const Job& job, Action action) {
    const size_t suffix = job.workload.find("-double");
    if (job.workload == "life") action(Life{});
    else if (suffix == std::string::npos) withStencilOf<float>(job.workload, action);
    else withStencilOf<double>(job.workload.substr(0, suffix), action);
}

// Lets a 2-D formula read through a peer's read(dz, dy, dx).
template <class Read> struct Taps {
    Read read;
    INLINE auto operator()(int dz, int dx) const { return read(dz, 0, dx); }
    INLINE auto operator()(int dz, int dy, int dx) const { return read(dz, dy, dx); }
};

template <class Stencil, class Read, class... More> INLINE auto evaluate(Read read, More... more) {
    return Stencil::next(Taps<Read>{read}, more...);
}
