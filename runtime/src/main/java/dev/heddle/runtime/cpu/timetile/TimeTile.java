package dev.heddle.runtime.cpu.timetile;

import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.TileShape;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.RowRunner;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Edges;
import dev.heddle.runtime.spi.cpu.KernelFault;
import dev.heddle.runtime.spi.cpu.Row;
import dev.heddle.runtime.spi.cpu.RowKernel;
import dev.heddle.runtime.spi.cpu.Scratch;
import java.util.Objects;

/**
 * Takes tiles through several steps while they are in cache, so that the states cross to memory once for all of them.
 *
 * <p>A tile starts from a halo wide enough for its steps and so needs nothing from its neighbours. It is streamed along
 * the slowest axis: level 0 loads a plane of the fields, and each later level computes the plane that this has made
 * possible, one reach further back. The last level writes the outputs. Boundaries apply anew at every level; along an
 * axis that wraps, the halo simply runs on past the end of the grid.
 */
public final class TimeTile {
    /** Computing this many idle vectors costs about as much as starting another row. */
    private final Job job;

    private final TilePlan plan;
    private final int depth;

    private final int turn;
    private final TileAxis zAxis;
    private final TileAxis yAxis;
    private final TileAxis xAxis;
    private final TileFields fields;
    private final RowRunner runner;
    private final Row row;

    /** Computes whole rows of a ring whatever they hold, where it needs nothing but the rings. */
    private final RowKernel bulk;

    private final int[] index;
    private final boolean countsSteps;
    private RowLayout layout;

    public TimeTile(Job job, TilePlan plan, int depth, Workspace workspace, RingMemory memory) {
        this.job = job;
        this.plan = plan;
        this.depth = depth;

        turn = plan.turn();
        zAxis = plan.z();
        yAxis = plan.y();
        xAxis = plan.x();
        fields = new TileFields(job, plan, memory);
        runner = new RowRunner(job, workspace, fields.lineNumbers());
        row = runner.row();
        bulk = plan.lanes() > 1 ? Objects.requireNonNull(job.kernel.interleaved()) : job.kernel.interior();
        index = new int[job.rank()];
        countsSteps = job.descriptor.scalars().stream().anyMatch(KernelDescriptor.Scalar::step);
        layout = plan.layout(0, plan.ringColumns());
    }

    public void run(long tile) {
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
        layout = plan.layout(parts[0].xFrom(), parts[0].xTo());
        fields.moveTo(parts[0].yFrom(), layout);

        for (int front = zAxis.haloStart(z0, depth); front < z1 + depth * zAxis.reach(); front += turn) {
            advanceFront(front, z0, z1, parts);
        }
    }

    private void advanceFront(int front, int z0, int z1, Patch[] parts) {
        for (int level = 0; level <= depth; level++) {
            int first = front - level * zAxis.reach();
            int end = Math.min(first + turn, zAxis.haloEnd(z1, depth - level));
            int start = Math.max(first, zAxis.haloStart(z0, depth - level));
            if (level > 0 && level < depth && areOneBand(start, end)) {
                band(level, start, end - start, parts[level]);
                continue;
            }
            for (int z = start; z < end; z++) {
                plane(level, z, parts[level]);
            }
        }
    }

    /** Whether these rows of a 2-D tile are all computed, and follow each other in the rings as those in reach do. */
    private boolean areOneBand(int start, int end) {
        return end - start > 1
                && plan.space().placeless()
                && zAxis.clip(start) == start
                && zAxis.clip(end) == end
                && fields.areConsecutive(start - zAxis.reach(), end + zAxis.reach());
    }

    /** Takes planes of one row each as the rows of one plane. */
    private void band(int level, int z, int rows, Patch part) {
        select(level, z);
        atOnce(level, z, 0, rows, part);
        fields.extend(level, new Patch(0, rows, part.xFrom(), part.xTo()));
    }

    private void select(int level, int z) {
        fields.select(level, z);
        if (countsSteps) {
            job.descriptor.advance(job.launch.scalars(), level - 1, row.scalars);
        }
    }

