// The Halide peer: several steps as one pipeline, in overlapped tiles that slide along z with folded storage.
#include <Halide.h>
#include <malloc.h>

#include <map>

#include "tiles.h"

using namespace Halide;

// The fastest of the tiles that were tried for each stencil, on two Zen 3 cores: for rows of even and of odd length.
static const std::map<std::string, std::pair<Tiling, Tiling>> tilings = {
    {"heat2d", {{8, 4096, 1, 8192, 1}, {8, 4096, 1, 8192, 1}}},
    {"heat2d-double", {{8, 512, 1, 8192, 1}, {8, 512, 1, 8192, 1}}},
    {"box9", {{8, 250, 1, 8192, 1}, {8, 256, 1, 8192, 1}}},
    {"box9-double", {{8, 120, 1, 8192, 1}, {8, 128, 1, 8192, 1}}},
    {"life", {{8, 4096, 1, 8192, 2}, {8, 4096, 1, 8192, 1}}},
    {"heat3d", {{8, 512, 64, 512, 2}, {8, 512, 64, 512, 2}}},
    {"heat3d-double", {{4, 512, 64, 512, 2}, {4, 512, 64, 512, 2}}},
    {"star13", {{4, 512, 128, 512, 1}, {2, 512, 128, 512, 1}}},
    {"star13-double", {{4, 512, 64, 512, 2}, {2, 512, 128, 512, 1}}},
    {"star25", {{1, 512, 128, 512, 2}, {1, 512, 128, 512, 2}}},
    {"star25-double", {{1, 512, 64, 512, 2}, {1, 512, 128, 512, 2}}},
    {"box27", {{1, 512, 16, 512, 2}, {1, 512, 4, 512, 4}}},
    {"box27-double", {{1, 512, 4, 512, 4}, {1, 512, 4, 512, 4}}},
    {"box125", {{1, 512, 8, 512, 4}, {1, 512, 4, 512, 3}}},
    {"box125-double", {{1, 512, 4, 512, 6}, {1, 512, 4, 512, 6}}},
    {"wave", {{1, 512, 16, 512, 2}, {1, 512, 16, 512, 2}}},
    {"wave-double", {{1, 512, 64, 512, 2}, {1, 512, 64, 512, 2}}},
};

// Those that were faster on two Zen 4 cores, which have AVX-512.
static const std::map<std::string, Tiling> wideTilings = {
    {"heat2d", {8, 512, 1, 2048}},
    {"heat3d", {4, 512, 32, 512}},
    {"star13", {4, 512, 32, 512}},
};

static Tiling bestFor(const Job& job) {
    if (wideVectors && wideTilings.count(job.workload)) return wideTilings.at(job.workload);
    if (!tilings.count(job.workload)) fail("no tiling is listed for " + job.workload);
    const auto& [even, odd] = tilings.at(job.workload);
    Tiling best = job.nx % 2 == 0 ? even : odd;
    // A single step waits for memory, not for arithmetic.
    if (job.count == 1) best.vectors = 1;
    return best;
}

