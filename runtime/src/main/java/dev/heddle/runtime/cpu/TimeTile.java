package dev.heddle.runtime.cpu;

import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Edges;
import dev.heddle.runtime.spi.cpu.Row;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.TapLine;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Takes tiles through several steps while they are in cache, so that the states cross to memory once for all of them.
 *
 * <p>A tile starts from a halo wide enough for its steps and so needs nothing from its neighbours. It is streamed along
 * the slowest axis: level 0 loads a plane of the states, and each later level computes the plane that this has made
 * possible, one reach further back. The last level writes the outputs. Boundaries apply anew at every level; along an
 * axis that wraps, the halo simply runs on past the end of the grid.
 */
final class TimeTile {
    private final Job job;
    private final TilePlan plan;
    private final int depth;
    private final int pitch;
    private final TileAxis zAxis;
    private final TileAxis yAxis;
    private final TileAxis xAxis;
    private final RowRunner runner;
    private final Row row;
    private final Ring[] rings;
    private final HeapView[] states;
    private final StateLine[] lines;
    private final int[] index;
    private final boolean countsSteps;

    /** Whether an element needs nothing but the rings, and so need not know where it is. */
    private final boolean placeless;

    /** For the plane being computed: each line's row 0, and each state's own. */
    private final int[] linePlanes;

    private final int[] planes;

    private record StateLine(int number, Ring ring, int dz, int dy) {}

    TimeTile(Job job, TilePlan plan, int depth, Workspace workspace, RingMemory memory) {
        this.job = job;
        this.plan = plan;
        this.depth = depth;
        pitch = plan.pitch(job.resultTypes);
        zAxis = plan.z();
        yAxis = plan.y();
        xAxis = plan.x();
        rings = new Ring[job.outputs.length];
        states = new HeapView[rings.length];
        for (int result = 0; result < rings.length; result++) {
            rings[result] = new Ring(job, result, plan, memory, workspace.forKernels());
            states[result] =
                    job.arrays[job.descriptor.results().get(result).state().orElseThrow()];
        }
        List<StateLine> found = new ArrayList<>();
        for (int number = 0; number < job.kernel.lines().size(); number++) {
            TapLine line = job.kernel.lines().get(number);
            int result = job.descriptor.resultFor(line.array());
            if (result >= 0) {
                found.add(new StateLine(number, rings[result], offset(line, zAxis), offset(line, yAxis)));
            }
        }
        lines = found.toArray(new StateLine[0]);
        runner = new RowRunner(
                job, workspace, found.stream().mapToInt(StateLine::number).toArray());
        row = runner.row();
        index = new int[job.rank()];
        linePlanes = new int[lines.length];
        planes = new int[rings.length];
        countsSteps = job.descriptor.scalars().stream().anyMatch(KernelDescriptor.Scalar::step);
        placeless = !job.kernel.interior(1).usesIndices()
                && lines.length == job.kernel.lines().size()
                && job.safe.contains(job.space)
                && Stream.of(zAxis, yAxis, xAxis).allMatch(axis -> !axis.wraps() || axis.isWhole());
    }

    void run(long tile) {
        TileShape shape = plan.shape();
        long across = Runs.divideUp(xAxis.span(), shape.columns());
        int x0 = xAxis.lower() + (int) (tile % across) * shape.columns();
        int y0 = yAxis.lower() + (int) (tile % plan.tilesAcross() / across) * shape.rows();
        int z0 = zAxis.lower() + (int) (tile / plan.tilesAcross()) * shape.planes();
        int x1 = x0 + Math.min(shape.columns(), xAxis.upper() - x0);
        int y1 = y0 + Math.min(shape.rows(), yAxis.upper() - y0);
        int z1 = z0 + Math.min(shape.planes(), zAxis.upper() - z0);
        Patch[] parts = new Patch[depth + 1];
        for (int level = 0; level <= depth; level++) {
            int left = depth - level;
            parts[level] = new Patch(
                    yAxis.haloStart(y0, left),
                    yAxis.haloEnd(y1, left),
                    xAxis.haloStart(x0, left),
                    xAxis.haloEnd(x1, left));
        }
        for (Ring ring : rings) {
            ring.moveTo(parts[0].yFrom(), parts[0].xFrom());
        }
        for (int front = zAxis.haloStart(z0, depth); front < z1 + depth * zAxis.reach(); front++) {
            advanceFront(front, z0, z1, parts);
        }
    }

    private void advanceFront(int front, int z0, int z1, Patch[] parts) {
        for (int level = 0; level <= depth; level++) {
            int z = front - level * zAxis.reach();
            if (z >= zAxis.haloStart(z0, depth - level) && z < zAxis.haloEnd(z1, depth - level)) {
                plane(level, z, parts[level]);
            }
        }
    }

