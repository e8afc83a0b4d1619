// The Halide peer: several steps as one pipeline, in overlapped tiles that slide along z with folded storage.
#include <Halide.h>
#include <malloc.h>

#include <map>

#include "stencils.h"

using namespace Halide;

// The fastest of the tiles that were tried for each stencil, on two Zen 3 cores.
static const std::map<std::string, Tiling> tilings = {
    {"heat2d", {8, 512, 1, 8192}},   {"heat2d-double", {8, 512, 1, 8192}},
    {"box9", {8, 512, 1, 8192}},     {"box9-double", {8, 512, 1, 8192}},
    {"heat3d", {8, 512, 64, 512}},   {"heat3d-double", {4, 512, 32, 512}},
    {"star13", {2, 512, 128, 512}},  {"star13-double", {2, 512, 128, 512}},
    {"star25", {1, 512, 16, 512}},   {"star25-double", {1, 512, 16, 512}},
    {"box27", {1, 512, 32, 512}},    {"box27-double", {1, 512, 32, 512}},
    {"box125", {1, 512, 16, 512}},   {"box125-double", {1, 512, 16, 512}},
    {"wave", {1, 512, 16, 512}},     {"wave-double", {1, 512, 16, 512}},
    {"life", {8, 4096, 1, 8192}},
};

// Those that were faster on two Zen 4 cores, which have AVX-512.
static const std::map<std::string, Tiling> wideTilings = {
    {"heat2d", {8, 512, 1, 2048}},
    {"heat3d", {4, 512, 32, 512}},
    {"star13", {4, 512, 32, 512}},
};

// One step after `before`. Edges clamp at every step, and written as clamp() that would cost Halide its dense loads
// along x and its sliding along z. So a tap past an edge is loaded anyway and replaced by the tap nearer the centre.
template <class Stencil>
Func step(Func before, bool isInput, Func earlier, Func speeds, const Job& job, bool wholeRows, int lanes,
          Var x, Var y, Var z) {
    // Unsigned, so that bounds inference cannot see through it and keeps the bounds linear.
    auto outside = [](Expr i, int extent) { return cast<uint32_t>(i) >= cast<uint32_t>(extent); };
    auto nearer = [](int offset) { return offset < 0 ? offset + 1 : offset - 1; };
    std::function<Expr(int, int, int)> load = [&](int dz, int dy, int dx) {
        Expr column = dx == 0 && wholeRows ? Expr(x) : unsafe_promise_clamped(x + dx, 0, job.nx - 1);
        Expr row = dy < 0 ? max(y + dy, 0) : dy > 0 ? min(y + dy, job.ny - 1) : Expr(y);
        Expr value = before(column, row, isInput ? clamp(z + dz, 0, job.nz - 1) : z + dz);
        return dz != 0 && !isInput ? select(outside(z + dz, job.nz), load(nearer(dz), dy, dx), value) : value;
    };
    std::function<Expr(int, int, int)> tap = [&](int dz, int dy, int dx) {
        Expr value = load(dz, dy, dx);
        if (dx != 0) {
            // Loop partitioning takes the selects out of all but a row's first and last vector.
            Expr endVector = dx < 0 ? x / lanes < 1 : x / lanes >= job.nx / lanes - 1;
            return select(endVector, select(outside(x + dx, job.nx), tap(dz, dy, nearer(dx)), value), likely(value));
        }
        return value;
    };
    Func after;
    if constexpr (Stencil::isWave) {
        // A tile's halo may ask for planes beyond the grid, whose values no cell uses.
        Expr plane = clamp(z, 0, job.nz - 1);
        after(x, y, z) = evaluate<Stencil>(tap, Expr(earlier(x, y, z)), Expr(speeds(x, y, plane)));
    } else {
        after(x, y, z) = evaluate<Stencil>(tap);
    }
    return after;
}

template <class Stencil> void serveStencil(const Job& job) {
    using Cell = typename Stencil::Cell;
    // Strict floats: no contraction and no regrouping, which is what Java and the other peers compute.
    const Target target = get_host_target().with_feature(Target::StrictFloat);
    const int lanes = target.natural_vector_size<Cell>();
    if (job.nx % lanes != 0) fail("rows must be whole vectors long");
    const auto& known = wideVectors && wideTilings.count(job.workload) ? wideTilings : tilings;
    if (!known.count(job.workload)) fail("no tiling is listed for " + job.workload);
    const Tiling tiling = tuned(known.at(job.workload), job);

    Var x, y, z, xo, yo, zo, tile;
    ImageParam input(type_of<Cell>(), 3), before(type_of<Cell>(), 3), speeds(type_of<Cell>(), 3);
    std::vector<Func> stages{input};
    for (int i = 0; i < tiling.steps; i++) {
        Func earlier = i < 2 ? lambda(x, y, z, (i == 0 ? before : input)(x, y, clamp(z, 0, job.nz - 1))) : stages[i - 1];
        stages.push_back(step<Stencil>(stages[i], i == 0, earlier, speeds, job, tiling.x == job.nx, lanes, x, y, z));
    }

    const bool twoOutputs = Stencil::isWave && tiling.steps > 1;
    Func output = stages.back();
    if (twoOutputs) {
        output = Func();
        output(x, y, z) = Tuple(stages.back()(x, y, z), stages[tiling.steps - 1](x, y, z));
    }
    std::vector<OutputImageParam> grids{output.output_buffers().front(), input, before, speeds};
    for (OutputImageParam grid : grids) {
        grid.dim(0).set_bounds(0, job.nx).dim(1).set_bounds(0, job.ny).dim(2).set_bounds(0, job.nz);
    }
    // A second output takes its bounds from the first.
    if (twoOutputs) grids.push_back(output.output_buffers().back());
    for (OutputImageParam grid : grids) {
        grid.set_host_alignment(64).dim(1).set_stride(job.nx).dim(2).set_stride(job.nx * job.ny);
    }
    output.split(x, xo, x, tiling.x)
        .split(y, yo, y, tiling.y)
        .split(z, zo, z, tiling.z)
        .reorder(x, y, z, xo, yo, zo)
        .fuse(xo, yo, tile)
        .fuse(tile, zo, tile)
        .parallel(tile)
        .vectorize(x, lanes);
    for (int i = 1; i < tiling.steps; i++) {
        stages[i].store_at(output, tile).compute_at(output, z).fold_storage(z, 2 * Stencil::radius + 2);
        stages[i].align_storage(x, lanes).vectorize(x, lanes, TailStrategy::RoundUp);
        if (tiling.x == job.nx) stages[i].bound(x, 0, job.nx);
        else stages[i].align_bounds(x, lanes);
    }
    output.compile_jit(target);

    auto buffer = [&](Cell* cells) { return Buffer<Cell>(cells, job.nx, job.ny, job.nz); };
    if (Stencil::isWave) {
        Cell* cells = allocate<Cell>(job.cells());
        fill(cells, job.cells(), speed);
        speeds.set(buffer(cells));
    }
    servePasses<Stencil>(job, tiling.steps, [&](States<Cell> from, States<Cell> to) {
        input.set(buffer(from.now));
        if (Stencil::isWave) before.set(buffer(from.before));
        std::vector<Buffer<>> results{buffer(to.now)};
        if (twoOutputs) results.push_back(buffer(to.before));
        output.realize(Realization(results), target);
    });
}

int main(int argc, char** argv) {
    // Keeps each tile's buffers from going back to the system and being faulted in again.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    const Job job(argc, argv);
    withStencil(job, [&](auto stencil) { serveStencil<decltype(stencil)>(job); });
}
