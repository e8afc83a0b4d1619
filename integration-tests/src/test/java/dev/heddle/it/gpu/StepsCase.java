package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Step;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** Steps of a kernel of {@link Steppers} on random arrays, to hold a GPU against the reference device. */
final class StepsCase {
    private static final int FIRST_STEP = -3;
    private static final int VECTOR_BYTES = 16;

    private final Method method;
    private final int[] shape;
    private int steps = 1;
    private Layout layout = Layout.WHOLE;
    private boolean inAlignedSlice;
    private Optional<Region> region = Optional.empty();

    StepsCase(String kernel, int... shape) {
        this.method = Reflection.method(Steppers.class, kernel);
        this.shape = shape;
    }

    StepsCase steps(int count) {
        steps = count;
        return this;
    }

    StepsCase in(Layout views) {
        layout = views;
        return this;
    }

    /** In the middle of longer rows, which hold whole vectors of any type. */
    StepsCase inAlignedSlice() {
        inAlignedSlice = true;
        return this;
    }

    /** Leaves out so many cells at the start and at the end of every axis. */
    StepsCase inset(int before, int after) {
        int[] lower = new int[shape.length];
        Arrays.fill(lower, before);
        region = Optional.of(Region.between(
                lower, Arrays.stream(shape).map(extent -> extent - after).toArray()));
        return this;
    }

    /** Forces each strategy in turn, which the call must then use. */
    void check(Device gpu, String... strategies) {
        List<Object> expected;
        try (Device reference = Device.open("reference")) {
            expected = run(reference, Layout.WHOLE).stream()
                    .map(grid -> grid.view().toArray())
                    .toList();
        }
        for (String strategy : strategies) {
            Set<String> used = Forcing.used(strategy, () -> {
                List<Layout.Placed> grids = run(gpu, layout);
                for (int i = 0; i < grids.size(); i++) {
                    try (Layout.Placed grid = grids.get(i)) {
                        grid.assertHolds(expected.get(i), this + ", array " + i);
                    }
                }
            });
            assertThat(used).as("the strategies of %s", this).contains(strategy);
        }
    }

    /** An array of lower rank follows the last axes. */
    private List<Layout.Placed> run(Device device, Layout views) {
        Random random = new Random(Arrays.hashCode(shape));
        List<Layout.Placed> grids = new ArrayList<>();
        List<Object> arguments = new ArrayList<>(List.of(steps));
        for (Parameter parameter : method.getParameters()) {
            Class<?> type = parameter.getType();
            if (type.isArray()) {
                int rank = type.getName().lastIndexOf('[') + 1;
                int[] extents = Arrays.copyOfRange(shape, shape.length - rank, shape.length);
                Object cells = Cells.random(Primitive.of(type), extents, random);
                grids.add(inAlignedSlice ? alignedSlice(device, cells, extents) : views.place(device, cells, extents));
                arguments.add(grids.get(grids.size() - 1).view());
            } else if (parameter.isAnnotationPresent(Step.class)) {
                arguments.add(FIRST_STEP);
            }
        }
        SteppersKernels kernels = SteppersKernels.on(device);
        Reflection.call(region.map(kernels::within).orElse(kernels), method.getName() + "Steps", arguments);
        return grids;
    }

    private static Layout.Placed alignedSlice(Device device, Object cells, int[] shape) {
        int last = shape.length - 1;
        int[] wider = shape.clone();
        wider[last] = (shape[last] / VECTOR_BYTES + 2) * VECTOR_BYTES;
        Primitive type = Cells.type(cells);
        Grid<Object> parent = Layout.WHOLE
                .place(device, Cells.filled(type, wider, at -> type.cast(1)), wider)
                .view();
        Grid<Object> view = parent.slice(last, VECTOR_BYTES, VECTOR_BYTES + shape[last]);
        view.copyFrom(cells);
        return new Layout.Placed(view, parent);
    }

    @Override
    public String toString() {
        return steps + " steps of " + method.getName() + " on " + Arrays.toString(shape) + " "
                + (inAlignedSlice ? "in a slice" : layout)
                + region.map(box -> " in " + box).orElse("");
    }
}
