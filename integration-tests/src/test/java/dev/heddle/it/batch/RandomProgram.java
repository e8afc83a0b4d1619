package dev.heddle.it.batch;

import static dev.heddle.annotations.Edge.CLAMP;
import static dev.heddle.annotations.Edge.CONSTANT;
import static dev.heddle.annotations.Edge.MIRROR;
import static dev.heddle.annotations.Edge.REFLECT;
import static dev.heddle.annotations.Edge.WRAP;
import static dev.heddle.it.support.PromisedOrder.fold;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.annotations.Edge;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Region;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Makes random calls in a batch, and does the same to plain arrays with the kernels' own methods. */
@SuppressWarnings("try") // A batch need only be open.
final class RandomProgram {
    /** No kernel reads further. */
    private static final int REACH = 3;

    private static final int FIELDS = 4;

    private final Device device;
    private final StagesKernels kernels;
    private final long seed;
    private final Random random;
    private final int planes;
    private final int rows;
    private final int columns;
    private final List<Twin<int[][]>> fields = new ArrayList<>();
    private final List<Twin<int[][]>> slabs = new ArrayList<>();
    private final List<String> calls = new ArrayList<>();

    /** A few kinds of call, so that the rest do not end every chain. */
    private final List<Call> repertoire = new ArrayList<>();

    private record Call(String name, Runnable action) {}

    RandomProgram(Device device, long seed) {
        this.device = device;
        this.kernels = StagesKernels.on(device);
        this.seed = seed;
        this.random = new Random(seed * 7919);
        this.planes = 4 + random.nextInt(12);
        this.rows = planes * (3 + random.nextInt(4));
        this.columns = random.nextInt(4) == 0 ? rows : 8 + random.nextInt(32);
        IntStream.range(0, FIELDS).forEach(field -> fields.add(random(rows, columns)));
        slabs.add(random(3, columns));
        slabs.add(random(rows - 2, 2));
        List<Call> all = new ArrayList<>(List.of(
                new Call("clamped", () -> mix(CLAMP)),
                new Call("wrapped", () -> mix(WRAP)),
                new Call("mirrored", () -> mix(MIRROR)),
                new Call("gain", this::gain),
                new Call("slab", this::slab),
                new Call("pipeline", this::pipeline),
                new Call("replace", this::replace),
                new Call("steps", this::steps),
                new Call("leap", this::leap),
                new Call("copy", this::copy),
                new Call("fill", this::fill),
                new Call("swap", () -> Collections.shuffle(fields, random)),
                new Call("halved", this::halved),
                new Call("scan", this::scan),
                new Call("cube", this::cube),
                new Call("line", this::line),
                new Call("total", this::total),
                new Call("read", () -> field().assertSame(toString()))));
        Collections.shuffle(all, random);
        repertoire.addAll(all.subList(0, 1 + random.nextInt(5)));
    }

    /** A quarter of the programs end in a failure, after which only the calls before it count. */
    void run() {
        boolean fails = random.nextInt(4) == 0;
        Runnable program = () -> {
            try (Batch batch = device.batch()) {
                for (int call = 5 + random.nextInt(20); call > 0; call--) {
                    Call next = repertoire.get(random.nextInt(repertoire.size()));
                    calls.add(next.name());
                    next.action().run();
                }
                if (fails) {
                    fail();
                }
            }
        };
        if (fails) {
            assertThatThrownBy(program::run, toString())
                    .isInstanceOf(ArithmeticException.class)
                    .hasMessageContaining("Stages.checked");
        } else {
            program.run();
        }
        fields.subList(fails ? 2 : 0, FIELDS).forEach(field -> field.assertSame(toString()));
        slabs.forEach(slab -> slab.assertSame(toString()));
        fields.forEach(field -> field.grid().close());
    }

    @Override
    public String toString() {
        return "seed " + seed + ": " + calls;
    }

    /** One cell fails, in a grid that nobody reads or in one that a later call does. */
    private void fail() {
        Twin<int[][]> source = fields.get(2);
        int forbidden = source.array()[random.nextInt(rows)][random.nextInt(columns)];
        if (random.nextBoolean()) {
            kernels.checked(source.grid(), forbidden).close();
        } else {
            kernels.checkedInto(fields.get(0).grid(), source.grid(), forbidden);
        }
        kernels.clampedInto(fields.get(1).grid(), fields.get(0).grid(), 1);
    }

    private void mix(Edge edge) {
        List<Twin<int[][]>> views = views();
        Twin<int[][]> out = views.get(0);
        Twin<int[][]> in = views.get(1);
        int[][] bounds = region(out);
        int salt = random.nextInt(3);
        StagesKernels within = kernels.within(Region.between(bounds[0], bounds[1]));
        switch (edge) {
            case CLAMP -> within.clampedInto(out.grid(), in.grid(), salt);
            case WRAP -> within.wrappedInto(out.grid(), in.grid(), salt);
            default -> within.mirroredInto(out.grid(), in.grid(), salt);
        }
        int[][] old = in.extended(REACH, edge, edge == MIRROR ? CONSTANT : edge);
        out.set(bounds[0], bounds[1], at -> Stages.mix(old, salt, at[0] + REACH, at[1] + REACH));
    }

