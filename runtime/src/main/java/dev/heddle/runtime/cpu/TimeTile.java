package dev.heddle.runtime.cpu;

import dev.heddle.runtime.spi.cpu.Edges;
import dev.heddle.runtime.spi.cpu.Row;
import dev.heddle.runtime.spi.cpu.TapLine;
import java.util.ArrayList;
import java.util.List;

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
    private final TileAxis zAxis;
    private final TileAxis yAxis;
    private final TileAxis xAxis;
    private final RowRunner runner;
    private final Row row;
    private final Ring[] rings;
    private final HeapView[] states;
    private final StateLine[] lines;
    private final int[] index;

    /** For the plane being computed: each line's plane, and each state's own at this level and the one before. */
    private final int[] linePlanes;

    private final int[] planes;
    private final int[] earlierPlanes;

    private record StateLine(int number, Ring ring, int dz, int dy) {}

    TimeTile(Job job, TilePlan plan, int depth, Workspace workspace, RingMemory memory) {
        this.job = job;
        this.plan = plan;
        this.depth = depth;
        zAxis = plan.z();
        yAxis = plan.y();
        xAxis = plan.x();
        rings = new Ring[job.outputs.length];
        states = new HeapView[rings.length];
        for (int result = 0; result < rings.length; result++) {
            rings[result] = new Ring(job, result, plan, memory);
            states[result] = job.arrays[job.descriptor.results().get(result).state().orElseThrow()];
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
        runner = new RowRunner(job, workspace, found.stream().mapToInt(StateLine::number).toArray());
        row = runner.row();
        index = new int[job.rank()];
        linePlanes = new int[lines.length];
        planes = new int[rings.length];
        earlierPlanes = new int[rings.length];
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
        for (Ring ring : rings) {
            ring.moveTo(yAxis.haloStart(y0, depth), xAxis.haloStart(x0, depth));
        }
        for (int front = zAxis.haloStart(z0, depth); front < z1 + depth * zAxis.reach(); front++) {
            for (int level = 0; level <= depth; level++) {
                int z = front - level * zAxis.reach();
                int left = depth - level;
                if (z >= zAxis.haloStart(z0, left) && z < zAxis.haloEnd(z1, left)) {
                    plane(level, z, yAxis.haloStart(y0, left), yAxis.haloEnd(y1, left), xAxis.haloStart(x0, left), xAxis.haloEnd(x1, left));
                }
            }
        }
    }

    private void plane(int level, int z, int yFrom, int yTo, int xFrom, int xTo) {
        for (int i = 0; i < rings.length; i++) {
            planes[i] = rings[i].plane(level, z);
            earlierPlanes[i] = rings[i].plane(level - 1, z);
        }
        for (int i = 0; i < lines.length; i++) {
            linePlanes[i] = lines[i].ring.plane(level - 1, z + lines[i].dz);
        }
        job.descriptor.advance(job.launch.scalars(), level - 1, row.scalars);
        boolean computesPlane = enter(zAxis, z);
        for (int y = yFrom; y < yTo; y++) {
            boolean computesRow = enter(yAxis, y) && computesPlane;
            for (int x = xFrom; x < xTo; ) {
                int column = Edges.wrap(x, xAxis.extent());
                int count = Math.min(xTo - x, xAxis.extent() - column);
                if (level == 0) {
                    load(y, x, column, count);
                } else {
                    advance(level, computesRow, y, x, column, count);
                }
                x += count;
            }
            for (int i = 0; level < depth && i < rings.length; i++) {
                rings[i].extend(rings[i].row(planes[i], y), xFrom, xTo);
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
            rings[i].load(rings[i].row(planes[i], y), x, states[i], states[i].cell(index), count);
        }
    }

    private void advance(int level, boolean computesRow, int y, int x, int column, int count) {
        int from = computesRow ? Math.max(0, Math.min(count, xAxis.lower() - column)) : count;
        int to = Math.max(from, Math.min(count, xAxis.upper() - column));
        keep(y, x, from);
        if (from < to) {
            index[xAxis.index()] = column + from;
            compute(level, y, x + from, to - from);
        }
        keep(y, x + to, count - to);
    }

    /** Carries cells outside the index space on to this level. */
    private void keep(int y, int x, int count) {
        for (int i = 0; count > 0 && i < rings.length; i++) {
            rings[i].copy(rings[i].row(earlierPlanes[i], y), rings[i].row(planes[i], y), x, count);
        }
    }

    private void compute(int level, int y, int x, int count) {
        for (int i = 0; i < lines.length; i++) {
            StateLine line = lines[i];
            line.ring.bind(row.lines, line.number, line.ring.row(linePlanes[i], y + line.dy), x);
        }
        if (level == depth) {
            runner.store(index, count);
            return;
        }
        for (int i = 0; i < rings.length; i++) {
            rings[i].bind(row.results, i, rings[i].row(planes[i], y), x);
        }
        runner.compute(index, count);
    }

    private static int offset(TapLine line, TileAxis axis) {
        return axis.index() < 0 ? 0 : line.outer().get(axis.index()).offset();
    }
}
