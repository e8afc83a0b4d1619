// The hand-written CPU peers: time-tiled stencils.
//
// A stencil's tiles overlap and are streamed along z. Each fused step keeps a ring of the planes in reach, so a pass
// reads and writes main memory once. Loops are explicit SIMD, and the last step's stores bypass the cache.
#include <omp.h>

#include <algorithm>
#include <vector>

#include "tiles.h"
#include "vectors.h"

template <class Stencil> class TimeTiles {
    using Cell = typename Stencil::Cell;
    typedef Cell Vector __attribute__((vector_size(vectorBytes), aligned(sizeof(Cell))));
    static constexpr int lanes = vectorBytes / sizeof(Cell);
    static constexpr int r = Stencil::radius, ry = Stencil::rank == 3 ? r : 0;
    // Planes that a step produces at a turn: 2-D rows are small enough to be reused from the first-level cache.
    static constexpr int turn = Stencil::rank == 2 ? 2 : 1;
    static constexpr unsigned ringPlanes = 2 * r + turn;
    using Rows = const Cell* [2 * r + 1][2 * ry + 1];

    const Job& job;
    const Layout<Cell>& grid;
    const Tiling tiling;
    const int haloX;
    const size_t rowPitch, planePitch;
    std::vector<Cell*> rings;

public:
    TimeTiles(const Layout<Cell>& grid, Tiling tiling)
        : job(grid.job), grid(grid), tiling(tiling), haloX(roundUp((tiling.steps - 1) * r, lanes)),
          rowPitch(grid.oddLines(std::min(tiling.x + 2 * haloX, grid.width) + lanes)),
          planePitch(rowPitch * (tiling.y + 2 * ry * tiling.steps)) {
        for (int thread = 0; thread < omp_get_max_threads(); thread++)
            rings.push_back(allocate<Cell>(planePitch * ringPlanes * tiling.steps));
    }

    void operator()(const Cell* from, Cell* to) const {
#pragma omp parallel for collapse(3) schedule(dynamic)
        for (int z = 0; z < job.nz; z += tiling.z)
            for (int y = 0; y < job.ny; y += tiling.y)
                for (int x = 0; x < job.nx; x += tiling.x)
                    tile(from, to, z, std::min(z + tiling.z, job.nz), y, std::min(y + tiling.y, job.ny), x,
                         std::min(x + tiling.x, grid.width));
    }

private:
    void tile(const Cell* from, Cell* to, int z0, int z1, int y0, int y1, int x0, int x1) const {
        const int steps = tiling.steps;
        const int left = std::max(x0 - haloX, 0), right = std::min(x1 + haloX, grid.width), top = y0 - ry * steps;
        Cell* ring = rings[omp_get_thread_num()];
        // The start of row 0 of a plane after some steps, and the distance between its rows.
        auto plane = [&](int step, int z) {
            z = std::clamp(z, 0, job.nz - 1);
            if (step == 0 || step == steps) return (step ? to : const_cast<Cell*>(from)) + size_t(z) * grid.planePitch;
            return ring + (step * ringPlanes + z % ringPlanes) * planePitch - top * ptrdiff_t(rowPitch) - left;
        };
        auto pitch = [&](int step) { return step == 0 || step == steps ? size_t(grid.rowPitch) : rowPitch; };

        for (int front = z0 - r * (steps - 1); front < z1 + r * (steps - 1); front += turn) {
            for (int step = 1; step <= steps; step++) {
                const int toCome = steps - step, first = front - r * (step - 1);
                const int zEnd = std::min({first + turn, z1 + r * toCome, job.nz});
                for (int z = std::max({first, z0 - r * toCome, 0}); z < zEnd; z++) {
                    const Cell* planes[2 * r + 1];
                    for (int dz = -r; dz <= r; dz++) planes[dz + r] = plane(step - 1, z + dz);
                    Cell* out = plane(step, z);
                    for (int y = std::max(y0 - ry * toCome, 0); y < std::min(y1 + ry * toCome, job.ny); y++) {
                        Rows rows;
                        for (int p = 0; p <= 2 * r; p++)
                            for (int dy = -ry; dy <= ry; dy++)
                                rows[p][dy + ry] = planes[p] + std::clamp(y + dy, 0, job.ny - 1) * pitch(step - 1);
                        // The first step waits for memory, which the long rows of a 2-D grid hide without help.
                        const Cell* ahead = step == 1 && ry > 0 ? rows[2 * r][ry] + 2 * grid.rowPitch : nullptr;
                        if (toCome == 0) row<true>(rows, ahead, out + y * pitch(step), x0, x1);
                        else row<false>(rows, ahead, out + y * pitch(step), left, right);
                    }
                }
            }
        }
        __sync_synchronize();
    }

    template <bool stream> INLINE void row(const Rows& rows, const Cell* ahead, Cell* out, int x0, int x1) const {
        const int nx = job.nx;
        auto store = [&](int x, Vector value) {
            if constexpr (stream) STREAM(out + x, value);
            else *reinterpret_cast<Vector*>(out + x) = value;
        };
        auto inside = [&](ptrdiff_t x) {
            return evaluate<Stencil>([&](int dz, int dy, int dx) -> Vector {
                // Shifting two aligned vectors is cheaper than a load that crosses a cache line.
                const Vector* at = reinterpret_cast<const Vector*>(rows[dz + r][dy + ry] + x);
                if (dx == 0) return *at;
                decltype(Vector{} < Vector{}) lane;
                for (int i = 0; i < lanes; i++) lane[i] = i + dx + (dx < 0 ? lanes : 0);
                return dx < 0 ? __builtin_shuffle(at[-1], at[0], lane) : __builtin_shuffle(at[0], at[1], lane);
            });
        };
        // Near a row's ends, the lanes that fall outside take the edge cell.
        auto rim = [&](int x) {
            return evaluate<Stencil>([&](int dz, int dy, int dx) -> Vector {
                const Cell* cells = rows[dz + r][dy + ry];
                Vector value = *reinterpret_cast<const Vector*>(cells + x + dx);
                decltype(Vector{} < Vector{}) column;
                for (int i = 0; i < lanes; i++) column[i] = i + dx;
                if (dx > 0) return column >= nx - x ? cells[std::min(nx, x + lanes + r) - 1] : value;
                return dx < 0 && x == 0 ? (column < 0 ? cells[0] : value) : value;
            });
        };
        ptrdiff_t x = x0;
        if (x == 0) store(0, rim(0)), x = lanes;
        const ptrdiff_t end = std::min(x1, (nx - r) / lanes * lanes);
#pragma GCC unroll 2
        for (; x < end; x += lanes) {
            if (ahead) __builtin_prefetch(ahead + x, 0, 2);
            store(x, inside(x));
        }
        for (; x < x1; x += lanes) store(x, rim(x));
    }
};

template <class Stencil> static void serveStencil(const Job& job, Tiling best) {
    constexpr int lanes = vectorBytes / sizeof(typename Stencil::Cell);
    const Tiling tiling = fitted(chosen(best), job, lanes);
    const Layout<typename Stencil::Cell> layout(job, lanes);
    const TimeTiles<Stencil> tiles(layout, tiling);
    servePasses<Stencil>(layout, tiling.steps, [&](auto from, auto to) { tiles(from.now, to.now); });
}

int main(int argc, char** argv) {
    const Job job(argc, argv);
    if (job.workload == "heat2d") serveStencil<Heat2d<float>>(job, wideVectors ? Tiling{32, 4096, 1, 2048} : Tiling{16, 4096, 1, 4096});
    else if (job.workload == "heat3d") serveStencil<Heat3d<float>>(job, {8, 512, 128, 512});
    else fail("unknown workload " + job.workload);
}
