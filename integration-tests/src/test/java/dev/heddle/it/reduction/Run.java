package dev.heddle.it.reduction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.PromisedOrder;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** An input for a reduction or scan, and what its method gives in the promised order, to compare launches with. */
final class Run {
    private final Subject subject;
    private final Object input;
    private final int[] shape;
    private final Optional<Region> region;
    private final int[] lower;
    private final int[] upper;
    private final int[] kept;

    /** By component, and zero where nothing is written. */
    private List<Object> expected = List.of();

    Run(Subject subject, Object input) {
        this(subject, input, Cells.shape(input), Optional.empty());
    }

    private Run(Subject subject, Object input, int[] shape, Optional<Region> region) {
        this.subject = subject;
        this.input = input;
        this.shape = shape;
        this.region = region;
        kept = subject.kept();
        lower = region.orElse(Region.of(shape)).lower();
        upper = region.orElse(Region.of(shape)).upper();
        Arrays.setAll(lower, axis -> Math.max(lower[axis], subject.margin()));
        Arrays.setAll(upper, axis -> Math.min(upper[axis], shape[axis] - subject.margin()));
    }

    static Run random(Subject subject, int... shape) {
        Object input = Cells.random(subject.inputType(), shape, new Random(Arrays.hashCode(shape)));
        return new Run(subject, input, shape, Optional.empty());
    }

    /** The same without so many indices at the start and at the end of every axis. */
    Run trimmed(int start, int end) {
        int[] from = Arrays.stream(shape).map(extent -> Math.min(start, extent)).toArray();
        int[] to = IntStream.range(0, shape.length)
                .map(axis -> Math.max(from[axis], shape[axis] - end))
                .toArray();
        return new Run(subject, input, shape, Optional.of(Region.between(from, to)));
    }

    void check(Device device, Layout layout) {
        try (Layout.Placed placed = layout.place(device, input, shape)) {
            List<Object> results = Reflection.components(launch(device, "", List.of(placed.view())));
            for (int i = 0; i < results.size(); i++) {
                String what = this + " from " + layout + ", component " + i;
                if (results.get(i) instanceof Grid<?> grid) {
                    assertThat(grid.shape()).as(what).isEqualTo(project(shape, 1));
                    Cells.assertHolds(grid, expected().get(i), what);
                    grid.close();
                } else {
                    assertThat(Cells.difference(Array.get(expected().get(i), 0), results.get(i)))
                            .as(what)
                            .isEmpty();
                }
            }
        }
    }

    /** @param discarded the component to pass null for, if there is one with this number */
    void checkInto(Device device, Layout layout, int discarded) {
        Random random = new Random(1);
        int[] outputShape = project(shape, 1);
        List<Object> contents = subject.resultTypes().stream()
                .map(type -> Cells.random(type, outputShape, random))
                .toList();
        List<Layout.Placed> outputs = contents.stream()
                .map(array -> layout.next().place(device, array, outputShape))
                .toList();
        try (Layout.Placed placed = layout.place(device, input, shape)) {
            List<Object> arguments = new ArrayList<>();
            for (int i = 0; i < outputs.size(); i++) {
                arguments.add(i == discarded ? null : outputs.get(i).view());
            }
            arguments.add(placed.view());
            launch(device, "Into", arguments);
        }
        for (int i = 0; i < outputs.size(); i++) {
            Object cells = contents.get(i);
            Object computed = expected().get(i);
            if (i != discarded) {
                Cells.forEach(
                        project(lower, 0), project(upper, 1), at -> Cells.set(cells, at, Cells.get(computed, at)));
            }
            try (Layout.Placed output = outputs.get(i)) {
                output.assertHolds(cells, this + " into " + layout.next() + ", component " + i);
            }
        }
    }

    private Object launch(Device device, String suffix, List<?> arguments) {
        FoldsKernels kernels = FoldsKernels.on(device);
        return Reflection.call(
                region.map(kernels::within).orElse(kernels), subject.method().getName() + suffix, arguments);
    }

    /** The entries for the axes of the output. A whole reduction's has one axis, which takes {@code otherwise}. */
    private int[] project(int[] perIndex, int otherwise) {
        int[] projected = kept.length == 0 ? new int[] {otherwise} : new int[kept.length];
        for (int axis = 0; axis < kept.length; axis++) {
            projected[axis] = perIndex[kept[axis]];
        }
        return projected;
    }

    private List<Object> expected() {
        if (expected.isEmpty()) {
            expected = subject.resultTypes().stream()
                    .map(type -> Array.newInstance(type.type(), project(shape, 1)))
                    .toList();
            int[] firstsUpper = upper.clone();
            subject.along().forEach(axis -> firstsUpper[axis] = lower[axis] + 1);
            Cells.forEach(lower, firstsUpper, subject.isScan() ? at -> scan(at.clone()) : at -> reduce(at.clone()));
        }
        return expected;
    }

    private void reduce(int[] at) {
        boolean empty = subject.along().stream().anyMatch(axis -> upper[axis] <= lower[axis]);
        expect(
                at,
                empty
                        ? subject.identity()
                        : PromisedOrder.fold(subject.along(), lower, upper, at, this::element, subject.operator()));
    }

    private void scan(int[] at) {
        int axis = subject.along().get(0);
        int length = upper[axis] - lower[axis];
        List<Object> totals = new ArrayList<>(subject.isExclusive() ? List.of(subject.identity()) : List.of());
        totals.addAll(PromisedOrder.scan(
                length,
                i -> {
                    at[axis] = lower[axis] + i;
                    return element(at);
                },
                subject.operator()));
        for (int i = 0; i < length; i++) {
            at[axis] = lower[axis] + i;
            expect(at, totals.get(i));
        }
    }

    private Object element(int[] at) {
        List<Object> arguments = new ArrayList<>(1 + at.length);
        arguments.add(input);
        for (int index : at) {
            arguments.add(index);
        }
        return Reflection.invoke(subject.method(), null, arguments);
    }

    private void expect(int[] at, Object value) {
        List<Object> components = Reflection.components(value);
        for (int i = 0; i < components.size(); i++) {
            Cells.set(expected.get(i), project(at, 0), components.get(i));
        }
    }

    @Override
    public String toString() {
        return subject.method().getName() + " " + Arrays.toString(shape)
                + region.map(box -> " in " + box).orElse("");
    }
}