// One step after `before`. Edges clamp at every step, and written as clamp() that would cost Halide its dense loads
// along x and its sliding along z. So a tap past an edge is loaded anyway and replaced by the tap nearer the centre.
template <class Stencil>
Func step(Func before, bool isInput, Func earlier, Func speeds, const Job& job, bool wholeRows, int lanes,
          Var x, Var y, Var z) {
    const int width = roundUp(job.nx, lanes);
    // Unsigned, so that bounds inference cannot see through it and keeps the bounds linear.
    auto outside = [](Expr i, int extent) { return cast<uint32_t>(i) >= cast<uint32_t>(extent); };
    auto nearer = [](int offset) { return offset < 0 ? offset + 1 : offset - 1; };
    std::function<Expr(int, int, int)> load = [&](int dz, int dy, int dx) {
        Expr column = dx == 0 && wholeRows ? Expr(x) : unsafe_promise_clamped(x + dx, 0, width - 1);
        Expr row = dy < 0 ? max(y + dy, 0) : dy > 0 ? min(y + dy, job.ny - 1) : Expr(y);
        Expr value = before(column, row, isInput ? clamp(z + dz, 0, job.nz - 1) : z + dz);
        return dz != 0 && !isInput ? select(outside(z + dz, job.nz), load(nearer(dz), dy, dx), value) : value;
    };
    std::function<Expr(int, int, int)> tap = [&](int dz, int dy, int dx) {
        Expr value = load(dz, dy, dx);
        if (dx != 0) {
            // Loop partitioning takes the selects out of all but a row's first and last vectors.
            Expr endVector = dx < 0 ? x / lanes < 1 : x / lanes >= (job.nx - Stencil::radius) / lanes;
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
    const Tiling wanted = chosen(bestFor(job));
    const int lanes = target.natural_vector_size<Cell>() * wanted.vectors;
    const Tiling tiling = fitted(wanted, job, lanes);
    const Layout<Cell> layout(job, lanes);
    const bool wholeRows = tiling.x == layout.width;

    Var x, y, z, xo, yo, zo, tile;
    ImageParam input(type_of<Cell>(), 3), before(type_of<Cell>(), 3), speeds(type_of<Cell>(), 3);
    std::vector<Func> stages{input};
    for (int i = 0; i < tiling.steps; i++) {
        Func earlier = i < 2 ? lambda(x, y, z, (i == 0 ? before : input)(x, y, clamp(z, 0, job.nz - 1))) : stages[i - 1];
        stages.push_back(step<Stencil>(stages[i], i == 0, earlier, speeds, job, wholeRows, lanes, x, y, z));
    }

    const bool twoOutputs = Stencil::isWave && tiling.steps > 1;
    Func output = stages.back();
    if (twoOutputs) {
        output = Func();
        output(x, y, z) = Tuple(stages.back()(x, y, z), stages[tiling.steps - 1](x, y, z));
    }
    std::vector<OutputImageParam> grids{output.output_buffers().front(), input, before, speeds};
    for (OutputImageParam grid : grids) {
        grid.dim(0).set_bounds(0, layout.width).dim(1).set_bounds(0, job.ny).dim(2).set_bounds(0, job.nz);
    }
    // A second output takes its bounds from the first.
    if (twoOutputs) grids.push_back(output.output_buffers().back());
    for (OutputImageParam grid : grids) {
        grid.set_host_alignment(64).dim(1).set_stride(layout.rowPitch).dim(2).set_stride(layout.planePitch);
    }
    // A single step of a wave writes over its older state, so no cell may be computed twice.
    const TailStrategy tail = Stencil::isWave && !twoOutputs ? TailStrategy::GuardWithIf : TailStrategy::ShiftInwards;
    output.split(x, xo, x, tiling.x)
        .split(y, yo, y, tiling.y, tail)
        .split(z, zo, z, tiling.z, tail)
        .reorder(x, y, z, xo, yo, zo)
        .fuse(xo, yo, tile)
        .fuse(tile, zo, tile)
        .parallel(tile)
        .vectorize(x, lanes);
    for (int i = 1; i < tiling.steps; i++) {
        stages[i].store_at(output, tile).compute_at(output, z).fold_storage(z, 2 * Stencil::radius + 2);
        stages[i].align_storage(x, wholeRows ? layout.rowPitch : lanes).vectorize(x, lanes, TailStrategy::RoundUp);
        if (wholeRows) stages[i].bound(x, 0, layout.width);
        else stages[i].align_bounds(x, lanes);
    }
    output.compile_jit(target);

    const halide_dimension_t shape[] = {{0, layout.width, 1}, {0, job.ny, layout.rowPitch}, {0, job.nz, layout.planePitch}};
    auto buffer = [&](Cell* cells) { return Buffer<Cell>(cells, 3, shape); };
    if (Stencil::isWave) {
        Cell* cells = layout.allocate();
        layout.fill(cells, speed);
        speeds.set(buffer(cells));
    }
    servePasses<Stencil>(layout, tiling.steps, [&](States<Cell> from, States<Cell> to) {
        input.set(buffer(from.now));
        if (Stencil::isWave) before.set(buffer(from.before));
        std::vector<Buffer<>> results{buffer(to.now)};
        if (twoOutputs) results.push_back(buffer(to.before));
        output.realize(Realization(results), target);
    });
}

// The unsharp mask of Chains.java. The blur down the columns is inlined, and the one across slides down each strip in a ring.
static void servePipeline(const Job& job) {
    const Target target = get_host_target().with_feature(Target::StrictFloat);
    const Tiling wanted = chosen({1, 1080, 1, 8192, 4});
    const int lanes = target.natural_vector_size<float>() * wanted.vectors;
    const Layout<float> layout(job, lanes);
    auto binomial = [](Expr a, Expr b, Expr c, Expr d, Expr e) { return (a + e + 4 * (b + d) + 6 * c) * 0.0625f; };

    Var x, y, xo, yo, tile;
    ImageParam input(Float(32), 2);
    Func image = BoundaryConditions::repeat_edge(input, {{0, job.nx}, {0, job.nz}}), across, output;
    across(x, y) = binomial(image(x - 2, y), image(x - 1, y), image(x, y), image(x + 1, y), image(x + 2, y));
    Expr blurred = binomial(across(x, y - 2), across(x, y - 1), across(x, y), across(x, y + 1), across(x, y + 2));
    output(x, y) = input(x, y) + 1.5f * (input(x, y) - blurred);

    for (OutputImageParam grid : {output.output_buffer(), OutputImageParam(input)}) {
        grid.set_host_alignment(64).dim(0).set_bounds(0, layout.width).dim(1).set_bounds(0, job.nz).set_stride(layout.planePitch);
    }
    output.tile(x, y, xo, yo, x, y, std::min(layout.width, roundUp(wanted.x, lanes)), std::min(job.nz, wanted.z))
        .fuse(xo, yo, tile)
        .parallel(tile)
        .vectorize(x, lanes);
    across.store_at(output, tile).compute_at(output, y).fold_storage(y, 8).vectorize(x, lanes, TailStrategy::RoundUp);
    output.compile_jit(target);

    const halide_dimension_t shape[] = {{0, layout.width, 1}, {0, job.nz, layout.planePitch}};
    Buffer<float> source(layout.allocate(), 2, shape), result(layout.allocate(), 2, shape);
    layout.fill(source.data(), fraction);
    input.set(source);
    serve([] {}, [&] { output.realize(result, target); }, [] {}, [&] { return layout.digest(result.data()); });
}

int main(int argc, char** argv) {
    // Keeps each tile's buffers from going back to the system and being faulted in again.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    const Job job(argc, argv);
    if (job.workload == "pipeline") servePipeline(job);
    else withStencil(job, [&](auto stencil) { serveStencil<decltype(stencil)>(job); });
}