    private void plane(int level, int z, Patch part) {
        select(level, z);
        boolean inSpace = enter(zAxis, z);
        if (level > 0 && inSpace && plan.space().placeless() && (level < depth || plan.lanes() > 1)) {
            int yFrom = yAxis.clip(part.yFrom());
            atOnce(level, z, yFrom, yAxis.clip(part.yTo()) - yFrom, part);
        } else {
            rowByRow(level, z, part, inSpace);
        }
        if (level < depth) {
            fields.extend(level, part);
        }
    }

    /** Computes what the index space holds of a part with no work between rows, and carries the rest on. */
    private void atOnce(int level, int z, int yFrom, int rows, Patch part) {
        int xFrom = xAxis.clip(part.xFrom());
        int xTo = xAxis.clip(part.xTo());
        if (plan.lanes() > 1) {
            computeRows(z, yFrom, rows, xFrom, 0, layout.cells());
        } else {
            computeRows(z, yFrom, rows, xFrom, layout.position(xFrom), xTo - xFrom);
        }
        keepColumns(level, z, yFrom, rows, Math.max(part.xFrom(), xFrom - xAxis.reach()), xFrom);
        keepColumns(level, z, yFrom, rows, xTo, Math.min(part.xTo(), xTo + xAxis.reach()));
        for (int y = part.yFrom(); y < yFrom; y++) {
            fields.keepRow(level, z, y);
        }
        for (int y = yFrom + rows; y < part.yTo(); y++) {
            fields.keepRow(level, z, y);
        }
        for (int y = yFrom; level == depth && y < yFrom + rows; y++) {
            enter(yAxis, y);
            index[xAxis.index()] = xFrom;
            fields.store(y, xFrom, index, xTo - xFrom);
        }
    }

    private void computeRows(int z, int yFrom, int rows, int xFrom, int position, int count) {
        for (int y = yFrom; y < yFrom + rows; y++) {
            for (int done = 0; done < count; done += Scratch.MAX_RUN) {
                fields.bindLines(row, y, position + done);
                fields.bindResults(row, y, position + done);
                row.count = Math.min(Scratch.MAX_RUN, count - done);
                try {
                    bulk.run(row);
                } catch (KernelFault fault) {
                    throw located(fault, z, y, xFrom + done);
                }
            }
        }
    }

    /** Without a middle axis, the rows are those of a {@link #band}. */
    private KernelFault located(KernelFault fault, int z, int y, int x) {
        return fault.locate(position -> {
            enter(zAxis, yAxis.index() < 0 ? z + y : z);
            enter(yAxis, y);
            enter(xAxis, x + position);
            return index;
        });
    }

    private void rowByRow(int level, int z, Patch part, boolean planeInSpace) {
        for (int y = part.yFrom(); y < part.yTo(); y++) {
            if (!(enter(yAxis, y) && planeInSpace) && level > 0) {
                fields.keepRow(level, z, y);
                continue;
            }
            for (int x = part.xFrom(), count; x < part.xTo(); x += count) {
                int column = Edges.wrap(x, xAxis.extent());
                count = Math.min(part.xTo() - x, xAxis.extent() - column);
                if (level == 0) {
                    index[xAxis.index()] = column;
                    fields.load(y, x, index, count);

                } else {
                    int from = Math.max(0, Math.min(count, xAxis.lower() - column));
                    int to = Math.max(from, Math.min(count, xAxis.upper() - column));
                    keepColumns(level, z, y, 1, x, x + from);
                    compute(level, y, x + from, column + from, to - from);
                    keepColumns(level, z, y, 1, x + to, x + count);
                }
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

    private void keepColumns(int level, int z, int y, int rows, int xFrom, int xTo) {
        for (int x = xFrom; x < xTo; x++) {
            fields.keepColumn(level, z, y, rows, x);
        }
    }

    private void compute(int level, int y, int x, int column, int count) {
        if (count == 0) {
            return;
        }
        index[xAxis.index()] = column;
        fields.bindLines(row, y, layout.position(x));
        if (level == depth) {
            runner.store(index, count);
        } else {
            fields.bindResults(row, y, layout.position(x));
            runner.compute(index, count);
        }
    }
}
