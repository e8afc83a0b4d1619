// The hand-written CPU peers: time-tiled stencils, and a sum that does nothing but read memory.
//
// A stencil's tiles overlap and are streamed along z. Each fused step keeps a ring of the planes in reach, so a pass
// reads and writes main memory once. Loops are explicit SIMD, and the last step's stores bypass the cache.
#include <omp.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <cmath>
#include <vector>

#include "stencils.h"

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
    const Tiling tiling;
    const int haloX;
    const size_t rowPitch, planePitch;
    std::vector<Cell*> rings;

public:
    TimeTiles(const Job& job, Tiling tiling)
        : job(job), tiling(tiling), haloX(((tiling.steps - 1) * r + lanes - 1) / lanes * lanes),
          rowPitch(std::min(tiling.x + 2 * haloX, job.nx) + lanes),
          planePitch(rowPitch * (tiling.y + 2 * ry * tiling.steps)) {
        if (job.nx % lanes != 0 || job.nx < 2 * lanes) fail("rows must be two or more whole vectors long");
        for (int thread = 0; thread < omp_get_max_threads(); thread++)
            rings.push_back(allocate<Cell>(planePitch * ringPlanes * tiling.steps));
    }

    void operator()(const Cell* from, Cell* to) const {
#pragma omp parallel for collapse(3) schedule(dynamic)
        for (int z = 0; z < job.nz; z += tiling.z)
            for (int y = 0; y < job.ny; y += tiling.y)
                for (int x = 0; x < job.nx; x += tiling.x)
                    tile(from, to, z, std::min(z + tiling.z, job.nz), y, std::min(y + tiling.y, job.ny), x,
                         std::min(x + tiling.x, job.nx));
    }

private:
    void tile(const Cell* from, Cell* to, int z0, int z1, int y0, int y1, int x0, int x1) const {
        const int steps = tiling.steps;
        const int left = std::max(x0 - haloX, 0), right = std::min(x1 + haloX, job.nx), top = y0 - ry * steps;
        Cell* ring = rings[omp_get_thread_num()];
        // The start of row 0 of a plane after some steps, and the distance between its rows.
        auto plane = [&](int step, int z) {
            z = std::clamp(z, 0, job.nz - 1);
            if (step == 0 || step == steps) return (step ? to : const_cast<Cell*>(from)) + size_t(z) * job.ny * job.nx;
            return ring + (step * ringPlanes + z % ringPlanes) * planePitch - top * ptrdiff_t(rowPitch) - left;
        };
        auto pitch = [&](int step) { return step == 0 || step == steps ? size_t(job.nx) : rowPitch; };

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
                        if (toCome == 0) row<true>(rows, out + y * pitch(step), x0, x1);
                        else row<false>(rows, out + y * pitch(step), left, right);
                    }
                }
            }
        }
        __sync_synchronize();
    }

    template <bool stream> INLINE void row(const Rows& rows, Cell* out, int x0, int x1) const {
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
        // In a row's first and last vector, the lanes that fall outside take the edge cell.
        auto rim = [&](int x, auto atEnd) {
            return evaluate<Stencil>([&](int dz, int dy, int dx) -> Vector {
                const Cell* cells = rows[dz + r][dy + ry];
                Vector value = *reinterpret_cast<const Vector*>(cells + x + dx), lane;
                for (int i = 0; i < lanes; i++) lane[i] = Cell(i + dx);
                if (atEnd) return dx > 0 ? (lane >= lanes ? cells[nx - 1] : value) : value;
                return dx < 0 ? (lane < 0 ? cells[0] : value) : value;
            });
        };
        if (x0 == 0) store(0, rim(0, std::false_type{}));
        const ptrdiff_t end = std::min(x1, nx - lanes);
#pragma GCC unroll 2
        for (ptrdiff_t x = std::max(x0, lanes); x < end; x += lanes) store(x, inside(x));
        if (x1 == nx) store(nx - lanes, rim(nx - lanes, std::true_type{}));
    }
};

template <int streams> static int32_t sum(const uint32_t* cells, size_t count) {
    typedef uint32_t Vector __attribute__((vector_size(vectorBytes)));
    constexpr int lanes = vectorBytes / sizeof(uint32_t);
    if (count % (lanes * streams) != 0) fail("the cells must be a multiple of " + std::to_string(lanes * streams));
    const Vector* vectors = reinterpret_cast<const Vector*>(cells);
    const size_t length = count / lanes / streams;
    uint32_t total = 0;
#pragma omp parallel reduction(+ : total)
    {
        Vector partial{};
#pragma omp for nowait
        for (size_t i = 0; i < length; i++)
            for (int stream = 0; stream < streams; stream++) partial += vectors[stream * length + i];
        for (int lane = 0; lane < lanes; lane++) total += partial[lane];
    }
    return int32_t(total);
}

// Some processors read fastest with one stream a thread and others with several, so the best of three is served.
static void serveSum(const Job& job) {
    uint32_t* cells = allocate<uint32_t>(job.cells());
    fill(cells, job.cells(), noise);
    int32_t total = 0;
    auto fastest = sum<1>;
    double least = HUGE_VAL;
    for (int round = 0; round < 5; round++) {
        for (auto candidate : {sum<1>, sum<4>, sum<8>}) {
            double start = omp_get_wtime();
            total = candidate(cells, job.cells());
            double seconds = omp_get_wtime() - start;
            if (seconds < least) least = seconds, fastest = candidate;
        }
    }
    serve([&] { total = -1; }, [&] { total = fastest(cells, job.cells()); }, [] {}, [&] { return digest(&total, 1); });
}

template <class Stencil> static void serveStencil(const Job& job, Tiling best) {
    const Tiling tiling = tuned(best, job);
    const TimeTiles<Stencil> tiles(job, tiling);
    servePasses<Stencil>(job, tiling.steps, [&](auto from, auto to) { tiles(from.now, to.now); });
}

int main(int argc, char** argv) {
    const Job job(argc, argv);
    if (job.workload == "sum-int") serveSum(job);
    else if (job.workload == "heat2d") serveStencil<Heat2d<float>>(job, {wideVectors ? 32 : 16, 4096, 1, 2048});
    else if (job.workload == "heat3d") serveStencil<Heat3d<float>>(job, {8, 512, 128, 512});
    else fail("unknown workload " + job.workload);
}