    private void plane(int level, int z, Patch part) {
        for (int i = 0; i < rings.length; i++) {
            planes[i] = rings[i].plane(level, z);
        }
        for (int i = 0; level > 0 && i < lines.length; i++) {
            linePlanes[i] = lines[i].ring.plane(level - 1, z + lines[i].dz) + lines[i].dy;
        }
        if (countsSteps) {
            job.descriptor.advance(job.launch.scalars(), level - 1, row.scalars);
        }
        if (placeless && level > 0 && level < depth && enter(zAxis, z)) {
            computeWhole(level, z, part);
        } else {
            rowByRow(level, z, part);
        }
        for (int i = 0; level < depth && i < rings.length; i++) {
            rings[i].extend(planes[i], part);
        }
    }

    /** Computes what the index space holds of a part with no work between rows, and carries the rest on. */
    private void computeWhole(int level, int z, Patch part) {
        Patch inside = new Patch(
                yAxis.clip(part.yFrom()), yAxis.clip(part.yTo()), xAxis.clip(part.xFrom()), xAxis.clip(part.xTo()));
        if (job.kernel.isVectorised() && 2 * inside.columns() > pitch) {
            // Vector code cannot fail, so it may run on across the gaps between the rows.
            int cells = (inside.rows() - 1) * pitch + inside.columns();
            for (int done = 0; done < cells; done += Scratch.MAX_RUN) {
                computeRun(inside.yFrom(), inside.xFrom() + done, Math.min(Scratch.MAX_RUN, cells - done));
            }
        } else {
            for (int y = inside.yFrom(); y < inside.yTo(); y++) {
                computeRun(y, inside.xFrom(), inside.columns());
            }
        }
        boolean all = inside.rows() == part.rows() && inside.columns() == part.columns();
        for (int y = part.yFrom(); !all && y < part.yTo(); y++) {
            int end = y >= inside.yFrom() && y < inside.yTo() ? inside.xFrom() : inside.xTo();
            keep(level, z, y, part.xFrom(), end - part.xFrom());
            keep(level, z, y, inside.xTo(), part.xTo() - inside.xTo());
        }
    }

    private void computeRun(int y, int x, int count) {
        bindLines(y, x);
        bindResults(y, x);
        row.count = count;
        job.kernel.interior(count).run(row);
    }

    private void rowByRow(int level, int z, Patch part) {
        boolean computesPlane = enter(zAxis, z);
        for (int y = part.yFrom(); y < part.yTo(); y++) {
            boolean computesRow = enter(yAxis, y) && computesPlane;
            for (int x = part.xFrom(); x < part.xTo(); ) {
                int column = Edges.wrap(x, xAxis.extent());
                int count = Math.min(part.xTo() - x, xAxis.extent() - column);
                if (level == 0) {
                    load(y, x, column, count);
                } else {
                    int from = computesRow ? Math.max(0, Math.min(count, xAxis.lower() - column)) : count;
                    int to = Math.max(from, Math.min(count, xAxis.upper() - column));
                    keep(level, z, y, x, from);
                    compute(level, y, x + from, column + from, to - from);
                    keep(level, z, y, x + to, count - to);
                }
                x += count;
            }
        }
    }

    /** Sets the axis's index, and says whether it is in the index space. */
    private boolean enter(TileAxis axis, int position) {
        int cell = Edges.wrap(position, axis.extent());
        if (axis.index() >= 0) {
            index[axis.index()] = cell;
        }
        return axis.computes(cell);
    }

    private void load(int y, int x, int column, int count) {
        index[xAxis.index()] = column;
        for (int i = 0; i < rings.length; i++) {
            rings[i].load(planes[i] + y, x, states[i], states[i].cell(index), count);
        }
    }

    /** Carries cells outside the index space on to this level. */
    private void keep(int level, int z, int y, int x, int count) {
        for (int i = 0; count > 0 && i < rings.length; i++) {
            rings[i].copy(rings[i].plane(level - 1, z) + y, planes[i] + y, x, count);
        }
    }

    private void compute(int level, int y, int x, int column, int count) {
        if (count == 0) {
            return;
        }
        index[xAxis.index()] = column;
        bindLines(y, x);
        if (level == depth) {
            runner.store(index, count);
        } else {
            bindResults(y, x);
            runner.compute(index, count);
        }
    }

    private void bindLines(int y, int x) {
        for (int i = 0; i < lines.length; i++) {
            lines[i].ring.bind(row.lines, lines[i].number, linePlanes[i] + y, x);
        }
    }

    private void bindResults(int y, int x) {
        for (int i = 0; i < rings.length; i++) {
            rings[i].bind(row.results, i, planes[i] + y, x);
        }
    }

    private static int offset(TapLine line, TileAxis axis) {
        return axis.index() < 0 ? 0 : line.outer().get(axis.index()).offset();
    }
}