    private void gain() {
        List<Twin<int[][]>> views = views();
        Twin<int[][]> own = views.get(0);
        kernels.gainInto(own.grid(), own.grid(), views.get(1).grid());
        int[][] before = own.extended(REACH, CLAMP, CLAMP);
        int[][] other = views.get(1).extended(REACH, REFLECT, REFLECT);
        own.set(at -> Stages.gain(before, other, at[0] + REACH, at[1] + REACH));
    }

    /** A slab takes from a field at an offset, and gives back to a view of another. */
    private void slab() {
        Twin<int[][]> slab = slabs.get(random.nextInt(slabs.size()));
        int top = random.nextInt(4) == 0 ? random.nextInt(rows - slab.extent(0) + 1) : rows - slab.extent(0);
        int left = random.nextInt(columns - slab.extent(1) + 1);
        addSlab(slab, field(), top, left);
        addSlab(field().slice(0, top, top + slab.extent(0), 1).slice(1, left, left + slab.extent(1), 1), slab, 0, 0);
    }

    private void addSlab(Twin<int[][]> own, Twin<int[][]> field, int top, int left) {
        kernels.slabInto(own.grid(), own.grid(), field.grid(), top, left);
        int[][] before = own.array();
        int[][] read = field.array();
        own.set(at -> Stages.slab(before, read, top, left, at[0], at[1]));
    }

    /** Grids that are made and closed here, some of them as zeros that a region overwrites in part. */
    private void pipeline() {
        List<Twin<int[][]>> made = new ArrayList<>();
        Twin<int[][]> last = field();
        for (int stage = 1 + random.nextInt(3); stage > 0; stage--) {
            last = random.nextInt(4) == 0 ? blurredIntoZeros(last) : blurred(last);
            made.add(last);
        }
        if (random.nextInt(4) == 0) {
            total(last);
        }
        addSlab(field(), last, 0, 0);
        made.forEach(grid -> grid.grid().close());
    }

    private void replace() {
        int field = random.nextInt(FIELDS);
        fields.set(field, blurred(fields.get(field))).grid().close();
    }

    private Twin<int[][]> blurred(Twin<int[][]> source) {
        int radius = random.nextInt(REACH + 1);
        boolean taps = random.nextBoolean();
        Twin<int[][]> out = Twin.beside(taps ? kernels.clamped(source.grid(), 0) : kernels.blur(source.grid(), radius));
        int[][] old = source.extended(REACH, CLAMP, CLAMP);
        out.set(at -> taps
                ? Stages.mix(old, 0, at[0] + REACH, at[1] + REACH)
                : Stages.blur(old, radius, at[0] + REACH, at[1] + REACH));
        return out;
    }

    private Twin<int[][]> blurredIntoZeros(Twin<int[][]> source) {
        Twin<int[][]> out = Twin.beside(device.zeros(int[][].class, rows, columns));
        int[][] bounds = region(out);
        kernels.within(Region.between(bounds[0], bounds[1])).blurInto(out.grid(), source.grid(), 1);
        int[][] old = source.extended(REACH, CLAMP, CLAMP);
        out.set(bounds[0], bounds[1], at -> Stages.blur(old, 1, at[0] + REACH, at[1] + REACH));
        return out;
    }

    private void steps() {
        Twin<int[][]> state = views().get(0);
        int[][] bounds = region(state);
        int steps = 1 + random.nextInt(5);
        Edge edge = random.nextInt(3) == 0 ? WRAP : CLAMP;
        StagesKernels within = kernels.within(Region.between(bounds[0], bounds[1]));
        if (edge == WRAP) {
            within.wrappedSteps(steps, state.grid(), 9);
        } else {
            within.clampedSteps(steps, state.grid(), 9);
        }
        IntStream.range(9, 9 + steps).forEach(salt -> {
            int[][] old = state.extended(REACH, edge, edge);
            state.set(bounds[0], bounds[1], at -> Stages.mix(old, salt, at[0] + REACH, at[1] + REACH));
        });
    }

    private void leap() {
        int first = random.nextInt(FIELDS - 1);
        Twin<int[][]> now = fields.get(first);
        Twin<int[][]> before = fields.get(first + 1);
        int[][] bounds = region(now);
        int steps = 1 + random.nextInt(3);
        kernels.within(Region.between(bounds[0], bounds[1])).leapSteps(steps, now.grid(), before.grid());
        for (int step = 0; step < steps; step++) {
            int[][] newer = now.extended(REACH, CLAMP, CLAMP);
            int[][] older = before.extended(REACH, CLAMP, CLAMP);
            now.set(
                    bounds[0],
                    bounds[1],
                    at -> Stages.leap(newer, older, at[0] + REACH, at[1] + REACH)
                            .now());
            before.set(
                    bounds[0],
                    bounds[1],
                    at -> Stages.leap(newer, older, at[0] + REACH, at[1] + REACH)
                            .before());
        }
    }

