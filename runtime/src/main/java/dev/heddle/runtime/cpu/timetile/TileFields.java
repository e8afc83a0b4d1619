package dev.heddle.runtime.cpu.timetile;

import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.spi.cpu.Row;
import dev.heddle.runtime.spi.cpu.TapLine;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The rings of one thread's time tile, seen from the plane that it is working on. */
final class TileFields {
    private final Job job;
    private final Held[] fields;
    private final Line[] lines;

    /** A field, and the number of row 0 of its plane. */
    private static final class Held {
        final TileSpace.Field field;
        final Ring ring;

        /** How many levels back in the ring it lies. */
        final int lag;

        /** Whether steps write it. */
        final boolean computed;

        int plane;

        Held(TileSpace.Field field, Ring ring) {
            this.field = field;
            this.ring = ring;
            lag = field.follows() >= 0 ? 1 : 0;
            computed = field.result() >= 0 && lag == 0;
        }

        int planeAt(int level, int z) {
            return ring.plane(level - lag, z);
        }
    }

    /** A line of the kernel that a field supplies, and the number of the row that serves row 0. */
    private static final class Line {
        final int number;
        final Held source;
        final int dz;
        final int dy;
        int plane;

        Line(int number, Held source, int dz, int dy) {
            this.number = number;
            this.source = source;
            this.dz = dz;
            this.dy = dy;
        }
    }

    TileFields(Job job, TilePlan plan, RingMemory memory) {
        this.job = job;
        List<TileSpace.Field> all = plan.space().fields();
        Ring[] rings = new Ring[all.size()];
        fields = new Held[all.size()];
        for (int i = 0; i < fields.length; i++) {
            int owner = all.get(i).follows() >= 0 ? all.get(i).follows() : i;
            if (rings[owner] == null) {
                rings[owner] = new Ring(job, plan, owner, memory);
            }
            fields[i] = new Held(all.get(i), rings[owner]);
        }
        List<Line> found = new ArrayList<>();
        for (int number = 0; number < job.kernel.lines().size(); number++) {
            TapLine line = job.kernel.lines().get(number);
            int field = plan.space().fieldOf(line.array());
            if (field >= 0) {
                found.add(new Line(number, fields[field], offset(line, plan.z()), offset(line, plan.y())));
            }
        }
        lines = found.toArray(new Line[0]);
    }

    /** The numbers of the kernel's lines that it supplies, in ascending order. */
    int[] lineNumbers() {
        int[] numbers = new int[lines.length];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = lines[i].number;
        }
        return numbers;
    }

    void moveTo(int firstRow, RowLayout layout) {
        for (Held held : fields) {
            held.ring.moveTo(firstRow, layout);
        }
    }

    boolean areConsecutive(int zFrom, int zTo) {
        return fields[0].ring.areConsecutive(zFrom, zTo);
    }

    void select(int level, int z) {
        for (Held held : fields) {
            if (level == 0) {
                held.ring.advanceTo(z);
            }
            held.plane = held.planeAt(level, z);
        }
        for (int i = 0; level > 0 && i < lines.length; i++) {
            Line line = lines[i];
            line.plane = line.source.planeAt(level - 1, z + line.dz) + line.dy;
        }
    }

    void bindLines(Row row, int y, int position) {
        for (Line line : lines) {
            line.source.ring.bind(row.lines, line.number, line.plane + y, position);
        }
    }

    /** A follower's result is bound to the very cells that it is taken from. */
    void bindResults(Row row, int y, int position) {
        for (int result = 0; result < job.outputs.length; result++) {
            fields[result].ring.bind(row.results, result, fields[result].plane + y, position);
        }
    }

    /** Takes cells of row y, from column x on, from the grids' cells at {@code index}. */
    void load(int y, int x, int[] index, int count) {
        for (Held held : fields) {
            HeapView grid = job.arrays[held.field.array()];
            held.ring.load(held.plane + y, x, grid, grid.cell(index), count);
        }
    }

    void store(int y, int x, int[] index, int count) {
        for (int result = 0; result < job.outputs.length; result++) {
            HeapView grid = Objects.requireNonNull(job.outputs[result]);
            fields[result].ring.store(fields[result].plane + y, x, grid, grid.cell(index), count);
        }
    }

    /** Carries a row outside the index space on from the level before. */
    void keepRow(int level, int z, int y) {
        for (Held held : fields) {
            if (held.computed) {
                held.ring.copyRow(held.planeAt(level - 1, z) + y, held.plane + y);
            }
        }
    }

    void keepColumn(int level, int z, int y, int rows, int x) {
        for (Held held : fields) {
            if (held.computed) {
                held.ring.copyColumn(held.planeAt(level - 1, z) + y, x, held.plane + y, x, rows);
            }
        }
    }

    void extend(int level, Patch part) {
        for (Held held : fields) {
            if (held.computed || (level == 0 && held.lag == 0)) {
                held.ring.extend(held.plane, part);
            }
        }
    }

    private static int offset(TapLine line, TileAxis axis) {
        return axis.index() < 0 ? 0 : line.outer().get(axis.index()).offset();
    }
}