    /** Views of whole fields, or one row or column to another, near or far. */
    private void copy() {
        List<Twin<int[][]>> views = views();
        if (random.nextBoolean()) {
            int axis = random.nextInt(2);
            int to = random.nextInt(fields.get(0).extent(axis) - 1);
            int from = random.nextInt(3) == 0 ? random.nextInt(to + 1) : to + 1;
            views = List.of(field().slice(axis, to, to + 1, 1), field().slice(axis, from, from + 1, 1));
        }
        views.get(0).grid().copyFrom(views.get(1).grid());
        int[][] source = views.get(1).array();
        views.get(0).set(at -> source[at[0]][at[1]]);
    }

    private void fill() {
        int top = random.nextInt(rows);
        int value = random.nextInt();
        Twin<int[][]> part = field().slice(0, top, Math.min(rows, top + 1 + random.nextInt(9)), 1);
        part.grid().fill(value);
        part.set(at -> value);
    }

    private void halved() {
        Twin<int[][]> own = field();
        Twin<int[][]> other = field();
        kernels.halvedInto(own.grid(), own.grid(), other.grid());
        int[][] before = own.array();
        int[][] read = other.array();
        own.set(at -> Stages.halved(before, read, at[0], at[1]));
    }

    private void scan() {
        Twin<int[][]> out = field();
        Twin<int[][]> in = field();
        int[][] old = in.array();
        if (random.nextInt(4) > 0) {
            kernels.rightwardsInto(out.grid(), in.grid());
            out.set(at -> IntStream.of(old[at[0]]).limit(at[1] + 1).sum());
        } else {
            kernels.downwardsInto(out.grid(), in.grid());
            out.set(at ->
                    IntStream.rangeClosed(0, at[0]).map(y -> old[y][at[1]]).sum());
        }
    }

    private void cube() {
        Twin<int[][][]> out = field().reshape(int[][][].class, planes, rows / planes, columns);
        Twin<int[][][]> in = field().reshape(int[][][].class, planes, rows / planes, columns);
        kernels.cubeInto(out.grid(), in.grid());
        int[][][] old = in.extended(REACH, CLAMP, WRAP, WRAP);
        out.set(at -> Stages.cube(old, at[0] + REACH, at[1] + REACH, at[2] + REACH));
    }

    private void line() {
        Twin<int[]> state = field().reshape(int[].class, rows * columns);
        kernels.lineSteps(1, state.grid());
        int[] old = state.extended(REACH, WRAP);
        state.set(at -> Stages.line(old, at[0] + REACH));
    }

    private void total() {
        total(views().get(0));
    }

    private void total(Twin<int[][]> field) {
        int[][] u = field.array();
        assertThat(kernels.total(field.grid()))
                .as(toString())
                .isEqualTo(fold(
                        0, u.length, y -> fold(0, u[y].length, x -> Stages.total(u, y, x), Float::sum), Float::sum));
    }

    private Twin<int[][]> field() {
        return fields.get(random.nextInt(FIELDS));
    }

    /** Two of one shape, which may share cells. Most are whole fields. */
    private List<Twin<int[][]>> views() {
        int kind = random.nextInt(12);
        int height = rows - random.nextInt(6);
        int width = columns - random.nextInt(3);
        List<Twin<int[][]>> views = new ArrayList<>();
        for (int view = 0; view < 2; view++) {
            int top = random.nextInt(rows - height + 1);
            int left = random.nextInt(columns - width + 1);
            views.add(
                    switch (kind) {
                        case 0, 1 -> field().slice(0, top, top + height, 1).slice(1, left, left + width, 1);
                        case 2 -> rows == columns && random.nextBoolean() ? field().transpose() : field();
                        case 3 -> field().transpose();
                        case 4 -> field().slice(1, view, columns - 1 + view, 2);
                        default -> field();
                    });
        }
        return views;
    }

    /** Its lower and its upper corner. Most are all of the view. */
    private int[][] region(Twin<int[][]> view) {
        int[] lower = new int[2];
        int[] upper = view.grid().shape();
        for (int axis = 0; axis < 2 && random.nextInt(3) == 0; axis++) {
            lower[axis] = random.nextInt(upper[axis] / 3 + 1);
            upper[axis] -= random.nextInt(upper[axis] / 3 + 1);
        }
        return new int[][] {lower, upper};
    }

    private Twin<int[][]> random(int... shape) {
        return Twin.of(device, (int[][]) Cells.filled(Primitive.INT, shape, at -> random.nextInt()));
    }
}
